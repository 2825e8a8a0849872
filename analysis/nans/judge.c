#include "analysis/nans/judge.h"

#include "analysis/history/moves.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* A launch that changed this share of a new array is taken to have written all of it. */
    FRESH_SHARE = 8,
    /* One that overwrote this many for each that stands alone is taken to have written those too.
     */
    CLEARED_FOR_EACH_LONE = 64,
    /* A pool of whole buffers hands out one that is larger by at most this share of the array. */
    ROUNDING_SHARE = 4,
};

struct clc_elements clc_judge_elements(struct clc_judge *judge, size_t operand)
{
    clc_argument_type(&judge->types, judge->reader, judge->view, operand, &judge->type);
    return clc_elements_of(judge->view, operand, &judge->type);
}

/* A launch that never ended counts as one that changed nothing. False: there are no bytes. */
static bool find_sides(const struct clc_judge *judge, const struct clc_launch_memory *memory,
                       struct clc_data sides[2])
{
    size_t index = (size_t)(memory - judge->view->memory);
    sides[0] = sides[1] = (struct clc_data){judge->reader, .content = memory->before.content};
    if (judge->before) {
        sides[0].content = sides[1].content = (struct clc_content){.size = memory->allocation.size};
        sides[0].bytes = judge->before[index];
        sides[1].bytes = judge->after[index];
    } else if (judge->view->has_outputs && !clc_content_equal(&sides->content, &memory->after)) {
        sides[1].content = memory->after;
    }
    return clc_data_readable(&sides[0]) && clc_data_readable(&sides[1]);
}

static bool have_same_axes(const struct clc_label *a, const struct clc_label *b)
{
    return a && b && a->rank == b->rank && memcmp(a->axes, b->axes, a->rank * sizeof *a->axes) == 0;
}

static bool repeats_earlier(struct clc_judge *judge, const struct clc_elements *elements)
{
    const struct clc_launch_view *view = judge->view;
    for (size_t i = 0; i < elements->index; i++) {
        if (view->launch.arguments[i].allocation != elements->operand.argument->allocation)
            continue;
        struct clc_launch_operand other = clc_operand(view, i);
        if (other.typed.offset != elements->operand.typed.offset ||
            other.typed.size != elements->operand.typed.size)
            continue;
        struct clc_type type;
        clc_argument_type(&judge->types, judge->reader, view, i, &type);
        if (strcmp(type.name, elements->type->name) == 0 &&
            (!elements->gaps || have_same_axes(other.label, elements->operand.label)))
            return true;
    }
    return false;
}

static uint64_t pattern_of(const struct clc_member *member, enum clc_special kind)
{
    struct clc_type type;
    uint64_t bits = 0;
    clc_type_of_scalar(member->scalar, 1, &type);
    clc_ignore(clc_item_parse(&type, kind == CLC_NAN ? "nan" : "-inf", &bits));
    return bits;
}

/* Two counts do not tell which were kept. As many as can be are taken to have been, unless the
 * launch overwrote nearly all. */
static void take_counts(const struct clc_array_digest *digest, const struct clc_elements *elements,
                        enum clc_special kind, struct clc_census *all)
{
    const struct clc_special_count *count = kind == CLC_NAN ? &digest->nans : &digest->infs;
    const struct clc_member *member = elements->type->members;
    struct clc_special_census *census = &all->of[kind];
    uint64_t first = digest->offset + count->first * member->size;
    uint64_t kept = !digest->delta ? count->after : MIN(count->before, count->after);
    if (!count->after || first - elements->span.offset >= elements->span.size)
        first = elements->span.offset;
    if (digest->delta && (digest->fresh || count->before - kept >= kept * CLEARED_FOR_EACH_LONE))
        kept = 0;
    const struct clc_version *version = &elements->operand.memory->before;
    bool junk = digest->fresh;
    for (size_t i = 0; !clc_allocation_host_visible(&elements->operand.memory->allocation) &&
                       i < version->unwritten_count;
         i++)
        junk |= first - version->unwritten[i].offset < version->unwritten[i].size;
    *(junk ? &census->junk : &census->held) = (struct clc_some){count->before, first};
    census->written = (struct clc_some){count->after - kept, first};
    census->kept = (struct clc_some){kept, first};
    census->cleared = count->before - MIN(kept, count->before);
    census->bits = pattern_of(member, kind);
    all->mixed |= kind == CLC_NAN && count->after && count->after != digest->size / member->size;
}

static void take_digest(struct clc_judge *judge, const struct clc_elements *elements,
                        struct clc_judged *array)
{
    const struct clc_array_digest *digest =
        clc_digests_array(&judge->digests, judge->view, elements->index);
    if (!digest || !digest->floats || elements->type->member_count > 1) {
        array->unchecked = "--memory digests counted nothing for its type";
        return;
    }
    array->digest = digest->before;
    array->census.changed = digest->delta ? digest->size : 0;
    for (int kind = 0; kind < CLC_SPECIALS; kind++)
        take_counts(digest, elements, kind, &array->census);
}

