/* Pairs the items of two lists whose order means nothing. The pairs are then tallied like any
 * others, so a poor pairing can only show a difference, never hide one.
 *
 * Both lists are sorted, by the groups that must be equal and then by those with a tolerance. That
 * pairs most items. But two that are close may sort either way round, so each item that is left
 * looks among its neighbours for a partner, and may take one from an item that has another. */
#include "analysis/compare/comparer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LIST_SIZE ((uint64_t)1 << 30)
#define NONE UINT32_MAX

struct pairing {
    const struct clc_tally *tally;
    const uint8_t *items[2];
    uint32_t count;
    const struct clc_lanes *key; /* the first group with a tolerance, or NULL */
    uint32_t *sorted[2];         /* item numbers; the rest go by place in these */
    uint32_t *partners[2];
    uint32_t *came_from, *seen, *queue; /* of a search: by actual, by actual, and expected items */
    int64_t effort;                     /* how many more pairs may be tried */
};

struct sorting {
    const struct pairing *pairing;
    const uint8_t *items;
};

static bool is_loose(const struct clc_lanes *group)
{
    enum clc_scalar_class class = clc_scalar_info(group->member.scalar)->class;
    return group->tolerance.numeric && class != CLC_CLASS_OPAQUE &&
           (class != CLC_CLASS_INTEGER || group->tolerance.integers);
}

static bool counts(const struct clc_lanes *group, bool loose)
{
    return !group->ignore && !group->padding && is_loose(group) == loose;
}

static int order_of(const struct clc_tally *tally, const uint8_t *a, const uint8_t *b, bool loose)
{
    for (const struct clc_lanes *group = tally->groups; group < tally->groups + tally->group_count;
         group++) {
        for (uint32_t lane = group->lane; counts(group, loose) && lane < group->lane + group->lanes;
             lane++) {
            uint64_t left = clc_member_bits(&group->member, a, lane);
            uint64_t right = clc_member_bits(&group->member, b, lane);
            if (left == right)
                continue;
            double x = clc_member_number(&group->member, left);
            double y = clc_member_number(&group->member, right);
            int order = isnan(x) || isnan(y) ? !!isnan(x) - !!isnan(y) : (x > y) - (x < y);
            if (order || !loose)
                return order ? order : left < right ? -1 : 1;
        }
    }
    return 0;
}

static int order_of_items(const struct clc_tally *tally, const uint8_t *a, const uint8_t *b)
{
    int order = order_of(tally, a, b, false);
    return order ? order : order_of(tally, a, b, true);
}

static int by_content(const void *left, const void *right, void *context)
{
    const struct sorting *sorting = context;
    const struct clc_tally *tally = sorting->pairing->tally;
    size_t a = *(const uint32_t *)left, b = *(const uint32_t *)right, size = tally->type->size;
    int order = order_of_items(tally, sorting->items + a * size, sorting->items + b * size);
    return order ? order : (a > b) - (a < b);
}

static const uint8_t *item_at(const struct pairing *pairing, size_t side, uint32_t place)
{
    return pairing->items[side] + (size_t)pairing->sorted[side][place] * pairing->tally->type->size;
}

static bool lane_agrees(const struct clc_lanes *group, uint32_t lane, const uint8_t *expected,
                        const uint8_t *actual)
{
    uint64_t values[2][1 + CLC_MEASURE_LANES] = {{clc_member_bits(&group->member, expected, lane)},
                                                 {clc_member_bits(&group->member, actual, lane)}};
    if (values[0][0] == values[1][0])
        return true;
    for (size_t side = 0; side < 2; side++)
        values[side][0] &= UINT64_MAX >> (64 - 8 * group->member.size);
    struct clc_block block = {&group->member, 1, {(uint8_t *)values[0], (uint8_t *)values[1]}};
    struct clc_difference difference = {0};
    clc_measure_block(&block, &group->tolerance, &difference, NULL);
    return difference.count == 0;
}

