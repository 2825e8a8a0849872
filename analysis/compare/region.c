#include "analysis/compare/region.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define NONE SIZE_MAX

/* A piece is no larger than a chunk, so it touches at most two: an even one and an odd one. */
struct window {
    struct clc_data data;
    size_t named; /* the number of the first of `names`, or NONE */
    struct clc_chunk names[CLC_NODE_FANOUT];
    size_t held[2];
    uint8_t chunks[2][CLC_CHUNK_SIZE];
    uint8_t piece[CLC_CHUNK_SIZE];
};

struct clc_region_buffers {
    const struct clc_region *region;
    struct window windows[CLC_ARRAY_COUNT];
    struct clc_buffer *lists;
    bool has_firsts;
};

/* Some whole items, or an incomplete one, at an offset in each side. */
struct piece {
    uint64_t offsets[2];
    size_t size;
    size_t head; /* the bytes that its item lacks at the front */
};

_Static_assert(CLC_MAX_ITEM_SIZE <= CLC_CHUNK_SIZE, "an item must fit in a piece");

struct clc_region_buffers *clc_region_buffers_create(void)
{
    return malloc(sizeof(struct clc_region_buffers));
}

static clc_status name_chunk(struct window *window, size_t index, struct clc_chunk *chunk)
{
    size_t first = index - index % CLC_NODE_FANOUT;
    size_t left = clc_chunk_count(window->data.content.size) - first;
    if (window->named != first)
        CLC_TRY(clc_data_chunks(&window->data, first, MIN(left, CLC_NODE_FANOUT), window->names));
    window->named = first;
    *chunk = window->names[index - first];
    return clc_ok();
}

/* Whether hashes alone show that two windows hold the same bytes here. */
static clc_status known_equal(struct window *a, uint64_t a_offset, struct window *b,
                              uint64_t b_offset, size_t size, bool *equal)
{
    size_t start = a_offset % CLC_CHUNK_SIZE;
    *equal = start == b_offset % CLC_CHUNK_SIZE;
    for (size_t i = 0; *equal && i * CLC_CHUNK_SIZE < start + size; i++) {
        struct clc_chunk mine, theirs;
        CLC_TRY(name_chunk(a, a_offset / CLC_CHUNK_SIZE + i, &mine));
        CLC_TRY(name_chunk(b, b_offset / CLC_CHUNK_SIZE + i, &theirs));
        *equal = clc_hash_equal(mine.hash, theirs.hash);
    }
    return clc_ok();
}

static clc_status load_chunk(struct clc_region_buffers *buffers, size_t array, size_t index,
                             const uint8_t **bytes)
{
    struct window *window = &buffers->windows[array];
    uint8_t *slot = window->chunks[index % 2];
    const uint8_t *given =
        window->data.bytes ? (const uint8_t *)window->data.bytes + index * CLC_CHUNK_SIZE : NULL;
    /* Stored pointers are rewritten, and so need a copy. */
    bool in_place = given && !(array == CLC_ACTUAL && buffers->region->pointers);
    *bytes = in_place ? given : slot;
    if (in_place || window->held[index % 2] == index)
        return clc_ok();

    struct clc_chunk chunk;
    size_t size = clc_chunk_size(window->data.content.size, index);
    CLC_TRY(name_chunk(window, index, &chunk));
    CLC_TRY(clc_data_read(&window->data, index * CLC_CHUNK_SIZE, &chunk, slot));
    window->held[index % 2] = index;

    /* In a pool the sides may start at different places, so two expected chunks face this one. */
    const struct clc_region *region = buffers->region;
    const struct clc_region_side *other = &region->sides[CLC_EXPECTED];
    uint64_t shift = other->offset - region->sides[CLC_ACTUAL].offset;
    bool aligns = array == CLC_ACTUAL && region->pointers && shift % sizeof(uint64_t) == 0;
    for (size_t done = 0, part; aligns && done < size; done += part) {
        uint64_t there = index * CLC_CHUNK_SIZE + done + shift;
        const uint8_t *expected;
        part = MIN(size - done, CLC_CHUNK_SIZE - there % CLC_CHUNK_SIZE);
        if (there >= other->data.content.size)
            continue;
        CLC_TRY(load_chunk(buffers, CLC_EXPECTED, there / CLC_CHUNK_SIZE, &expected));
        clc_pointers_align(region->pointers, expected + there % CLC_CHUNK_SIZE, slot + done,
                           MIN(part, other->data.content.size - there));
    }
    return clc_ok();
}