/* The end of such a buffer is stale, and counts only if the launch wrote there. */
static clc_status leave_out_rounding(struct clc_judge *judge, const struct clc_data sides[2],
                                     struct clc_elements *elements)
{
    const struct clc_label *label = elements->operand.label;
    struct clc_span typed = elements->operand.typed;
    if (!label || !label->born || label->offset != typed.offset ||
        typed.size - label->size > label->size / ROUNDING_SHARE)
        return clc_ok();
    struct clc_span rest = {typed.offset + label->size, typed.size - label->size};
    bool changed;
    CLC_TRY(clc_span_changed(judge->counter, sides, rest, &changed));
    if (rest.size && !changed)
        clc_elements_focus(elements, label->offset);
    return clc_ok();
}

static clc_status add_array(struct clc_judge *judge, size_t index)
{
    const struct clc_launch_view *view = judge->view;
    struct clc_elements elements = clc_judge_elements(judge, index);
    const struct clc_label *label = elements.operand.label;
    struct clc_judged array = {.operand = index};
    struct clc_data sides[2];
    if (!elements.operand.memory || repeats_earlier(judge, &elements) ||
        (clc_type_known(&judge->type) && !clc_type_has_floats(&judge->type)))
        return clc_ok();
    bool readable = find_sides(judge, elements.operand.memory, sides), changed = true;
    /* Where the app named its arrays, any other pointer in an argument may be junk in padding. */
    bool stray = label ? label->incidental
                       : view->launch.label_count && index >= view->launch.argument_count;
    if (stray && clc_has_digests(judge->reader))
        return clc_ok();
    if (stray && readable)
        CLC_TRY(clc_span_changed(judge->counter, sides, elements.span, &changed));
    if (!changed)
        return clc_ok();
    if (readable)
        CLC_TRY(leave_out_rounding(judge, sides, &elements));
    array.fresh = elements.fresh;
    if (!clc_type_known(&judge->type))
        array.unchecked = CLC_NO_TYPE;
    else if (!readable && clc_has_digests(judge->reader))
        take_digest(judge, &elements, &array);
    else if (!readable)
        array.unchecked = "the capture has only its hash; capture with --memory full";
    else
        CLC_TRY(clc_census_take(judge->counter, &elements, sides, &array.census));
    array.floats = !array.unchecked;
    for (int kind = 0; judge->witness && kind < CLC_SPECIALS; kind++)
        if (array.census.of[kind].held.count || array.census.of[kind].junk.count)
            CLC_TRY(judge->witness(judge, &array, &elements, kind));
    clc_buffer_append(&judge->storage, &array, sizeof array);
    return clc_buffer_status(&judge->storage);
}

static bool points_from(const struct clc_launch_view *view, size_t argument, size_t offset)
{
    for (size_t i = 0; i < view->operand_count - view->launch.argument_count; i++)
        if (view->inner[i].argument == argument && view->inner[i].offset == offset)
            return true;
    return false;
}

/* Not counting an address that happens to hold the bits. But the padding behind a value may hold
 * the rest of a stale one, as in PyTorch's masked_fill. */
static bool is_among_values(const struct clc_launch_view *view, uint64_t bits, size_t size)
{
    const struct clc_launch *launch = &view->launch;
    for (size_t i = 0; i < launch->argument_count; i++) {
        struct clc_bytes value = launch->arguments[i].value;
        for (size_t at = 0;
             launch->arguments[i].kind == CLC_ARGUMENT_VALUE && at + size <= value.size;
             at += size) {
            uint64_t word = 0, start = at / sizeof word * sizeof word;
            if (start + sizeof word <= value.size)
                memcpy(&word, value.data + start, sizeof word);
            if (memcmp(value.data + at, &bits, size) == 0 &&
                (word >> 44 != 7 || (at == start && !points_from(view, i, at))))
                return true;
        }
    }
    return false;
}

