/* Compares one argument, or other memory, under its rules. */
#include "analysis/compare/comparer.h"
#include "analysis/data/elements.h"

#include <stdio.h>
#include <stdlib.h>

static clc_status add_difference(struct clc_differences *list, const struct clc_difference *added)
{
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 4;
        struct clc_difference *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return clc_no_memory();
        list->items = items;
        list->capacity = capacity;
    }
    size_t place = list->count++;
    for (; place > 0 && added->written && !list->items[place - 1].written; place--)
        list->items[place] = list->items[place - 1];
    list->items[place] = *added;
    list->identical = false;
    return clc_ok();
}

static bool hashes_equal(const struct clc_region *region)
{
    const struct clc_region_side *a = &region->sides[0], *b = &region->sides[1];

    return a->offset == b->offset && a->row_pitch == b->row_pitch &&
           a->slice_pitch == b->slice_pitch &&
           clc_content_equal(&a->data.content, &b->data.content);
}

/* Whether both sides may still hold bytes that nothing wrote, and began with different ones. */
static bool began_unlike(const struct clc_region *region)
{
    const struct clc_version *a = region->sides[0].version, *b = region->sides[1].version;
    return a && b && a->unwritten_count && b->unwritten_count &&
           !clc_content_equal(&a->first, &b->first);
}

static void label(const struct clc_subject *subject, const struct clc_type *type,
                  struct clc_difference *difference)
{
    difference->argument = subject->argument;
    difference->written = subject->written;
    difference->expected_size = subject->sizes[0];
    difference->actual_size = subject->sizes[1];
    snprintf(difference->name, sizeof difference->name, "%s", subject->name);
    snprintf(difference->type, sizeof difference->type, "%s", type->name);
}

/* How many of its elements lie in the first `size` bytes of a run of items. */
static uint64_t elements_in(const struct clc_type *type, uint64_t size)
{
    uint64_t elements = 0, rest = size % type->size;
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        uint64_t last = rest > member->offset ? (rest - member->offset - 1) / member->size + 1 : 0;
        elements +=
            size / type->size * member->count + (last < member->count ? last : member->count);
    }
    return elements;
}

/* Ends the policy's range, and the region if it can, with the last item that the count includes. */
static clc_status apply_count(struct clc_comparer *comparer, const struct clc_subject *subject,
                              const struct clc_type *type, struct clc_policy *policy,
                              struct clc_region *region)
{
    uint64_t count,
        first = policy->range.first > 0 ? (uint64_t)policy->range.first / type->scalars : 0;
    CLC_TRY(clc_subject_count(comparer, subject, policy->counter, &count));
    if (count > CLC_MAX_CONTENT_SIZE || first > CLC_MAX_CONTENT_SIZE)
        return clc_ok();
    int64_t last = (int64_t)((first + count) * type->scalars) - 1;
    int64_t size = (int64_t)((first + count) * type->size) - region->start;
    if (last < policy->range.last)
        policy->range.last = last;
    if (region->rows * region->slices == 1 && size < (int64_t)region->row_size)
        region->row_size = size > 0 ? (uint64_t)size : 0;
    return clc_ok();
}

/* The tally has its type, its difference and whom to tell; this gives it the rest, and runs it. */
static clc_status compare_as(struct clc_comparer *comparer, const struct clc_subject *subject,
                             struct clc_policy policy, struct clc_tally *tally)
{
    const struct clc_type *type = tally->type;
    struct clc_difference *difference = tally->difference;
    struct clc_region region = subject->region;
    if (subject->reshaped || region.row_size == 0)
        return clc_ok();
    if (!clc_data_readable(&region.sides[0].data) || !clc_data_readable(&region.sides[1].data)) {
        difference->by_hash = !hashes_equal(&region);
        /* Capture stores an output where the host may have written beside the argument. */
        bool raced =
            subject->sizes[0] < region.sides[0].data.content.size &&
            clc_data_readable(&region.sides[0].data) != clc_data_readable(&region.sides[1].data);
        difference->doubtful =
            difference->by_hash && subject->sizes[0] == subject->sizes[1] &&
            (subject->moved || raced || began_unlike(&region) || clc_type_has_padding(type));
        return clc_ok();
    }
    uint64_t lacking =
        (type->size - (clc_region_head(&region, type->size) + region.row_size) % type->size) %
        type->size;
    if (lacking <= subject->slack)
        region.row_size += lacking;
    if (policy.counter)
        CLC_TRY(apply_count(comparer, subject, type, &policy, &region));
    struct clc_buffer groups = {0};
    clc_status status;
    clc_rules_divide(comparer->rules, &comparer->tolerance, &subject->target, type, &groups);
    CLC_TRY_CLEANUP(clc_buffer_status(&groups));
    uint64_t head = clc_region_head(&region, type->size), rows = region.rows * region.slices;
    tally->policy = &policy;
    tally->groups = (const struct clc_lanes *)groups.data;
    tally->group_count = groups.size / sizeof *tally->groups;
    tally->first_index = (region.start - (int64_t)head) / type->size * type->scalars;
    tally->items = (head + rows * region.row_size + type->size - 1) / type->size;
    clc_padding_ready(comparer, subject, tally);
    CLC_TRY_CLEANUP(clc_answers_tally(comparer, &region, tally));