/* Gives `padded` bytes: the piece, between zeros. With `own`, they are in the window's `piece`. */
static clc_status fetch(struct clc_region_buffers *buffers, size_t array, const struct piece *piece,
                        size_t padded, bool own, const uint8_t **bytes)
{
    uint8_t *copy = buffers->windows[array].piece;
    for (size_t done = 0; done < piece->size;) {
        uint64_t offset = piece->offsets[array % 2] + done;
        size_t size = MIN(piece->size - done, CLC_CHUNK_SIZE - offset % CLC_CHUNK_SIZE);
        CLC_TRY(load_chunk(buffers, array, offset / CLC_CHUNK_SIZE, bytes));
        *bytes += offset % CLC_CHUNK_SIZE;
        if (size == padded && !own)
            return clc_ok();
        memcpy(copy + piece->head + done, *bytes, size);
        done += size;
    }
    memset(copy, 0, piece->head);
    memset(copy + piece->head + piece->size, 0, padded - piece->head - piece->size);
    *bytes = copy;
    return clc_ok();
}

/* How much of a piece lies in a side's unwritten spans. With `values`, also makes `first` differ
 * from them everywhere else, so that no byte there counts as unwritten. Spans are in order. */
static size_t mark_written(const struct clc_version *version, uint64_t offset, size_t size,
                           const uint8_t *values, uint8_t *first)
{
    size_t unwritten = 0, done = 0;
    for (size_t i = 0; done < size; i++) {
        struct clc_span span = i < version->unwritten_count ? version->unwritten[i]
                                                            : (struct clc_span){offset + size, 0};
        if (span.offset + span.size <= offset + done)
            continue;
        size_t start = span.offset > offset + done ? MIN(span.offset - offset, size) : done;
        for (; values && done < start; done++)
            first[done] = (uint8_t)~values[done];
        done = MIN(span.offset + span.size - offset, size);
        unwritten += done - start;
    }
    return unwritten;
}

/* Whether some differences in a piece, or all of them, can be between bytes that nothing wrote. */
static clc_status find_unwritten(struct clc_region_buffers *buffers, const struct piece *piece,
                                 bool *some, bool *all)
{
    struct window *windows = buffers->windows;
    *some = *all = buffers->has_firsts;
    for (size_t side = 0; *some && side < 2; side++) {
        uint64_t offset = piece->offsets[side];
        size_t size =
            mark_written(buffers->region->sides[side].version, offset, piece->size, NULL, NULL);
        *some = size > 0;
        *all &= size == piece->size;
        if (*all)
            CLC_TRY(known_equal(&windows[side], offset, &windows[CLC_EXPECTED_FIRST + side], offset,
                                piece->size, all));
    }
    bool same_start = false;
    if (*some)
        CLC_TRY(known_equal(&windows[CLC_EXPECTED_FIRST], piece->offsets[0],
                            &windows[CLC_ACTUAL_FIRST], piece->offsets[1], piece->size,
                            &same_start));
    *some &= !same_start;
    return clc_ok();
}

/* An item that nothing wrote in either list is listed as the same in both. */
static void list_items(struct clc_buffer lists[2], const struct clc_items *run, size_t size)
{
    const uint8_t *const *arrays = run->arrays;
    clc_buffer_append(&lists[CLC_EXPECTED], arrays[CLC_EXPECTED], run->count * size);
    for (size_t at = 0; at < run->count * size; at += size) {
        bool unwritten =
            arrays[CLC_EXPECTED_FIRST] &&
            memcmp(arrays[CLC_EXPECTED] + at, arrays[CLC_EXPECTED_FIRST] + at, size) == 0 &&
            memcmp(arrays[CLC_ACTUAL] + at, arrays[CLC_ACTUAL_FIRST] + at, size) == 0;
        clc_buffer_append(&lists[CLC_ACTUAL], arrays[unwritten ? CLC_EXPECTED : CLC_ACTUAL] + at,
                          size);
    }
}

