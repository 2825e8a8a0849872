#include "analysis/diff/suggest.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

static void note_element(const struct clc_lanes *group, uint32_t lane, uint64_t expected,
                         uint64_t actual, void *context)
{
    struct argument *argument = context;
    uint32_t member = 0;
    while (!group->gap && argument->type.members[member].first != group->member.first)
        member++;
    clc_need_add(group->gap ? &argument->padding
                            : &argument->lanes[member][lane % lanes_of(&group->member)],
                 &group->member, expected, actual);
}

static clc_status scan(struct clc_suggestion *suggestion, const struct clc_survey *survey,
                       const struct clc_type *type)
{
    suggestion->scanned = (struct argument){.type = *type, .lanes = suggestion->scanned_lanes};
    memset(suggestion->scanned_lanes, 0, type->member_count * sizeof suggestion->scanned_lanes[0]);
    return clc_survey_scan(survey, type, note_element, &suggestion->scanned);
}

/* Libraries pass floats as `uchar *`. Bytes are taken for floats if, as such, all that differ are
 * likely numbers that were only rounded otherwise. */
static clc_status scan_as_what_it_holds(struct clc_suggestion *suggestion,
                                        const struct clc_survey *survey)
{
    const struct clc_type *own = survey->type;
    bool bytes = !survey->policy->type && !own->members[0].name[0] &&
                 own->members[0].scalar <= CLC_SCALAR_UCHAR;
    for (enum clc_scalar scalar = CLC_SCALAR_FLOAT; bytes && scalar <= CLC_SCALAR_DOUBLE;
         scalar++) {
        const struct clc_need *need = &suggestion->scanned_lanes[0][0];
        struct clc_type type;
        struct clc_tolerance tolerance;
        clc_type_of_scalar(scalar, 1, &type);
        if (survey->difference->expected_size % type.size)
            break;
        CLC_TRY(scan(suggestion, survey, &type));
        suggestion->scanned.guessed =
            need->differs && !need->odd && !clc_need_tolerance(need, scalar, &tolerance) &&
            tolerance.rtol <= 1e-3 &&
            tolerance.atol <= 1e-3 * exp2(need->exponents / fmax(need->values, 1));
        if (suggestion->scanned.guessed)
            return clc_ok();
    }
    return scan(suggestion, survey, own);
}

static bool is_ignored(const struct argument *argument, uint32_t member, uint32_t lane)
{
    struct clc_tolerance unused;
    const struct clc_need *need = &argument->lanes[member][lane];
    return argument->hopeless ||
           (need->differs &&
            clc_need_tolerance(need, argument->type.members[member].scalar, &unused));
}

static bool ignores_all(const struct argument *argument)
{
    for (uint32_t i = 0; argument && i < argument->type.member_count; i++)
        for (uint32_t lane = 0; lane < argument->type.members[i].count; lane++)
            if (!is_ignored(argument, i, lane % lanes_of(&argument->type.members[i])))
                return false;
    return argument != NULL;
}

static struct argument *find_argument(struct clc_suggestion *suggestion, const char *kernel,
                                      const char *name, bool add)
{
    const struct argument *scanned = &suggestion->scanned;
    const char *key = clc_message("%s\n%s\n%s %u %u", kernel ? kernel : "", name,
                                  scanned->type.name, scanned->type.member_count, scanned->guessed);
    struct argument *argument = clc_dictionary_find(&suggestion->arguments, key, strlen(key));
    if (argument || !add ||
        !(argument = clc_dictionary_add(&suggestion->arguments, key, strlen(key))))
        return argument;
    size_t *types = clc_dictionary_add(&suggestion->types, key, (size_t)(strrchr(key, '\n') - key));
    *argument = (struct argument){
        .kernel = kernel ? clc_arena_copy(&suggestion->arena, kernel, strlen(kernel)) : NULL,
        .name = clc_arena_copy(&suggestion->arena, name, strlen(name)),
        .type = scanned->type,
        .guessed = scanned->guessed,
        .agreed = UINT64_MAX,
        .lanes = clc_arena_array(&suggestion->arena, scanned->type.member_count,
                                 sizeof *argument->lanes)};
    if (!types || (kernel && !argument->kernel) || !argument->name || !argument->lanes)
        return NULL;
    *types += scanned->lanes != NULL;
    return argument;
}

