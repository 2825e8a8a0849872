#include "analysis/share/pool.h"

#include "analysis/data/operand.h"
#include "analysis/share/stores.h"
#include "base/spans.h"

#include <stdlib.h>
#include <sys/param.h>

/* The last bytes of an output's last number may not have changed. */
#define WIDEST_NUMBER 8

clc_status clc_pool_cutter_start(struct clc_pool_cutter *cutter, const struct clc_launch_view *view,
                                 const struct clc_memory_source *after)
{
    struct clc_side side = {.reader = cutter->reader, .view = view};
    const struct clc_side *const sides[] = {&side, &side};
    if (!cutter->history)
        CLC_TRY(clc_history_open(cutter->reader, &cutter->history));
    if (!cutter->pool && !(cutter->pool = clc_pool_create()))
        return clc_no_memory();
    CLC_TRY(clc_anchors_find(sides, &cutter->anchors));
    clc_buffer_clear(&cutter->parts);
    for (int replayed = !view->has_outputs; replayed <= (after != NULL); replayed++) {
        const struct clc_pool_part *parts;
        size_t count;
        side.source = replayed ? after : NULL;
        CLC_TRY(clc_pool_divide(cutter->pool, sides, NULL, &parts, &count));
        /* Hashes do not tell where it wrote. */
        for (size_t i = 0; i < count; i++)
            if (parts[i].anchor.memory[0] &&
                (replayed || clc_content_stored(&parts[i].anchor.memory[0]->after)))
                clc_buffer_append(&cutter->parts, &parts[i], sizeof *parts);
    }
    return clc_buffer_status(&cutter->parts);
}

static void include(struct clc_buffer *set, struct clc_span span)
{
    if (span.size)
        clc_spans_join(set, &(struct clc_buffer){.data = (uint8_t *)&span, .size = sizeof span});
}

static void find_changed(const struct clc_pool_cutter *cutter,
                         const struct clc_launch_memory *memory, struct clc_buffer *changed,
                         struct clc_buffer *spans)
{
    const struct clc_pool_part *parts = (const void *)cutter->parts.data;
    for (size_t i = 0; i < cutter->parts.size / sizeof *parts; i++) {
        uint64_t place = parts[i].anchor.place[0], start = place + (uint64_t)parts[i].low;
        uint64_t end = roundup(place + (uint64_t)parts[i].high, WIDEST_NUMBER);
        if (parts[i].anchor.memory[0] != memory || parts[i].high <= parts[i].low)
            continue;
        start -= start % WIDEST_NUMBER;
        struct clc_span span = {start, MIN(end, memory->allocation.size) - start};
        include(spans, span);
        clc_buffer_append(changed, &(struct clc_span){place, span.offset + span.size - place},
                          parts[i].high > 0 ? sizeof span : 0);
    }
}

static uint64_t changed_from(const struct clc_buffer *changed, uint64_t place)
{
    uint64_t size = 0;
    for (size_t i = 0; i < clc_span_count(changed); i++)
        if (clc_spans(changed)[i].offset == place)
            size = MAX(size, clc_spans(changed)[i].size);
    return size;
}

/* A label that is not one of its operator's operands was met by a stale pointer. */
static bool is_stray(const struct clc_launch_view *view, const struct clc_anchor *anchor)
{
    const struct clc_label *label =
        anchor->operand[0] < 0 ? NULL : clc_operand(view, (size_t)anchor->operand[0]).label;
    return label && label->incidental;
}

/* The same array, in another launch; or NULL. */
static const struct clc_label *same_array(const struct clc_launch *launch,
                                          const struct clc_label *label)
{
    for (const struct clc_label *at = launch->labels; at < launch->labels + launch->label_count;
         at++)
        if (at->born == label->born && at->allocation == label->allocation &&
            at->offset == label->offset && !at->incidental)
            return at;
    return NULL;
}

enum effect {
    UNKNOWN, /* or it holds only zeros, which the launch may well have written again */
    LEFT,
    CHANGED
};