    tally->tolerated |= policy.counter || policy.unordered;
    difference->unordered = policy.unordered;
    difference->elements = difference->padding + rows * (elements_in(type, head + region.row_size) -
                                                         elements_in(type, head));
cleanup:
    tally->policy = NULL;
    tally->groups = NULL;
    clc_buffer_free(&groups);
    return status;
}

clc_status clc_survey_scan(const struct clc_survey *survey, const struct clc_type *type,
                           clc_element_visitor visit, void *context)
{
    struct clc_difference unused = {0};
    struct clc_tally tally = {
        .type = type, .difference = &unused, .visit = visit, .context = context};
    return compare_as(survey->comparer, survey->subject, *survey->policy, &tally);
}

/* One side may have come from a cached binary, which says nothing of types. */
static const struct clc_type *type_of(struct clc_comparer *comparer,
                                      const struct clc_subject *subject,
                                      const struct clc_policy *policy, struct clc_type *own)
{
    if (policy->type || subject->type)
        return policy->type ? policy->type : subject->type;
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, own);
    for (size_t i = 0; i < 2 && !clc_type_known(own); i++)
        if (subject->arguments[i] >= 0)
            clc_argument_type(&comparer->types, subject->sides[i].reader, subject->sides[i].view,
                              (size_t)subject->arguments[i], own);
    return own;
}

/* Whether the rules' ranges leave none of its elements to compare. */
static bool leaves_nothing(struct clc_comparer *comparer, const struct clc_subject *subject,
                           const struct clc_policy *policy)
{
    if (policy->range.first <= 0 && !policy->ignored_count &&
        (!subject->pieces || policy->range.last == INT64_MAX))
        return false;
    struct clc_type own;
    const struct clc_type *type = type_of(comparer, subject, policy, &own);
    uint64_t head = clc_region_head(&subject->region, type->size);
    uint64_t items = (head + subject->sizes[0] + type->size - 1) / type->size;
    int64_t first = (subject->region.start - (int64_t)head) / type->size * type->scalars;
    int64_t last = first + (int64_t)(items * type->scalars) - 1;
    first = policy->range.first > first ? policy->range.first : first;
    last = policy->range.last < last ? policy->range.last : last;
    for (size_t i = 0; i < policy->ignored_count; i++)
        if (policy->ignored[i].first <= first && policy->ignored[i].last >= last)
            return true;
    return first > last;
}

static void note_skipped(struct clc_skipped *skipped, const struct clc_subject *subject,
                         const struct clc_tally *tally)
{
    if (!skipped->bytes) {
        snprintf(skipped->kernel, sizeof skipped->kernel, "%s", subject->target.owners[0].kernel);
        snprintf(skipped->name, sizeof skipped->name, "%s", subject->name);
        snprintf(skipped->type, sizeof skipped->type, "%s", tally->type->name);
    }
    skipped->bytes += tally->skipped;
}

static void find_coordinates(const struct clc_subject *subject, const struct clc_type *type,
                             struct clc_difference *difference)
{
    const struct clc_launch_view *view = subject->sides[0].view;
    if (!difference->sample_count || !view || (size_t)subject->arguments[0] >= view->operand_count)
        return;
    struct clc_elements elements = clc_elements_of(view, (size_t)subject->arguments[0], type);
    clc_elements_focus(&elements, elements.operand.shown.offset);
    size_t rank = elements.operand.memory ? clc_elements_shape(&elements).count : 0;
    const struct clc_image *image = elements.operand.argument->image;
    struct clc_buffer text = {0};
    if (rank && elements.operand.label)
        clc_elements_describe(&elements, &text);
    snprintf(difference->array, sizeof difference->array, "%s", clc_buffer_text(&text));
    clc_buffer_free(&text);
    for (size_t i = 0; rank > 1 && i < difference->sample_count; i++) {
        struct clc_mismatch *sample = &difference->samples[i];
        uint64_t item = (uint64_t)sample->index / type->scalars;
        uint64_t offset = elements.operand.shown.offset + item * type->size;
        if (image && image->width && image->row_pitch > image->width * type->size)
            offset += item / image->width * (image->row_pitch - image->width * type->size);
        if (sample->index < 0 || !clc_elements_hold(&elements, offset))
            continue;
        clc_element_coordinates(&elements, offset, sample->at.sizes);
        sample->at.count = rank;
    }
}