static void note_ordinal(struct clc_buffer *ordinals, int64_t ordinal)
{
    struct clc_range *ranges = (struct clc_range *)ordinals->data;
    size_t count = ordinals->size / sizeof *ranges;
    if (!count || ordinal < ranges[count - 1].first || ordinal > ranges[count - 1].last + 1)
        clc_buffer_append(ordinals, &(struct clc_range){ordinal, ordinal}, sizeof *ranges);
    else if (ordinal > ranges[count - 1].last)
        ranges[count - 1].last = ordinal;
}

static const char *name_of(const struct clc_owner *owner, char index[16])
{
    snprintf(index, 16, "%d", owner->argument);
    return *owner->name ? owner->name : index;
}

/* Apps round arrays up, and upload whatever lies past their data. */
static uint64_t count_agreed(const struct clc_survey *survey)
{
    const struct clc_range *range = &survey->policy->range;
    int64_t first = survey->difference->sample_count ? survey->difference->samples[0].index : 0;
    uint64_t items = first > 0 ? (uint64_t)first / survey->type->scalars : 0;
    bool most = 2 * items * survey->type->size >= survey->difference->expected_size;
    return most && range->first < 0 && !survey->policy->unordered ? items * survey->type->scalars
                                                                  : 0;
}

clc_status clc_suggest_unwritten(struct clc_suggestion *suggestion, const struct clc_owner *owner)
{
    char index[16];
    suggestion->scanned = (struct argument){.type = {"unwritten", .member_count = 1}};
    struct argument *argument = find_argument(
        suggestion, owner->argument < 0 ? NULL : owner->kernel, name_of(owner, index), true);
    return argument && (argument->unwritten = true) ? clc_ok() : clc_no_memory();
}

static clc_status note_outputs(const struct clc_survey *survey, void *context)
{
    struct clc_suggestion *suggestion = context;
    struct argument *scanned = &suggestion->scanned;
    const struct clc_difference *difference = survey->difference;
    const struct clc_owner *owner = &survey->target->owners[0];
    CLC_TRY(scan_as_what_it_holds(suggestion, survey));
    if (difference->by_hash)
        scanned->hopeless = "only hashes were saved";
    else if (difference->expected_size != difference->actual_size ||
             (!difference->elements && !survey->policy->counter))
        scanned->hopeless = "the shapes differ";

    char index[16];
    const char *kernel = *owner->kernel ? owner->kernel : NULL, *name = name_of(owner, index);
    /* Junk that only shows in a read-back is no reason to stop looking at what its launch wrote. */
    const char *alias = survey->target->alias;
    if (alias && (!kernel || (ignores_all(scanned) &&
                              !ignores_all(find_argument(suggestion, kernel, name, false))))) {
        kernel = NULL;
        name = alias;
    }
    struct argument *argument = find_argument(suggestion, kernel, name, true);
    if (!argument)
        return clc_no_memory();
    argument->hopeless = argument->hopeless ? argument->hopeless : scanned->hopeless;
    argument->agreed = MIN(argument->agreed, scanned->guessed ? 0 : count_agreed(survey));
    clc_need_merge(&argument->padding, &scanned->padding);
    for (uint32_t i = 0; i < argument->type.member_count; i++)
        for (uint32_t lane = 0; lane < CLC_MAX_LANES; lane++)
            clc_need_merge(&argument->lanes[i][lane], &scanned->lanes[i][lane]);
    if (kernel && owner->view)
        note_ordinal(&argument->ordinals, (int64_t)owner->view->launch.ordinal);
    return clc_buffer_status(&argument->ordinals);
}

void clc_suggestion_start(struct clc_suggestion *suggestion, struct clc_comparer *comparer)
{
    suggestion->arguments.value_size = sizeof(struct argument);
    suggestion->types.value_size = sizeof(size_t);
    clc_comparer_survey(comparer, note_outputs, suggestion);
}

void clc_suggestion_free(struct clc_suggestion *suggestion)
{
    for (size_t i = 0; i < suggestion->arguments.count; i++)
        clc_buffer_free(
            &((struct argument *)clc_dictionary_at(&suggestion->arguments, i))->ordinals);
    clc_dictionary_free(&suggestion->arguments);
    clc_dictionary_free(&suggestion->types);
    clc_arena_free(&suggestion->arena);
}