/* An old one that the launch overwrote with the same bits shows no change. */
static void find_writes(struct clc_judge *judge, struct clc_judged *array, enum clc_special kind)
{
    const struct clc_special_census *census = &array->census.of[kind];
    struct clc_judged_special *own = &array->of[kind];
    if (!array->census.changed || !(census->written.count || census->kept.count))
        return;
    struct clc_elements elements = clc_judge_elements(judge, array->operand);
    bool fresh = array->fresh;
    struct clc_some same = {0};
    if (fresh && array->census.changed * FRESH_SHARE >= census->kept.count)
        same = census->kept;
    else if (census->lone.count == census->kept.count &&
             census->cleared >= census->lone.count * CLEARED_FOR_EACH_LONE)
        same = census->lone;
    own->wrote = census->written;
    own->over_same = same.count && (!own->wrote.count || same.first < own->wrote.first);
    own->wrote.first = own->over_same ? same.first : own->wrote.first;
    own->wrote.count += same.count;
    if (!census->written.count)
        return;
    size_t size = clc_element_at(&elements, census->written.first).member->size;
    bool typed_value = false;
    for (size_t i = 0; i < judge->view->launch.argument_count; i++) {
        struct clc_bytes value = judge->view->launch.arguments[i].value;
        typed_value |= value.size == size && memcmp(value.data, &census->bits, size) == 0;
    }
    own->constant =
        typed_value || (!array->census.mixed && (is_among_values(judge->view, census->bits, size) ||
                                                 (fresh && judge->count == 1)));
}

/* Junk may lie in any array, so it is to blame only if the output got as many, from that place on.
 */
static bool matches_junk(struct clc_judge *judge, const struct clc_judged *junk,
                         const struct clc_judged *output, enum clc_special kind)
{
    struct clc_elements elements = clc_judge_elements(judge, junk->operand);
    int64_t index = clc_element_at(&elements, junk->census.of[kind].junk.first).index;
    elements = clc_judge_elements(judge, output->operand);
    return output->of[kind].wrote.count == junk->census.of[kind].junk.count &&
           clc_element_at(&elements, output->of[kind].wrote.first).index == index;
}

static clc_status judge_kind(struct clc_judge *judge, enum clc_special kind)
{
    struct clc_judgement *judgement = &judge->of[kind];
    struct clc_judged *end = judge->arrays + judge->count;
    bool has_input = false;
    for (struct clc_judged *array = judge->arrays; array < end; array++) {
        find_writes(judge, array, kind);
        judgement->wrote |= array->of[kind].wrote.count > 0;
    }
    for (const struct clc_judged *array = judge->arrays; array < end; array++) {
        bool changed = array->census.changed;
        struct clc_data sides[2];
        struct clc_launch_operand operand = clc_operand(judge->view, array->operand);
        /* In a pool, a chunk may have changed beside the array. */
        if (judgement->wrote && array->floats && changed &&
            find_sides(judge, operand.memory, sides))
            CLC_TRY(clc_span_changed(judge->counter, sides, operand.typed, &changed));
        has_input |= array->floats && !changed;
    }
    for (struct clc_judged *array = judge->arrays; array < end; array++) {
        const struct clc_special_census *census = &array->census.of[kind];
        /* One that it overwrote was only an output's old value, unless it works in place. */
        array->of[kind].read =
            census->held.count && (!census->cleared || !has_input) && !array->of[kind].over_same;
        if (array->of[kind].read && (!judgement->source || judgement->source->census.changed))
            judgement->source = array;
    }
    for (const struct clc_judged *junk = judge->arrays; !judgement->source && junk < end; junk++) {
        for (const struct clc_judged *output = judge->arrays;
             junk->census.of[kind].junk.count && !junk->census.changed && !judgement->junk &&
             output < end;
             output++)
            judgement->junk = matches_junk(judge, junk, output, kind);
        judgement->source = judgement->junk ? junk : NULL;
    }
    return clc_ok();
}

clc_status clc_judge_launch(struct clc_judge *judge, const struct clc_launch_view *view)
{
    if (!judge->counter && !(judge->counter = clc_counter_create()))
        return clc_no_memory();
    judge->view = view;
    judge->count = 0;
    judge->wrote_elsewhere = false;
    memset(judge->of, 0, sizeof judge->of);
    clc_buffer_clear(&judge->storage);
    clc_arena_reset(&judge->arena);
    if (clc_has_digests(judge->reader))
        CLC_TRY(clc_digests_load(judge->reader, view, &judge->arena, &judge->digests));
    for (size_t i = 0; i < view->operand_count; i++)
        if (clc_argument_has_memory(&view->launch.arguments[i]))
            CLC_TRY(add_array(judge, i));
    judge->arrays = (struct clc_judged *)judge->storage.data;
    judge->count = judge->storage.size / sizeof *judge->arrays;
    for (size_t i = 0; view->has_outputs && i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        bool pointed = !clc_memory_changed(memory);
        for (size_t j = 0; !pointed && j < view->operand_count; j++)
            pointed = view->launch.arguments[j].allocation == memory->allocation.id;
        judge->wrote_elsewhere |= !pointed;
    }
    for (int kind = 0; judge->count && kind < CLC_SPECIALS; kind++)
        CLC_TRY(judge_kind(judge, kind));
    return clc_ok();
}

void clc_judge_free(struct clc_judge *judge)
{
    clc_types_free(&judge->types);
    clc_buffer_free(&judge->storage);
    clc_arena_free(&judge->arena);
    free(judge->counter);
}