/* Sorted items that are near a given one lie side by side. Only those can agree with it. */
static bool is_near(const struct pairing *pairing, const uint8_t *expected, const uint8_t *actual)
{
    return order_of(pairing->tally, expected, actual, false) == 0 &&
           (!pairing->key || lane_agrees(pairing->key, pairing->key->lane, expected, actual));
}

static bool rest_agrees(const struct clc_tally *tally, const uint8_t *expected,
                        const uint8_t *actual)
{
    for (const struct clc_lanes *group = tally->groups; group < tally->groups + tally->group_count;
         group++)
        for (uint32_t lane = group->lane; counts(group, true) && lane < group->lane + group->lanes;
             lane++)
            if (!lane_agrees(group, lane, expected, actual))
                return false;
    return true;
}

static void pair(struct pairing *pairing, uint32_t expected, uint32_t actual)
{
    pairing->partners[CLC_EXPECTED][expected] = actual;
    pairing->partners[CLC_ACTUAL][actual] = expected;
}

/* Walks both lists in step, and pairs what agrees. */
static void merge(struct pairing *pairing)
{
    for (uint32_t e = 0, a = 0; e < pairing->count && a < pairing->count;) {
        const uint8_t *expected = item_at(pairing, CLC_EXPECTED, e);
        const uint8_t *actual = item_at(pairing, CLC_ACTUAL, a);
        if (!is_near(pairing, expected, actual))
            *(order_of_items(pairing->tally, expected, actual) < 0 ? &e : &a) += 1;
        else if (rest_agrees(pairing->tally, expected, actual))
            pair(pairing, e++, a++);
        else
            e++, a++;
    }
}

static uint32_t place_among_actual(const struct pairing *pairing, const uint8_t *expected)
{
    uint32_t low = 0, high = pairing->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (order_of_items(pairing->tally, item_at(pairing, CLC_ACTUAL, middle), expected) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Goes through the actual items that agree with one, nearest first. Returns a free one, or NONE
 * after it has queued the partners of the others. */
static uint32_t look_around(struct pairing *pairing, uint32_t from, uint32_t search,
                            uint32_t *queued)
{
    const uint8_t *expected = item_at(pairing, CLC_EXPECTED, from);
    uint32_t middle = place_among_actual(pairing, expected), next[] = {middle, middle - 1};
    for (size_t way = 0; next[0] < pairing->count || next[1] < pairing->count; way ^= 1) {
        uint32_t place = next[way];
        if (place >= pairing->count)
            continue;
        const uint8_t *actual = item_at(pairing, CLC_ACTUAL, place);
        next[way] = way ? place - 1 : place + 1;
        if (--pairing->effort < 0 || !is_near(pairing, expected, actual)) {
            next[way] = NONE;
        } else if (pairing->seen[place] != search &&
                   rest_agrees(pairing->tally, expected, actual)) {
            pairing->seen[place] = search;
            pairing->came_from[place] = from;
            if (pairing->partners[CLC_ACTUAL][place] == NONE)
                return place;
            pairing->queue[(*queued)++] = pairing->partners[CLC_ACTUAL][place];
        }
    }
    return NONE;
}

static void find_partner(struct pairing *pairing, uint32_t lonely)
{
    uint32_t queued = 1, actual = NONE;
    pairing->queue[0] = lonely;
    for (uint32_t i = 0; i < queued && actual == NONE; i++)
        actual = look_around(pairing, pairing->queue[i], lonely, &queued);
    while (actual != NONE) {
        uint32_t expected = pairing->came_from[actual];
        uint32_t given_up = pairing->partners[CLC_EXPECTED][expected];
        pair(pairing, expected, actual);
        actual = given_up;
    }
}

static void pair_all(struct pairing *pairing)
{
    const struct clc_tally *tally = pairing->tally;
    for (size_t i = tally->group_count; i--;)
        if (counts(&tally->groups[i], true))
            pairing->key = &tally->groups[i];
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < pairing->count; i++)
            pairing->sorted[side][i] = i;
        qsort_r(pairing->sorted[side], pairing->count, sizeof(uint32_t), by_content,
                &(struct sorting){pairing, pairing->items[side]});
    }
    merge(pairing);
    for (uint32_t e = 0; pairing->key && pairing->effort > 0 && e < pairing->count; e++)
        if (pairing->partners[CLC_EXPECTED][e] == NONE)
            find_partner(pairing, e);
    for (uint32_t e = 0, a = 0; e < pairing->count; e++) {
        if (pairing->partners[CLC_EXPECTED][e] != NONE)
            continue;
        while (pairing->partners[CLC_ACTUAL][a] != NONE)
            a++;
        pair(pairing, e, a);
    }
}

