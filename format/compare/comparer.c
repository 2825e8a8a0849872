#include "format/compare/comparer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

#define ANSWER_COUNT 256
#define MAX_ACCEPTED 65536

/* One launch's output is the next one's input, so the same question comes up again and again. */
struct clc_answer {
    struct clc_hash question;
    struct clc_difference difference;
    bool tolerated;
};

/* Two contents that passed as a launch's output. Kernels that only read them need no rule. */
struct clc_acceptance {
    struct accepted_key {
        uint64_t allocation;
        struct clc_hash contents[2];
    } key;
    UT_hash_handle hh;
};

clc_status clc_comparer_create(const struct clc_tolerance *tolerance, struct clc_rules *rules,
                               struct clc_comparer **comparer)
{
    struct clc_comparer *made = calloc(1, sizeof *made);
    *comparer = NULL;
    if (!made || !(made->buffers = clc_region_buffers_create()) ||
        !(made->answers = calloc(ANSWER_COUNT, sizeof *made->answers))) {
        clc_comparer_free(made);
        return clc_no_memory();
    }
    made->tolerance = *tolerance;
    made->rules = rules;
    *comparer = made;
    return clc_ok();
}

static void forget_oldest(struct clc_comparer *comparer)
{
    struct clc_acceptance *oldest = comparer->accepted;
    HASH_DEL(comparer->accepted, oldest); // NOLINT(clang-analyzer-unix.Malloc)
    free(oldest);
}

void clc_comparer_free(struct clc_comparer *comparer)
{
    if (!comparer)
        return;
    while (comparer->accepted)
        forget_oldest(comparer);
    clc_types_free(&comparer->types);
    clc_pointers_free(&comparer->pointers);
    free(comparer->buffers);
    free(comparer->answers);
    free(comparer);
}

void clc_comparer_observe(struct clc_comparer *comparer, clc_observer observer, void *context)
{
    comparer->observer = observer;
    comparer->context = context;
}

void clc_differences_clear(struct clc_differences *differences)
{
    differences->count = differences->compared = differences->ignored = 0;
    differences->identical = true;
}

void clc_differences_free(struct clc_differences *differences)
{
    free(differences->items);
    *differences = (struct clc_differences){0};
}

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

/* Whether these contents were accepted before; with `accept`, they are from now on. */
static bool accepted(struct clc_comparer *comparer, const struct clc_region *region, bool accept)
{
    const struct clc_region_side *sides = region->sides;
    struct accepted_key key = {sides[0].allocation,
                               {sides[0].data.content.root.hash, sides[1].data.content.root.hash}};
    struct clc_acceptance *entry;
    if (clc_hash_equal(key.contents[0], key.contents[1]))
        return false;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): hashes its key by bytes
    HASH_FIND(hh, comparer->accepted, &key, sizeof key, entry);
    if (!entry && accept && (entry = malloc(sizeof *entry))) {
        if (HASH_COUNT(comparer->accepted) == MAX_ACCEPTED)
            forget_oldest(comparer);
        entry->key = key;
        HASH_ADD(hh, comparer->accepted, key, sizeof key, entry);
    }
    return entry != NULL;
}

static void put_number(struct clc_buffer *out, uint64_t number)
{
    clc_buffer_append(out, &number, sizeof number);
}

static void put_side(struct clc_buffer *out, const struct clc_region_side *side)
{
    clc_buffer_append(out, &side->data.content.root.hash, sizeof(struct clc_hash));
    put_number(out, side->offset);
    put_number(out, side->row_pitch);
    put_number(out, side->slice_pitch);
    const struct clc_version *version = side->version;
    put_number(out, version ? version->unwritten_count : 0);
    if (version && version->unwritten_count) {
        clc_buffer_append(out, &version->first.root.hash, sizeof(struct clc_hash));
        clc_buffer_append(out, version->unwritten,
                          version->unwritten_count * sizeof(struct clc_span));
    }
}

/* A hash of all that a tally's outcome depends on. False: there is none. */
static bool question_of(const struct clc_region *region, const struct clc_tally *tally,
                        struct clc_hash *question)
{
    const struct clc_policy *policy = tally->policy;
    const struct clc_tolerance *tolerance = &policy->tolerance;
    struct clc_buffer out = {0};
    put_side(&out, &region->sides[0]);
    put_side(&out, &region->sides[1]);
    uint64_t numbers[] = {region->row_size,    region->rows,          region->slices,
                          tally->type->size,   tolerance->ulp,        tolerance->numeric,
                          tolerance->integers, policy->ignored_count, (uint64_t)tally->first_index};
    double bounds[] = {tolerance->rtol, tolerance->atol};
    clc_buffer_append(&out, numbers, sizeof numbers);
    clc_buffer_append(&out, bounds, sizeof bounds);
    clc_buffer_append(&out, &policy->range, sizeof policy->range);
    clc_buffer_append(&out, policy->ignored, policy->ignored_count * sizeof policy->range);
    for (uint32_t i = 0; i < tally->type->member_count; i++) {
        const struct clc_member *member = &tally->type->members[i];
        clc_buffer_printf(&out, "%s %u %u %u %u,", member->name, member->scalar, member->offset,
                          member->count, member->bits);
    }
    bool known = !out.failed && !tally->observer;
    *question = clc_hash_bytes(out.data, out.size);
    clc_buffer_free(&out);
    return known;
}

