#include "analysis/compare/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* So many bytes decide between anchors that disagree. */
#define TRIAL_SIZE CLC_CHUNK_SIZE

/* A version of an allocation, read a chunk at a time. */
struct version {
    struct clc_data data;
    struct clc_buffer names;
    size_t held;
    uint8_t bytes[CLC_CHUNK_SIZE];
};

struct clc_pool {
    const struct clc_side *const *sides;
    const struct clc_pointers *pointers; /* NULL where both sides are one launch */
    struct clc_buffer anchors, parts;
    bool has_all_anchors;
    /* The allocation in hand. */
    size_t side;
    const struct clc_launch_memory *memory;
    struct version before, after;
    struct version other[2]; /* of the other run: after its launch, and before */
};

struct clc_pool *clc_pool_create(void)
{
    return calloc(1, sizeof(struct clc_pool));
}

void clc_pool_free(struct clc_pool *pool)
{
    if (!pool)
        return;
    struct clc_buffer *buffers[] = {&pool->anchors,        &pool->parts,
                                    &pool->before.names,   &pool->after.names,
                                    &pool->other[0].names, &pool->other[1].names};
    for (size_t i = 0; i < CLC_COUNT(buffers); i++)
        clc_buffer_free(buffers[i]);
    free(pool);
}

static struct clc_pool_part *parts_of(const struct clc_pool *pool, size_t *count)
{
    *count = pool->parts.size / sizeof(struct clc_pool_part);
    return (struct clc_pool_part *)pool->parts.data;
}

static const struct clc_anchor *anchors_of(const struct clc_pool *pool, size_t *count)
{
    *count = pool->anchors.size / sizeof(struct clc_anchor);
    return (const struct clc_anchor *)pool->anchors.data;
}

static clc_status open_version(struct version *version, struct clc_data data)
{
    size_t count = clc_chunk_count(data.content.size);
    version->data = data;
    version->held = SIZE_MAX;
    clc_buffer_clear(&version->names);
    void *names = clc_buffer_room(&version->names, count * sizeof(struct clc_chunk));
    return names ? clc_data_chunks(&data, 0, count, names) : clc_no_memory();
}

static const struct clc_chunk *name_of(const struct version *version, uint64_t offset)
{
    return (const struct clc_chunk *)version->names.data + offset / CLC_CHUNK_SIZE;
}

static clc_status hold(struct version *version, uint64_t offset)
{
    size_t index = offset / CLC_CHUNK_SIZE;
    if (version->held != index)
        CLC_TRY(clc_data_read(&version->data, index * CLC_CHUNK_SIZE, name_of(version, offset),
                              version->bytes));
    version->held = index;
    return clc_ok();
}

/* Moves `*low` up to the first byte that the launch changed, or with `down`, `*high` to just past
 * the last. */
static clc_status close_in(struct clc_pool *pool, bool down, uint64_t *low, uint64_t *high)
{
    while (*low < *high) {
        uint64_t edge = down ? *high - 1 : *low, base = edge - edge % CLC_CHUNK_SIZE;
        size_t from = MAX(*low, base) - base, to = MIN(*high - base, CLC_CHUNK_SIZE);
        const uint8_t *before = pool->before.bytes, *after = pool->after.bytes;
        if (!clc_hash_equal(name_of(&pool->before, base)->hash,
                            name_of(&pool->after, base)->hash)) {
            CLC_TRY(hold(&pool->before, base));
            CLC_TRY(hold(&pool->after, base));
            if (memcmp(before + from, after + from, to - from) != 0) {
                size_t at = down ? to - 1 : from;
                while (before[at] == after[at])
                    at += down ? SIZE_MAX : 1;
                *(down ? high : low) = base + at + down;
                return clc_ok();
            }
        }
        *(down ? high : low) = base + (down ? from : to);
    }
    return clc_ok();
}

static bool maps_alike(const struct clc_anchor *a, const struct clc_anchor *b)
{
    return a->memory[0] == b->memory[0] && a->memory[1] == b->memory[1] &&
           a->place[0] - a->place[1] == b->place[0] - b->place[1];
}

static struct clc_anchor untyped(struct clc_anchor anchor)
{
    anchor.operand[0] = anchor.operand[1] = -1;
    anchor.extent[0] = anchor.extent[1] = 0;
    return anchor;
}

/* Of the first bytes that changed: those that the other run lacks at the anchor's other place, and
 * those that it wrote there too. */
