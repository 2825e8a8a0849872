/* --suggest-rules: for each argument, member and lane, the tightest rule that both runs pass. */
#include "analysis/compare/need.h"
#include "base/dictionary.h"
#include "base/text/json.h"
#include "base/text/terminal.h"
#include "tools/cldiff/report/report.h"
#include "tools/common/output.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What one argument of one kernel needs, when it has one type. */
struct argument {
    const char *kernel, *name; /* a read-back that is ruled on its own has no kernel */
    struct clc_type type;
    bool guessed; /* it is declared as bytes, and holds this type */
    const char *hopeless;
    struct clc_need (*lanes)[CLC_MAX_LANES]; /* for each member; a long array has only lane 0 */
    struct clc_need padding;                 /* that is data, and no lane */
    struct clc_buffer ordinals;              /* of its launches: struct clc_range */
};

struct suggestion {
    struct clc_output output;
    const struct clc_rules *given;
    struct clc_dictionary arguments;
    struct clc_dictionary types; /* how many of those have each kernel and name */
    struct clc_arena arena;
    struct argument scanned;
    struct clc_need scanned_lanes[CLC_MAX_MEMBERS][CLC_MAX_LANES];
};

static bool wanted(const struct options *options)
{
    return options->suggest_rules != NULL;
}

static uint32_t lanes_of(const struct clc_member *member)
{
    return member->count > CLC_MAX_LANES ? 1 : member->count + (member->count == 3);
}

static void note_element(const struct clc_lanes *part, uint32_t lane, uint64_t expected,
                         uint64_t actual, void *context)
{
    struct argument *argument = context;
    uint32_t member = 0;
    while (!part->gap && argument->type.members[member].first != part->member.first)
        member++;
    clc_need_add(part->gap ? &argument->padding
                           : &argument->lanes[member][lane % lanes_of(&part->member)],
                 &part->member, expected, actual);
}

static clc_status scan(struct suggestion *suggestion, const struct clc_survey *survey,
                       const struct clc_type *type)
{
    suggestion->scanned = (struct argument){.type = *type, .lanes = suggestion->scanned_lanes};
    memset(suggestion->scanned_lanes, 0, type->member_count * sizeof suggestion->scanned_lanes[0]);
    return clc_survey_scan(survey, type, note_element, &suggestion->scanned);
}

/* Libraries pass floats as `uchar *`. Bytes are taken for floats if, as such, all that differ are
 * likely numbers that were only rounded otherwise. */
