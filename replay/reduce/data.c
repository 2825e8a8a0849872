/* Zeroes the inputs that a specimen does not need, in ever smaller pieces. */
#include "replay/reduce/reducer.h"

#include "analysis/share/junk.h"
#include "base/spans.h"

#include <stdlib.h>
#include <string.h>

/* A smaller piece would cut numbers in two. */
#define SMALLEST_PIECE 8
/* In a longer row of needed pieces the data is dense, and only its ends are worth more trials. */
#define DENSE_ROW 8

struct piece {
    size_t memory;
    uint64_t offset, size;
};

/* A zeroed pointer would be a fault of its own. */
static bool is_pointer(const struct clc_launch_view *view, const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    for (size_t i = 0; word && i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        if (allocation->address && word - allocation->address <= allocation->size)
            return true;
    }
    return false;
}

/* Appends the piece to `needed` if it cannot go. */
static clc_status try_zeros(struct clc_reducer *reducer, struct piece piece,
                            struct clc_buffer *needed)
{
    uint8_t *bytes = reducer->specimen.before.bytes[piece.memory] + piece.offset;
    uint8_t *old = malloc(piece.size);
    if (!old)
        return clc_no_memory();
    memcpy(old, bytes, piece.size);
    memset(bytes, 0, piece.size);
    for (uint64_t at = 0; at + sizeof(uint64_t) <= piece.size; at += sizeof(uint64_t))
        if (is_pointer(reducer->specimen.view, old + at))
            memcpy(bytes + at, old + at, sizeof(uint64_t));
    bool kept = memcmp(old, bytes, piece.size) == 0;
    clc_status status =
        kept || !clc_reducer_has_time(reducer) ? clc_ok() : clc_reducer_try(reducer, &kept);
    if (!kept) {
        memcpy(bytes, old, piece.size);
        clc_buffer_append(needed, &piece, sizeof piece);
    }
    free(old);
    return status;
}

static clc_status try_halves(struct clc_reducer *reducer, struct piece piece,
                             struct clc_buffer *needed)
{
    uint64_t half = (piece.size + 2 * SMALLEST_PIECE - 1) / SMALLEST_PIECE / 2 * SMALLEST_PIECE;
    if (half >= piece.size)
        return clc_ok();
    struct piece second = {piece.memory, piece.offset + half, piece.size - half};
    size_t before = needed->size;
    CLC_TRY(try_zeros(reducer, (struct piece){piece.memory, piece.offset, half}, needed));
    if (needed->size > before)
        return try_zeros(reducer, second, needed);
    clc_buffer_append(needed, &second, sizeof second);
    return clc_ok();
}

static clc_status refine(struct clc_reducer *reducer, const struct clc_buffer *list,
                         struct clc_buffer *needed)
{
    const struct piece *pieces = (const void *)list->data;
    size_t count = list->size / sizeof *pieces;
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && pieces[last + 1].memory == pieces[last].memory &&
               pieces[last + 1].offset == pieces[last].offset + pieces[last].size)
            last++;
        /* The middle of a dense row stays in the list, so that the row stays one. */
        bool dense = last - first >= DENSE_ROW;
        for (size_t i = first; i <= last && clc_reducer_has_time(reducer); i++) {
            if (dense && i > first && i < last)
                clc_buffer_append(needed, &pieces[i], sizeof *pieces);
            else
                CLC_TRY(try_halves(reducer, pieces[i], needed));
        }
    }
    return clc_buffer_status(needed);
}

clc_status clc_zero_data(struct clc_reducer *reducer)
{
    struct clc_buffer lists[2] = {0};
    uint64_t largest = 0;
    clc_status status = clc_ok();
    for (size_t i = 0; i < reducer->specimen.view->memory_count; i++) {
        uint64_t size = clc_mirror_size(&reducer->specimen.before, i);
        largest = size > largest ? size : largest;
        if (size)
            CLC_TRY_CLEANUP(try_zeros(reducer, (struct piece){i, 0, size}, &lists[0]));
    }
    for (unsigned round = 0; largest > SMALLEST_PIECE; largest = (largest + 1) / 2, round ^= 1) {
        clc_buffer_clear(&lists[!round]);
        CLC_TRY_CLEANUP(refine(reducer, &lists[round], &lists[!round]));
    }
cleanup:
    clc_buffer_free(&lists[0]);
    clc_buffer_free(&lists[1]);
    return status;
}

clc_status clc_zero_junk(struct clc_reducer *reducer, bool *kept)
{
    struct clc_specimen *specimen = &reducer->specimen;
    struct clc_junk_finder finder = {.reader = specimen->reader};
    struct clc_mirror old = {0};
    struct clc_buffer junk = {0};
    size_t zeroed = 0;
    *kept = false;
    clc_status status;
    CLC_TRY_CLEANUP(clc_mirror_open(&old, specimen->view, false));
    clc_mirror_copy(&old, &specimen->before);
    for (size_t i = 0; i < specimen->view->memory_count; i++) {
        clc_buffer_clear(&junk);
        CLC_TRY_CLEANUP(clc_junk_in(&finder, specimen->view, &specimen->view->memory[i], false,
                                    sizeof(float), &junk));
        zeroed += clc_spans_fill(clc_spans(&junk), clc_span_count(&junk), 0,
                                 clc_mirror_size(&old, i), specimen->before.bytes[i], 0);
    }
    if (!zeroed)
        goto cleanup;
    CLC_TRY_CLEANUP(clc_reducer_try(reducer, kept));
    reducer->reduction->needs_junk = !*kept;
    if (!*kept)
        clc_mirror_copy(&specimen->before, &old);
cleanup:
    clc_junk_finder_free(&finder);
    clc_mirror_close(&old);
    clc_buffer_free(&junk);
    return status;
}