static clc_status compare_piece(struct clc_region_buffers *buffers, const struct piece *piece,
                                uint64_t item, struct clc_tally *tally)
{
    struct window *windows = buffers->windows;
    bool equal, some_unwritten = false;
    CLC_TRY(known_equal(&windows[CLC_EXPECTED], piece->offsets[0], &windows[CLC_ACTUAL],
                        piece->offsets[1], piece->size, &equal));
    if (!equal)
        CLC_TRY(find_unwritten(buffers, piece, &some_unwritten, &equal));
    if (equal && !buffers->lists)
        return clc_ok();

    size_t item_size = tally->type->size;
    struct clc_items run = {
        item, piece->offsets[0] - piece->head, (piece->size + item_size - 1) / item_size, {0}};
    for (size_t side = 0; side < 2; side++)
        CLC_TRY(fetch(buffers, side, piece, run.count * item_size, false, &run.arrays[side]));
    for (size_t side = 0; some_unwritten && side < 2; side++) {
        size_t array = CLC_EXPECTED_FIRST + side;
        CLC_TRY(fetch(buffers, array, piece, run.count * item_size, true, &run.arrays[array]));
        mark_written(buffers->region->sides[side].version, piece->offsets[side], piece->size,
                     run.arrays[side] + piece->head, windows[array].piece + piece->head);
    }
    if (buffers->lists)
        list_items(buffers->lists, &run, item_size);
    else
        clc_tally_add(tally, &run);
    return clc_ok();
}

static clc_status compare_row(struct clc_region_buffers *buffers, uint64_t row,
                              struct clc_tally *tally)
{
    const struct clc_region *region = buffers->region;
    uint64_t item_size = tally->type->size;
    uint64_t at = clc_region_head(region, tally->type->size) + row * region->row_size;
    struct piece piece = {0};
    for (size_t i = 0; i < 2; i++) {
        const struct clc_region_side *side = &region->sides[i];
        piece.offsets[i] = side->offset + row / region->rows * side->slice_pitch +
                           row % region->rows * side->row_pitch;
        if (piece.offsets[i] > side->data.content.size ||
            region->row_size > side->data.content.size - piece.offsets[i])
            return clc_fail(CLC_DAMAGED, "an argument reaches past the end of its memory");
    }
    for (uint64_t done = 0; done < region->row_size; done += piece.size) {
        uint64_t room = CLC_CHUNK_SIZE - piece.offsets[0] % CLC_CHUNK_SIZE;
        piece.head = (at + done) % item_size;
        room = piece.head || room < item_size ? item_size - piece.head : room - room % item_size;
        piece.size = MIN(room, region->row_size - done);
        CLC_TRY(compare_piece(buffers, &piece, (at + done) / item_size, tally));
        piece.offsets[0] += piece.size;
        piece.offsets[1] += piece.size;
    }
    return clc_ok();
}

clc_status clc_region_compare(struct clc_region_buffers *buffers, const struct clc_region *region,
                              struct clc_tally *tally, struct clc_buffer lists[2])
{
    buffers->region = region;
    buffers->lists = lists;
    buffers->has_firsts = true;
    for (size_t array = 0; array < CLC_ARRAY_COUNT; array++) {
        const struct clc_region_side *side = &region->sides[array % 2];
        struct window *window = &buffers->windows[array];
        window->named = window->held[0] = window->held[1] = NONE;
        window->data = side->data;
        if (array < CLC_EXPECTED_FIRST)
            continue;
        const struct clc_version *version = side->version;
        if (version && version->unwritten_count && clc_content_stored(&version->first) &&
            version->first.size == side->data.content.size)
            window->data = (struct clc_data){side->data.reader, .content = version->first};
        else
            buffers->has_firsts = false;
    }
    for (uint64_t row = 0; row < region->rows * region->slices; row++)
        CLC_TRY(compare_row(buffers, row, tally));
    return clc_ok();
}