static clc_status scan_as_what_it_holds(struct suggestion *suggestion,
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
            !need->odd && !clc_need_tolerance(need, scalar, &tolerance) && tolerance.rtol <= 1e-3 &&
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

static struct argument *find_argument(struct suggestion *suggestion, const char *kernel,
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
        .lanes = clc_arena_array(&suggestion->arena, scanned->type.member_count,
                                 sizeof *argument->lanes)};
    if (!types || (kernel && !argument->kernel) || !argument->name || !argument->lanes)
        return NULL;
    ++*types;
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

static clc_status note_outputs(const struct clc_survey *survey, void *context)
{
    struct suggestion *suggestion = context;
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
    snprintf(index, sizeof index, "%d", owner->argument);
    const char *kernel = *owner->kernel ? owner->kernel : NULL,
               *name = *owner->name ? owner->name : index;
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
    clc_need_merge(&argument->padding, &scanned->padding);
    for (uint32_t i = 0; i < argument->type.member_count; i++)
        for (uint32_t lane = 0; lane < CLC_MAX_LANES; lane++)
            clc_need_merge(&argument->lanes[i][lane], &scanned->lanes[i][lane]);
    if (kernel && owner->view)
        note_ordinal(&argument->ordinals, (int64_t)owner->view->launch.ordinal);
    return clc_buffer_status(&argument->ordinals);
}

static clc_status open_rules(void *state, const struct options *options)
{
    struct suggestion *suggestion = state;
    suggestion->arguments.value_size = sizeof(struct argument);
    suggestion->types.value_size = sizeof(size_t);
    suggestion->given = options->opened->rules;

    clc_comparer_survey(options->opened->comparer, note_outputs, suggestion);
    return clc_output_file(&suggestion->output, options->suggest_rules);
}

static clc_status add_rules(void *state, const struct finding *finding,
                            struct clc_comparer *comparer)
{
    (void)state, (void)finding, (void)comparer;
    return clc_ok();
}

/* Three digits, rounded up, in a form that every YAML reader takes for a number. */
static void write_bound(FILE *out, const char *key, double least)
{
    char text[32];
    double shown = least;
    do {
        snprintf(text, sizeof text, "%.2e", shown);
        shown = nextafter(shown * 1.0005, INFINITY);
    } while (strtod(text, NULL) < least);
    fprintf(out, "    %s: %s\n", key, text);
}

/* A JSON string is a YAML string, and a value at the top ends its line. */
static void write_name(FILE *out, const char *key, const char *name)
{
    fputs(key, out);
    clc_json_string(&(struct clc_json){.out = out}, NULL, name);
}

static void write_given(FILE *out, const struct clc_yaml *node, int indent)
{
    if (node->kind == CLC_YAML_SCALAR)
        write_name(out, " ", node->text);
    else
        fputs(node->count ? "\n" : node->kind == CLC_YAML_LIST ? " []\n" : "\n", out);
    for (size_t i = 0; i < node->count; i++) {
        fprintf(out, "%*s%s%s", indent, "", node->items[i].key,
                node->kind == CLC_YAML_MAP ? ":" : "-");
        write_given(out, &node->items[i], indent + 2);
    }
}

/* A kernel whose argument has several types, or a guessed one, gets rules for single launches. */
static void start_rule(const struct suggestion *suggestion, const struct argument *argument)
{
    FILE *out = suggestion->output.file;
    const char *key = clc_dictionary_key(argument);
    const size_t *types =
        clc_dictionary_find(&suggestion->types, key, (size_t)(strrchr(key, '\n') - key));
    const struct clc_range *ranges = (const struct clc_range *)argument->ordinals.data;
    size_t count = argument->ordinals.size / sizeof *ranges;
    if (count && (*types > 1 || argument->guessed) && !strpbrk(argument->kernel, "(<,")) {
        fputs("  - kernel:\n", out);
        for (size_t i = 0; i < count; i++)
            write_name(out, "      - ",
                       clc_message(ranges[i].first == ranges[i].last ? "%s#%" PRId64
                                                                     : "%s#%" PRId64 "-%" PRId64,
                                   argument->kernel, ranges[i].first, ranges[i].last));
    } else if (argument->kernel) {
        write_name(out, "  - kernel: ", argument->kernel);
    }
    write_name(out, argument->kernel ? "    arg: " : "  - arg: ", argument->name);
    if (argument->guessed)
        fprintf(out, "    type: %s  # a guess: it is declared as bytes\n", argument->type.name);
}

static void write_ignore(FILE *out, const struct argument *argument, const char *part,
                         const char *reason)
{
    char copy[256];
    snprintf(copy, sizeof copy, "%s", reason);
    fprintf(out, "    ignore: true  # %s\n", copy);
    clc_print_warning("the rules ignore %s%s%s%s%s: %s", part, argument->kernel ? "argument " : "",
                      argument->name, argument->kernel ? " of " : "",
                      argument->kernel ? argument->kernel : "", copy);
}

/* Lanes share a rule if they need the same kind of bound, and it is one that scales. */
static int kind_of(const struct clc_need *need, enum clc_scalar scalar)
{
    struct clc_tolerance tolerance;
    if (!need->differs)
        return 0;
    return clc_need_tolerance(need, scalar, &tolerance) ? 1
           : tolerance.atol > 0                         ? -1
           : tolerance.rtol > 0                         ? 2
                                                        : 3;
}

static void write_lanes(const struct suggestion *suggestion, const struct argument *argument,
                        const struct clc_member *member, uint32_t lanes,
                        const struct clc_need *need)
{
    FILE *out = suggestion->output.file;
    char list[80] = "", part[160] = "";
    start_rule(suggestion, argument);
    if (lanes_of(member) > 1 && lanes != (1u << member->count) - 1) {
        for (uint32_t lane = 0; lane < CLC_MAX_LANES; lane++)
            if (lanes >> lane & 1)
                snprintf(list + strlen(list), sizeof list - strlen(list), "%s%u", *list ? ", " : "",
                         lane);
        snprintf(part, sizeof part, "lane %s of ", list);
    }
    if (*member->name) {
        write_name(out, "    member: ", member->name);
        snprintf(part + strlen(part), sizeof part - strlen(part), "member %s of ", member->name);
    }
    if (*list)
        fprintf(out, "    lane: [%s]\n", list);
    struct clc_tolerance tolerance;
    const char *reason = clc_need_tolerance(need, member->scalar, &tolerance);
    if (reason) {
        write_ignore(out, argument, part, reason);
        return;
    }
    if (tolerance.integers)
        fputs("    integers: true\n", out);
    if (tolerance.rtol > 0)
        write_bound(out, "rtol", tolerance.rtol);
    if (tolerance.atol > 0)
        write_bound(out, "atol", tolerance.atol);
    if (tolerance.rtol == 0 && tolerance.atol == 0)
        fprintf(out, "    ulp: %" PRIu64 "\n", tolerance.ulp);
}

static void write_member(const struct suggestion *suggestion, const struct argument *argument,
                         uint32_t number)
{
    const struct clc_member *member = &argument->type.members[number];
    const struct clc_need *needs = argument->lanes[number];
    for (uint32_t first = 0, done = 0; first < CLC_MAX_LANES; first++) {
        int kind = kind_of(&needs[first], member->scalar);
        if (!kind || done >> first & 1)
            continue;
        struct clc_need shared = needs[first];
        uint32_t lanes = 1u << first;
        for (uint32_t lane = first + 1; kind > 0 && lane < CLC_MAX_LANES; lane++) {
            struct clc_need wider = shared;
            clc_need_merge(&wider, &needs[lane]);
            if (!(done >> lane & 1) && kind_of(&needs[lane], member->scalar) == kind &&
                kind_of(&wider, member->scalar) == kind) {
                shared = wider;
                lanes |= 1u << lane;
            }
        }
        done |= lanes;
        write_lanes(suggestion, argument, member, lanes, &shared);
    }
}

static void write_argument(const struct suggestion *suggestion, const struct argument *argument)
{
    FILE *out = suggestion->output.file;
    if (argument->hopeless || argument->padding.differs) {
        start_rule(suggestion, argument);
        fputs(argument->hopeless ? "" : "    member: \"(padding)\"\n", out);
        write_ignore(out, argument, argument->hopeless ? "" : "the padding of ",
                     argument->hopeless ? argument->hopeless
                                        : "a kernel writes it, and may keep data there");
    }
    for (uint32_t i = 0; !argument->hopeless && i < argument->type.member_count; i++)
        write_member(suggestion, argument, i);
}

static clc_status finish_rules(void *state, const struct summary *summary, clc_status outcome)
{
    struct suggestion *suggestion = state;
    FILE *out = suggestion->output.file;
    if (clc_failed(outcome))
        return clc_ok();
    const struct clc_yaml *given = clc_rules_written(suggestion->given);
    fputs("# The tightest rules that two runs pass. A third run may need more room.\nrules:", out);
    if (given && given->count)
        write_given(out, given, 2);
    else
        fputs(suggestion->arguments.count ? "\n" : " []\n", out);
    for (size_t i = 0; i < suggestion->arguments.count; i++)
        write_argument(suggestion, clc_dictionary_at(&suggestion->arguments, i));
    if (summary->kinds[FINDING_MISSING] || summary->kinds[FINDING_ADDED])
        clc_print_warning(
            "the runs do not have the same launches; a rule can call a kernel 'optional'");
    return clc_output_commit(&suggestion->output);
}

static void close_rules(void *state)
{
    struct suggestion *suggestion = state;
    clc_output_close(&suggestion->output);
    for (size_t i = 0; i < suggestion->arguments.count; i++)
        clc_buffer_free(
            &((struct argument *)clc_dictionary_at(&suggestion->arguments, i))->ordinals);
    clc_dictionary_free(&suggestion->arguments);
    clc_dictionary_free(&suggestion->types);
    clc_arena_free(&suggestion->arena);
}

const struct report_format rules_report = {
    sizeof(struct suggestion), wanted, open_rules, add_rules, finish_rules, close_rules};