struct score {
    uint64_t misfits, fits;
};

static clc_status score_anchor(struct clc_pool *pool, const struct clc_anchor *anchor, uint64_t low,
                               uint64_t high, struct score *score)
{
    size_t own = pool->side;
    struct version *other = pool->other;
    *score = (struct score){.misfits = UINT32_MAX};
    for (size_t before = 0; before < 2; before++) {
        struct clc_data data = {0};
        if (anchor->memory[!own])
            CLC_TRY(clc_side_data(pool->sides[!own], anchor->memory[!own], before, &data));
        if (!clc_data_readable(&data))
            return clc_ok();
        CLC_TRY(open_version(&other[before], data));
    }
    score->misfits = 0;
    for (uint64_t at = low; at < MIN(high, low + TRIAL_SIZE); at++) {
        uint64_t there = at - anchor->place[own] + anchor->place[!own];
        CLC_TRY(hold(&pool->before, at));
        CLC_TRY(hold(&pool->after, at));
        uint8_t value = pool->after.bytes[at % CLC_CHUNK_SIZE];
        if (value == pool->before.bytes[at % CLC_CHUNK_SIZE])
            continue;
        bool inside = there < other->data.content.size;
        for (size_t before = 0; inside && before < 2; before++)
            CLC_TRY(hold(&other[before], there));
        bool equal = inside && other[0].bytes[there % CLC_CHUNK_SIZE] == value;
        score->misfits += !equal;
        score->fits += equal && other[1].bytes[there % CLC_CHUNK_SIZE] != value;
    }
    return clc_ok();
}

/* A stale pointer in a struct's padding leads to one array in one run, and to another in the next.
 * So an anchor gives way to a rival under which the bytes agree far better, but only if the other
 * launch wrote them too: zeros agree with much of any pool. */
struct contest {
    uint64_t low, high;
    struct clc_anchor best;
    bool entered, scored;
    struct score score;
};

static clc_status enter(struct clc_pool *pool, struct contest *contest, struct clc_anchor rival)
{
    struct score score;
    if (!contest->entered)
        contest->best = rival;
    contest->entered = true;
    if (maps_alike(&contest->best, &rival))
        return clc_ok();
    if (!contest->scored)
        CLC_TRY(score_anchor(pool, &contest->best, contest->low, contest->high, &contest->score));
    contest->scored = true;
    if (!contest->score.misfits)
        return clc_ok();
    CLC_TRY(score_anchor(pool, &rival, contest->low, contest->high, &score));
    if (2 * score.misfits < contest->score.misfits && score.fits > contest->score.fits) {
        contest->best = rival;
        contest->score = score;
    }
    return clc_ok();
}

/* An operand's part starts where it points. Bytes that have none join only those that they meet. */
static void add_part(struct clc_pool *pool, struct clc_anchor anchor, uint64_t low, uint64_t high,
                     uint64_t limit)
{
    uint64_t place = anchor.place[pool->side];
    struct clc_pool_part added = {anchor, anchor.operand[0] < 0 ? (int64_t)(low - place) : 0,
                                  (int64_t)(high - place), (int64_t)(limit - place)};
    size_t count;
    for (struct clc_pool_part *part = parts_of(pool, &count); count--; part++) {
        if (part->anchor.operand[0] != anchor.operand[0] || !maps_alike(&part->anchor, &anchor))
            continue;
        int64_t shift = (int64_t)(place - part->anchor.place[pool->side]);
        if (added.low + shift > part->high || added.high + shift < part->low)
            continue;
        part->low = MIN(part->low, added.low + shift);
        part->high = MAX(part->high, added.high + shift);
        part->limit = MAX(part->limit, added.limit + shift);
        return;
    }
    clc_buffer_append(&pool->parts, &added, sizeof added);
}

/* The same place in the allocation that stands for this one. */
static struct clc_anchor whole_allocation(const struct clc_pool *pool)
{
    struct clc_anchor anchor = {.operand = {-1, -1}};
    anchor.memory[pool->side] = pool->memory;
    if (!pool->pointers) {
        anchor.memory[!pool->side] = pool->memory;
        return anchor;
    }
    const struct clc_memory_pair *pairs = (const void *)pool->pointers->pairs.data;
    for (size_t i = 0; i < pool->pointers->pairs.size / sizeof *pairs; i++) {
        const struct clc_launch_memory *both[] = {pairs[i].expected, pairs[i].actual};
        if (both[pool->side] == pool->memory && !anchor.memory[!pool->side])
            anchor.memory[!pool->side] = both[!pool->side];
    }
    return anchor;
}