/* Moves each of the actual items to the place of its partner. */
static clc_status reorder(const struct clc_tally *tally, const uint8_t *expected, uint8_t *actual,
                          uint32_t count)
{
    size_t size = tally->type->size;
    struct pairing pairing = {
        .tally = tally, .count = count, .effort = (1 << 25) + 256 * (int64_t)count};
    uint32_t **arrays[] = {&pairing.sorted[0],   &pairing.sorted[1], &pairing.partners[0],
                           &pairing.partners[1], &pairing.came_from, &pairing.seen,
                           &pairing.queue};
    size_t numbers_size = CLC_COUNT(arrays) * (count + (size_t)1) * sizeof(uint32_t);
    uint32_t *numbers = malloc(numbers_size + count * size);
    if (!numbers)
        return clc_no_memory();
    memset(numbers, 0xff, numbers_size);
    for (size_t i = 0; i < CLC_COUNT(arrays); i++)
        *arrays[i] = numbers + i * (count + (size_t)1);
    pairing.items[CLC_EXPECTED] = expected;
    pairing.items[CLC_ACTUAL] = memcpy((uint8_t *)numbers + numbers_size, actual, count * size);
    pair_all(&pairing);
    for (uint32_t e = 0; e < count; e++)
        memcpy(actual + pairing.sorted[CLC_EXPECTED][e] * size,
               item_at(&pairing, CLC_ACTUAL, pairing.partners[CLC_EXPECTED][e]), size);
    free(numbers);
    return clc_ok();
}

clc_status clc_compare_unordered(struct clc_region_buffers *buffers,
                                 const struct clc_region *region, struct clc_tally *tally)
{
    const struct clc_range *range = &tally->policy->range;
    size_t size = tally->type->size;
    int64_t scalars = tally->type->scalars;
    if (tally->items * size > MAX_LIST_SIZE)
        return clc_fail(CLC_UNSUPPORTED,
                        "a list that is compared in any order may have up to 1 GiB");
    struct clc_buffer lists[2] = {{0}};
    clc_status status;
    CLC_TRY_CLEANUP(clc_region_compare(buffers, region, tally, lists));
    for (size_t side = 0; side < 2; side++)
        CLC_TRY_CLEANUP(clc_buffer_status(&lists[side]));
    /* Only items that lie wholly in the range may change places. */
    size_t count = lists[CLC_EXPECTED].size / size, first = 0, end = count;
    while (first < end && tally->first_index + (int64_t)first * scalars < range->first)
        first++;
    while (first < end && tally->first_index + (int64_t)end * scalars - 1 > range->last)
        end--;
    if (first < end)
        CLC_TRY_CLEANUP(reorder(tally, lists[CLC_EXPECTED].data + first * size,
                                lists[CLC_ACTUAL].data + first * size, (uint32_t)(end - first)));
    uint64_t offset =
        region->sides[CLC_EXPECTED].offset - clc_region_head(region, tally->type->size);
    clc_tally_add(tally, &(struct clc_items){0, offset, count, {lists[0].data, lists[1].data}});
cleanup:
    for (size_t side = 0; side < 2; side++)
        clc_buffer_free(&lists[side]);
    return status;
}