static bool lies_between_elements(const void *context, int64_t index)
{
    const struct clc_subject *subject = context;
    const struct clc_launch *launch = &subject->sides[0].view->launch;
    const struct clc_argument *argument = &launch->arguments[subject->argument];
    uint64_t at[CLC_MAX_RANK];
    for (size_t i = 0; i < launch->label_count; i++)
        if (launch->labels[i].allocation == argument->allocation &&
            clc_label_coordinates(&launch->labels[i], argument->offset + (uint64_t)index, at))
            return false;
    return true;
}

/* What a launch wrote between the elements of a strided label has no type, and so no tolerance. */
static clc_status compare_gaps(struct clc_comparer *comparer, const struct clc_subject *subject,
                               struct clc_difference *difference)
{
    const struct clc_label *own =
        clc_operand(subject->sides[0].view, (size_t)subject->argument).label;
    const struct clc_label_type *type = own ? clc_label_type(own->type) : NULL;
    uint64_t filled = type ? type->size : 0;
    for (size_t i = 0; type && i < own->rank; i++)
        filled *= own->axes[i].stride ? own->axes[i].size : 1;
    if (!type || filled >= own->size)
        return clc_ok();
    struct clc_type bytes;
    struct clc_policy policy;
    struct clc_difference found = {0};
    struct clc_tally tally = {&bytes, .difference = &found, .counts = lies_between_elements,
                              .counts_context = subject};
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &bytes);
    clc_rules_policy(NULL, &(struct clc_tolerance){0}, &subject->target, &policy);
    CLC_TRY(compare_as(comparer, subject, policy, &tally));
    label(subject, &bytes, &found);
    *difference = found.count ? found : *difference;
    return clc_ok();
}

clc_status clc_compare_subject(struct clc_comparer *comparer, const struct clc_subject *subject,
                               struct clc_differences *differences)
{
    const struct clc_region *region = &subject->region;
    struct clc_policy policy;
    clc_rules_policy(comparer->rules, &comparer->tolerance, &subject->target, &policy);
    bool mismatched = subject->reshaped || subject->sizes[0] != subject->sizes[1];
    bool ignored = policy.ignore || (!mismatched && (subject->sizes[0] || !subject->pooled) &&
                                     leaves_nothing(comparer, subject, &policy));
    *(ignored ? &differences->ignored : &differences->compared) += 1;
    if (!mismatched && hashes_equal(region))
        return clc_ok();
    if (policy.ignore || (!subject->output && !subject->pooled && !mismatched &&
                          clc_answers_accepted(comparer->answers, region, false))) {
        differences->identical = false;
        clc_answers_accepted(comparer->answers, region, subject->output);
        return clc_ok();
    }

    struct clc_type own;
    comparer->types.trouble = NULL;
    const struct clc_type *type = type_of(comparer, subject, &policy, &own);
    if (!clc_type_known(type) && comparer->types.trouble)
        snprintf(comparer->skipped->untyped, sizeof comparer->skipped->untyped, "%s",
                 comparer->types.trouble);
    struct clc_difference difference = {0};
    struct clc_tally tally = {.type = type,
                              .difference = &difference,
                              .observer = comparer->observer,
                              .context = comparer->observer_context};
    label(subject, type, &difference);
    CLC_TRY(compare_as(comparer, subject, policy, &tally));
    label(subject, type, &difference);
    find_coordinates(subject, type, &difference);
    bool lenient = policy.tolerance.numeric || policy.unordered || policy.counter;
    difference.strict = difference.by_hash ? lenient
                                           : policy.tolerance.numeric && difference.count &&
                                                 !policy.type && !clc_type_known(type);
    difference.exact =
        policy.tolerance.numeric && !policy.tolerance.integers && difference.integers;
    if (!difference.count && tally.tolerated && policy.tolerance.numeric && !policy.type &&
        subject->pooled && subject->output && subject->argument >= 0)
        CLC_TRY(compare_gaps(comparer, subject, &difference));
    bool differs = mismatched || difference.by_hash || difference.count;
    bool judged = !subject->sides[0].before && !comparer->observer;
    if (judged && tally.skipped)
        note_skipped(comparer->skipped, subject, &tally);
    if (judged && comparer->surveyor && (differs || tally.tolerated))
        CLC_TRY(comparer->surveyor(
            &(struct clc_survey){&subject->target, type, &policy, &difference, comparer, subject},
            comparer->surveyor_context));
    if (differs)
        return add_difference(differences, &difference);
    differences->identical &= !tally.tolerated;
    clc_answers_accepted(comparer->answers, region, subject->output && tally.tolerated);
    return clc_ok();
}