static enum effect effect_on(struct clc_reader *reader, const struct clc_launch_view *view,
                             const struct clc_label *label)
{
    const struct clc_launch_memory *memory = clc_launch_memory(view, label->allocation);
    uint8_t *before = malloc(2 * CLC_CHUNK_SIZE);
    enum effect effect = UNKNOWN;
    for (uint64_t at = 0; memory && before && at < label->size && effect != CHANGED;
         at += CLC_CHUNK_SIZE) {
        uint8_t *after = before + CLC_CHUNK_SIZE;
        uint64_t size = MIN(CLC_CHUNK_SIZE, label->size - at), offset = label->offset + at;
        if (clc_failed(clc_reader_content(reader, &memory->before.content, offset, size, before)) ||
            clc_failed(clc_reader_content(reader, &memory->after, offset, size, after))) {
            effect = UNKNOWN;
            break;
        }
        effect = memcmp(before, after, size) ? CHANGED : clc_all_zero(before, size) ? effect : LEFT;
    }
    free(before);
    return effect;
}

/* Whether one launch of an operator is given a new array, and leaves it for the next to fill, as
 * those of a split matrix product do. `view` is either of the two. */
static bool is_handed_on(struct clc_pool_cutter *cutter, const struct clc_launch_view *view,
                         const struct clc_label *label)
{
    struct clc_launch_view *other = &cutter->neighbour;
    uint64_t id = label->fresh ? view->launch.id + 1 : view->launch.id - 1;
    if (!label->born || clc_failed(clc_launch_load(cutter->reader, id, other)))
        return false;
    const struct clc_launch_view *first = label->fresh ? view : other;
    const struct clc_launch_view *second = label->fresh ? other : view;
    const struct clc_label *given = same_array(&first->launch, label);
    return given && given->fresh && same_array(&second->launch, label) &&
           strcmp(first->launch.operation, second->launch.operation) == 0 &&
           !clc_launch_changed_nothing(first) && effect_on(cutter->reader, first, given) == LEFT &&
           effect_on(cutter->reader, second, given) == CHANGED;
}

static void find_own(struct clc_pool_cutter *cutter, const struct clc_launch_view *view,
                     const struct clc_launch_memory *memory, struct clc_buffer *own,
                     struct clc_buffer *doubtful, struct clc_pool_cut *cut)
{
    struct clc_buffer changes = {0}, written = {0}, read = {0}, stale = {0};
    find_changed(cutter, memory, &changes, &written);
    const struct clc_anchor *anchors = (const void *)cutter->anchors.data;
    for (size_t i = 0; i < cutter->anchors.size / sizeof *anchors; i++) {
        const struct clc_anchor *anchor = &anchors[i];
        uint64_t place = anchor->place[0], changed = changed_from(&changes, place);
        if (anchor->memory[0] != memory || (!changed && is_stray(view, anchor)))
            continue;
        struct clc_extent extent = {anchor->extent[0], .is_new = anchor->fresh};
        if (extent.size && anchor->fresh == !changed &&
            is_handed_on(cutter, view, clc_operand(view, (size_t)anchor->operand[0]).label)) {
            if (!changed)
                continue;
            extent.is_new = true;
        } else if (!extent.size) {
            extent = clc_history_extent(cutter->history, view, memory->allocation.id,
                                        (struct clc_span){place, memory->allocation.size - place},
                                        changed);
            /* The arrays of a table, such as an optimizer's, are mostly updated in place. */
            extent.is_new &= anchor->operand[0] >= 0;
            extent.is_new |= changed && (size_t)anchor->operand[0] < view->launch.argument_count &&
                             clc_only_stores(cutter->reader, view, (size_t)anchor->operand[0]);
            cut->guesses++;
            if (!extent.is_new && (extent.is_open || changed))
                include(doubtful, (struct clc_span){place, extent.size});
        }
        include(own, (struct clc_span){place, extent.size});
        if (extent.is_new)
            include(&stale, (struct clc_span){place, extent.size});
        if (changed || !extent.is_new)
            include(extent.is_new ? &cut->overwritten : &read,
                    (struct clc_span){place, extent.size});
    }
    clc_spans_remove(&cut->overwritten, &read);
    /* Of a new array, it may have left some alone, or written there what was there. */
    clc_spans_remove(&stale, &written);
    clc_spans_remove(&stale, &read);
    clc_spans_join(doubtful, &stale);
    clc_spans_join(own, &written);
    own->failed |= changes.failed || written.failed || read.failed;
    clc_buffer_free(&changes);
    clc_buffer_free(&written);
    clc_buffer_free(&stale);
    clc_buffer_free(&read);
}