/* No pointer leads between `start` and `end`. `last` owned the bytes before, and then these. */
static clc_status divide_stretch(struct clc_pool *pool, uint64_t start, uint64_t end,
                                 struct clc_anchor *last)
{
    struct contest contest = {.low = start, .high = end};
    CLC_TRY(close_in(pool, false, &contest.low, &contest.high));
    CLC_TRY(close_in(pool, true, &contest.low, &contest.high));
    size_t count, side = pool->side;
    const struct clc_anchor *anchors = anchors_of(pool, &count);
    for (int read_only = 0; read_only < 2; read_only++)
        for (const struct clc_anchor *anchor = anchors; anchor < anchors + count; anchor++)
            if (anchor->memory[side] == pool->memory && anchor->place[side] == start &&
                anchor->read_only == read_only && !(contest.entered && contest.low >= contest.high))
                CLC_TRY(enter(pool, &contest, read_only ? untyped(*anchor) : *anchor));
    if (contest.low >= contest.high) {
        *last = contest.entered ? untyped(contest.best) : *last;
        return clc_ok();
    }
    if (last->typed && start - last->place[side] >= last->typed)
        *last = untyped(*last);
    CLC_TRY(enter(pool, &contest, *last));
    CLC_TRY(enter(pool, &contest, whole_allocation(pool)));
    /* A kernel may step back from a pointer. */
    for (const struct clc_anchor *anchor = anchors; anchor < anchors + count; anchor++)
        if (anchor->memory[side] == pool->memory && anchor->place[side] == end)
            CLC_TRY(enter(pool, &contest, untyped(*anchor)));
    *last = contest.best;
    add_part(pool, contest.best, contest.low, contest.high, end);
    return clc_ok();
}

/* Of several operands on one array, one that may write it is enough. */
static bool is_repeated(const struct clc_pool *pool, const struct clc_anchor *anchor)
{
    size_t count;
    for (const struct clc_anchor *other = anchors_of(pool, &count); count--; other++)
        if (maps_alike(other, anchor) && other->place[0] == anchor->place[0] &&
            memcmp(other->extent, anchor->extent, sizeof other->extent) == 0 &&
            (other->read_only == anchor->read_only ? other < anchor : anchor->read_only))
            return true;
    return false;
}

static clc_status divide_allocation(struct clc_pool *pool)
{
    size_t count, side = pool->side;
    const struct clc_anchor *anchors = anchors_of(pool, &count);
    struct clc_anchor last = whole_allocation(pool);
    uint64_t size = pool->memory->allocation.size;
    for (uint64_t start = 0, labelled = 0, end; start < size; start = end) {
        end = size;
        for (const struct clc_anchor *anchor = anchors; anchor < anchors + count; anchor++) {
            uint64_t low = anchor->place[side], high = low + anchor->extent[side];
            if (anchor->memory[side] != pool->memory)
                continue;
            if (low > start)
                end = MIN(end, low);
            else if (low + anchor->typed > start)
                end = MIN(end, low + anchor->typed);
            if (low != start || high == low)
                continue;
            labelled = MAX(labelled, high);
            last = untyped(*anchor);
            CLC_TRY(close_in(pool, false, &low, &high));
            if (low < high && !is_repeated(pool, anchor))
                add_part(pool, *anchor, start, high, high);
        }
        if (start < labelled)
            end = MIN(end, labelled);
        else
            CLC_TRY(divide_stretch(pool, start, end, &last));
    }
    return clc_ok();
}

static clc_status add_changes(struct clc_pool *pool)
{
    struct clc_anchor whole = whole_allocation(pool);
    struct clc_data before, after, other = {0};
    size_t side = pool->side;
    CLC_TRY(clc_side_data(pool->sides[side], pool->memory, true, &before));
    CLC_TRY(clc_side_data(pool->sides[side], pool->memory, false, &after));
    if (clc_content_equal(&before.content, &after.content))
        return clc_ok();
    if (whole.memory[!side])
        CLC_TRY(clc_side_data(pool->sides[!side], whole.memory[!side], false, &other));
    if (pool->pointers && clc_content_equal(&after.content, &other.content))
        return clc_ok();
    if (!clc_data_readable(&before) || !clc_data_readable(&after) ||
        (whole.memory[!side] && !clc_data_readable(&other))) {
        add_part(pool, whole, 0, after.content.size, after.content.size);
        return clc_ok();
    }
    if (!pool->has_all_anchors)
        CLC_TRY(clc_anchors_find(pool->sides, &pool->anchors));
    pool->has_all_anchors = true;
    CLC_TRY(open_version(&pool->before, before));
    CLC_TRY(open_version(&pool->after, after));
    return divide_allocation(pool);
}