static clc_status run_tally(struct clc_comparer *comparer, const struct clc_region *region,
                            struct clc_tally *tally)
{
    struct clc_hash question;
    if (!question_of(region, tally, &question))
        return clc_region_compare(comparer->buffers, region, tally);
    struct clc_answer *answer = &comparer->answers[question.low % ANSWER_COUNT];
    if (!clc_hash_equal(answer->question, question)) {
        CLC_TRY(clc_region_compare(comparer->buffers, region, tally));
        *answer = (struct clc_answer){question, *tally->difference, tally->tolerated};
    }
    *tally->difference = answer->difference;
    tally->tolerated = answer->tolerated;
    return clc_ok();
}

static bool hashes_equal(const struct clc_region *region)
{
    const struct clc_region_side *a = &region->sides[0], *b = &region->sides[1];

    return a->offset == b->offset && a->row_pitch == b->row_pitch &&
           a->slice_pitch == b->slice_pitch &&
           clc_content_equal(&a->data.content, &b->data.content);
}

static bool readable(const struct clc_region_side *side)
{
    return side->live || side->data.bytes || clc_content_stored(&side->data.content);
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

static clc_status compare_as(struct clc_comparer *comparer, const struct clc_subject *subject,
                             struct clc_tally *tally)
{
    const struct clc_type *type = tally->type;
    struct clc_difference *difference = tally->difference;
    struct clc_region region = subject->region;
    label(subject, type, difference);
    if (subject->reshaped || region.row_size == 0)
        return clc_ok();
    if (!readable(&region.sides[0]) || !readable(&region.sides[1])) {
        difference->by_hash = !hashes_equal(&region);
        difference->doubtful = difference->by_hash && subject->sizes[0] == subject->sizes[1] &&
                               (subject->moved || began_unlike(&region));
        return clc_ok();
    }
    /* Items are counted from the pointer, so what lies before the first whole one is left out. */
    uint64_t skipped = subject->lead % type->size;
    region.sides[0].offset += skipped;
    region.sides[1].offset += skipped;
    region.row_size -= skipped;
    tally->first_index = -(int64_t)(subject->lead / type->size * type->scalars);
    uint64_t rows = region.rows * region.slices, rest = region.row_size % type->size;
    tally->items = rows * (region.row_size / type->size + (rest != 0));
    CLC_TRY(run_tally(comparer, &region, tally));

    label(subject, type, difference);
    difference->elements = 0;
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        uint64_t last = rest > member->offset ? (rest - member->offset - 1) / member->size + 1 : 0;
        difference->elements += rows * (region.row_size / type->size * member->count +
                                        (last < member->count ? last : member->count));
    }
    return clc_ok();
}

static const struct clc_type *type_of(struct clc_comparer *comparer,
                                      const struct clc_subject *subject,
                                      const struct clc_policy *policy, struct clc_type *own)
{
    if (policy->type || subject->type)
        return policy->type ? policy->type : subject->type;
    if (subject->typed_by >= 0)
        clc_argument_type(&comparer->types, subject->side->reader, subject->side->view,
                          (size_t)subject->typed_by, own);
    else
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, own);
    return own;
}

/* Whether the rules' ranges leave none of its elements to compare. */
static bool leaves_nothing(struct clc_comparer *comparer, const struct clc_subject *subject,
                           const struct clc_policy *policy)
{
    if (policy->range.first <= 0 && !policy->ignored_count)
        return false;
    struct clc_type own;
    const struct clc_type *type = type_of(comparer, subject, policy, &own);
    uint64_t items = (subject->sizes[0] - subject->lead + type->size - 1) / type->size;
    int64_t first = -(int64_t)(subject->lead / type->size * type->scalars);
    int64_t last = (int64_t)(items * type->scalars) - 1;
    first = policy->range.first > first ? policy->range.first : first;
    last = policy->range.last < last ? policy->range.last : last;
    for (size_t i = 0; i < policy->ignored_count; i++)
        if (policy->ignored[i].first <= first && policy->ignored[i].last >= last)
            return true;
    return first > last;
}

clc_status clc_compare_subject(struct clc_comparer *comparer, const struct clc_subject *subject,
                               struct clc_differences *differences)
{
    const struct clc_region *region = &subject->region;
    struct clc_policy policy;
    clc_rules_apply(comparer->rules, &comparer->tolerance, subject->kernel, subject->argument,
                    subject->name, &policy);
    bool mismatched = subject->reshaped || subject->sizes[0] != subject->sizes[1];
    bool ignored = policy.ignore || (!mismatched && leaves_nothing(comparer, subject, &policy));
    *(ignored ? &differences->ignored : &differences->compared) += 1;
    if (!mismatched && hashes_equal(region))
        return clc_ok();
    if (policy.ignore || (!subject->output && !mismatched && accepted(comparer, region, false))) {
        differences->identical = false;
        accepted(comparer, region, subject->output);
        return clc_ok();
    }

    struct clc_type own;
    const struct clc_type *type = type_of(comparer, subject, &policy, &own);
    struct clc_difference difference = {0};
    struct clc_tally tally = {.type = type,
                              .policy = &policy,
                              .difference = &difference,
                              .observer = comparer->observer,
                              .context = comparer->context};
    CLC_TRY(compare_as(comparer, subject, &tally));
    difference.strict =
        policy.tolerance.numeric &&
        (difference.by_hash || (difference.count && !policy.type && !clc_type_known(type)));
    difference.exact =
        policy.tolerance.numeric && !policy.tolerance.integers && difference.integers;
    if (mismatched || difference.by_hash || difference.count)
        return add_difference(differences, &difference);
    differences->identical &= !tally.tolerated;
    accepted(comparer, region, subject->output && tally.tolerated);
    return clc_ok();
}