static bool is_pool(const struct clc_pool_cutter *cutter, const struct clc_launch_view *view,
                    const struct clc_allocation *allocation)
{
    bool is_divided = clc_history_is_divided(cutter->history, allocation->id);
    for (size_t i = 0; i < view->launch.label_count; i++)
        is_divided |= view->launch.labels[i].allocation == allocation->id;
    return is_divided;
}

/* Capture saves the allocation that ends where a pointer's begins, in case that is meant for its
 * end. Mostly it is just the app's previous one. */
static bool only_lies_before(const struct clc_pool_cutter *cutter,
                             const struct clc_launch_memory *memory)
{
    const struct clc_anchor *anchors = (const void *)cutter->anchors.data;
    uint64_t end = memory->allocation.address + memory->allocation.size;
    bool borders = false;
    for (size_t i = 0; i < cutter->anchors.size / sizeof *anchors; i++) {
        const struct clc_launch_memory *pointee = anchors[i].memory[0];
        if (pointee == memory)
            return false;
        borders |= pointee && pointee->allocation.address + anchors[i].place[0] == end;
    }
    return borders && !(memory->after.size && clc_memory_changed(memory));
}

clc_status clc_pool_cut(struct clc_pool_cutter *cutter, const struct clc_launch_view *view,
                        const struct clc_launch_memory *memory, struct clc_pool_cut *cut)
{
    const struct clc_allocation *allocation = &memory->allocation;
    if (*allocation->symbol || allocation->kind == CLC_ALLOCATION_IMAGE)
        return clc_ok();
    cutter->shown.value_size = sizeof(struct clc_buffer);
    struct clc_buffer own = {0}, doubtful = {0};
    struct clc_buffer *shown =
        clc_dictionary_add(&cutter->shown, &allocation->id, sizeof allocation->id);
    if (!shown)
        return clc_no_memory();
    if (!cutter->all_launches)
        clc_buffer_clear(shown);
    if (is_pool(cutter, view, allocation))
        find_own(cutter, view, memory, &own, &doubtful, cut);
    else if (!only_lies_before(cutter, memory))
        clc_spans_add(&own, 0, allocation->size);
    clc_spans_remove(&cut->overwritten, shown);
    clc_spans_remove(&doubtful, shown);
    cut->doubtful = clc_spans_total(&doubtful);
    clc_spans_join(shown, &own);
    clc_spans_add(&cut->foreign, 0, allocation->size);
    clc_spans_remove(&cut->foreign, shown);
    bool failed = own.failed || shown->failed || cut->overwritten.failed || cut->foreign.failed;
    clc_buffer_free(&own);
    clc_buffer_free(&doubtful);
    return failed ? clc_no_memory() : clc_ok();
}

void clc_pool_cutter_free(struct clc_pool_cutter *cutter)
{
    for (size_t i = 0; i < cutter->shown.count; i++)
        clc_buffer_free(clc_dictionary_at(&cutter->shown, i));
    clc_dictionary_free(&cutter->shown);
    clc_history_close(cutter->history);
    clc_pool_free(cutter->pool);
    clc_launch_free(&cutter->neighbour);
    clc_buffer_free(&cutter->anchors);
    clc_buffer_free(&cutter->parts);
}