/* Without a label, an input ends where what wrote it did, or else at the next pointer. */
static uint64_t input_size(const struct clc_pool *pool, const struct clc_anchor *anchor)
{
    uint64_t size = UINT64_MAX;
    if (anchor->extent[0] || anchor->fresh)
        return anchor->fresh ? 0 : anchor->extent[0];
    for (size_t i = 0; i < 2; i++) {
        const struct clc_side *side = pool->sides[i];
        if (!anchor->memory[i])
            return 0;
        const struct clc_allocation *allocation = &anchor->memory[i]->allocation;
        size = MIN(size, allocation->size - anchor->place[i]);
        size_t count;
        for (const struct clc_anchor *other = anchors_of(pool, &count); count--; other++)
            if (other->memory[i] == anchor->memory[i] && other->place[i] > anchor->place[i])
                size = MIN(size, other->place[i] - anchor->place[i]);
        bool one_array = *allocation->symbol || allocation->kind == CLC_ALLOCATION_IMAGE;
        uint64_t written = side->written_from && !one_array
                               ? side->written_from(side, allocation->id, anchor->place[i])
                               : UINT64_MAX;
        size = MIN(size, written);
    }
    return size;
}

static void add_inputs(struct clc_pool *pool)
{
    size_t count;
    pool->side = 0;
    for (const struct clc_anchor *anchor = anchors_of(pool, &count); count--; anchor++) {
        uint64_t size = is_repeated(pool, anchor) ? 0 : input_size(pool, anchor);
        uint64_t place = anchor->place[0];
        if (!size)
            continue;
        pool->memory = anchor->memory[0];
        uint64_t all = pool->memory->allocation.size;
        /* A hash of a whole pool tells nothing of one array. */
        if (clc_content_stored(&pool->memory->before.content) && anchor->memory[1] &&
            clc_content_stored(&anchor->memory[1]->before.content))
            add_part(pool, *anchor, place, place + size, place + size);
        else
            add_part(pool, whole_allocation(pool), 0, all, all);
    }
}

clc_status clc_pool_divide(struct clc_pool *pool, const struct clc_side *const sides[2],
                           const struct clc_pointers *pointers, const struct clc_pool_part **parts,
                           size_t *count)
{
    pool->sides = sides;
    pool->pointers = pointers;
    pool->side = 0;
    clc_buffer_clear(&pool->parts);
    pool->has_all_anchors = sides[0]->before;
    if (pool->has_all_anchors)
        CLC_TRY(clc_anchors_find(sides, &pool->anchors));
    else
        clc_anchors_of_operands(sides, &pool->anchors);
    CLC_TRY(clc_buffer_status(&pool->anchors));
    for (const struct clc_anchor *anchor = anchors_of(pool, count); (*count)--; anchor++)
        if (anchor->operand[0] >= 0)
            clc_buffer_append(&pool->parts, &(struct clc_pool_part){.anchor = *anchor},
                              sizeof **parts);
    if (sides[0]->before)
        add_inputs(pool);
    for (pool->side = 0; !sides[0]->before && pool->side < (pointers ? 2 : 1); pool->side++) {
        const struct clc_launch_view *view = sides[pool->side]->view;
        for (size_t i = 0; i < view->memory_count; i++) {
            pool->memory = &view->memory[i];
            CLC_TRY(add_changes(pool));
        }
    }
    *parts = parts_of(pool, count);
    return clc_buffer_status(&pool->parts);
}

clc_status clc_pool_changes(struct clc_pool *pool, struct clc_reader *reader,
                            const struct clc_launch_view *view, const struct clc_pool_part **parts,
                            size_t *count)
{
    const struct clc_side side = {.reader = reader, .view = view};
    return clc_pool_divide(pool, (const struct clc_side *[]){&side, &side}, NULL, parts, count);
}
