#include "analysis/compare/tally.h"

#include <string.h>
#include <sys/param.h>

/* Some lanes of one member, in each of some items: at most a block of scalars. */
struct slice {
    const struct clc_lanes *group;
    const struct clc_member *member;
    size_t item, items; /* within the run */
    uint32_t lane, lanes;
};

static size_t gathered_size(const struct clc_member *member)
{
    return member->bits ? sizeof(uint16_t) : member->size;
}

/* The constant sizes let the compiler use single moves. */
static void copy_strided(uint8_t *to, const uint8_t *from, size_t size, size_t stride, size_t count)
{
    for (size_t i = 0; i < count; i++, to += size, from += stride) {
        if (size == 4)
            memcpy(to, from, 4);
        else if (size == 8)
            memcpy(to, from, 8);
        else if (size == 12)
            memcpy(to, from, 12);
        else
            memcpy(to, from, size);
    }
}

static void gather(const struct slice *slice, size_t stride, const uint8_t *items, uint8_t *to)
{
    const struct clc_member *member = slice->member;
    size_t size = slice->lanes * gathered_size(member);
    const uint8_t *item = items + slice->item * stride;
    const uint8_t *from = item + member->offset + (size_t)slice->lane * member->size;
    if (member->bits) {
        for (size_t i = 0; i < slice->items; i++) {
            uint16_t channel = (uint16_t)clc_member_bits(member, item + i * stride, 0);
            memcpy(to + i * size, &channel, size);
        }
    } else if (size == stride) {
        memcpy(to, from, size * slice->items);
    } else {
        copy_strided(to, from, size, stride, slice->items);
    }
    memset(to + size * slice->items, 0, CLC_MEASURE_LANES * sizeof(uint64_t));
}

static int64_t index_of(const struct clc_tally *tally, const struct clc_items *run,
                        const struct slice *slice, size_t scalar)
{
    uint64_t item = run->item + slice->item + scalar / slice->lanes;
    uint64_t lane = slice->group->gap ? 0 : slice->lane + scalar % slice->lanes;
    return tally->first_index +
           (int64_t)(item * tally->type->scalars + slice->member->first + lane);
}

/* Whether the rules want every index from `first` to `last`. */
static bool wanted(const struct clc_policy *policy, int64_t first, int64_t last)
{
    for (size_t i = 0; i < policy->ignored_count; i++)
        if (first <= policy->ignored[i].last && last >= policy->ignored[i].first)
            return false;
    return first >= policy->range.first && last <= policy->range.last;
}

static void hide_unwanted(struct clc_tally *tally, const struct clc_items *run,
                          const struct slice *slice, const uint8_t *expected, uint8_t *actual)
{
    size_t count = slice->items * slice->lanes, size = gathered_size(slice->member);
    if (!tally->counts && wanted(tally->policy, index_of(tally, run, slice, 0),
                                 index_of(tally, run, slice, count - 1)))
        return;
    tally->tolerated = true;
    for (size_t i = 0; i < count; i++) {
        int64_t index = index_of(tally, run, slice, i);
        if (!wanted(tally->policy, index, index) ||
            (tally->counts && !tally->counts(tally->counts_context, index)))
            memcpy(actual + i * size, expected + i * size, size);
    }
}

static void hide_padding(struct clc_tally *tally, const struct clc_items *run,
                         const struct slice *slice, const uint8_t *expected, uint8_t *actual)
{
    size_t size = slice->member->size;
    for (size_t i = 0; i < slice->items * slice->lanes; i++, expected += size, actual += size) {
        size_t differing = 0;
        for (size_t byte = 0; byte < size; byte++)
            differing += expected[byte] != actual[byte];
        uint64_t at = (run->item + slice->item + i / slice->lanes) * tally->type->size +
                      slice->member->offset + (slice->lane + i % slice->lanes) * size;
        if (!differing ||
            (tally->is_data &&
             tally->is_data(tally->padding, at, (const uint8_t *[]){expected, actual}, size)))
            continue;
        tally->skipped += differing;
        memcpy(actual, expected, size);
    }
}

static void visit_block(const struct clc_tally *tally, const struct slice *slice,
                        const struct clc_block *block)
{
    struct clc_member packed = *slice->member;
    packed.offset = packed.shift = 0;
    packed.size = (uint8_t)gathered_size(&packed);
    for (uint32_t i = 0; i < block->count; i++) {
        uint64_t bits[CLC_ARRAY_COUNT] = {0};
        for (size_t array = 0; array < CLC_ARRAY_COUNT && block->arrays[array]; array++)
            bits[array] = clc_member_bits(&packed, block->arrays[array], i);
        if (!block->arrays[CLC_EXPECTED_FIRST] || bits[CLC_EXPECTED] != bits[CLC_EXPECTED_FIRST] ||
            bits[CLC_ACTUAL] != bits[CLC_ACTUAL_FIRST])
            tally->visit(slice->group, slice->lane + i % slice->lanes, bits[CLC_EXPECTED],
                         bits[CLC_ACTUAL], tally->context);
    }
}

/* Members are measured one after another, so a sample may belong before some that are there.
 * False: it is too late to be among the first. */
static bool add_sample(struct clc_tally *tally, const struct clc_items *run,
                       const struct slice *slice, size_t scalar)
{
    struct clc_difference *difference = tally->difference;
    int64_t index = index_of(tally, run, slice, scalar);
    size_t place = difference->sample_count;
    while (place > 0 && difference->samples[place - 1].index > index)
        place--;
    if (place == CLC_MAX_SAMPLES)
        return false;
    difference->sample_count += difference->sample_count < CLC_MAX_SAMPLES;
    memmove(&difference->samples[place + 1], &difference->samples[place],
            (difference->sample_count - 1 - place) * sizeof difference->samples[0]);

    const struct clc_member *member = slice->member;
    size_t start = (slice->item + scalar / slice->lanes) * tally->type->size;
    uint32_t lane = slice->lane + (uint32_t)(scalar % slice->lanes);
    difference->samples[place] = (struct clc_mismatch){
        .index = index,
        .offset = run->offset + start + member->offset + (uint64_t)lane * member->size,
        .member = *member,
        .expected = clc_member_bits(member, run->arrays[CLC_EXPECTED] + start, lane),
        .actual = clc_member_bits(member, run->arrays[CLC_ACTUAL] + start, lane),
    };
    return true;
}

static void add_slice(struct clc_tally *tally, const struct clc_items *run,
                      const struct slice *slice)
{
    _Alignas(32) uint8_t arrays[CLC_ARRAY_COUNT][(CLC_MEASURE_BLOCK + CLC_MEASURE_LANES) * 8];
    double errors[CLC_MEASURE_BLOCK];
    struct clc_block block = {slice->member, slice->items * slice->lanes, {NULL}};
    for (size_t i = 0; i < CLC_ARRAY_COUNT && run->arrays[i]; i++) {
        gather(slice, tally->type->size, run->arrays[i], arrays[i]);
        block.arrays[i] = arrays[i];
    }
    hide_unwanted(tally, run, slice, arrays[CLC_EXPECTED], arrays[CLC_ACTUAL]);
    if (slice->group->padding)
        hide_padding(tally, run, slice, arrays[CLC_EXPECTED], arrays[CLC_ACTUAL]);
    if (tally->visit) {
        visit_block(tally, slice, &block);
        return;
    }

    struct clc_difference *difference = tally->difference;
    uint64_t before = difference->count;
    bool detailed = tally->observer || difference->sample_count < CLC_MAX_SAMPLES ||
                    difference->samples[CLC_MAX_SAMPLES - 1].index > index_of(tally, run, slice, 0);
    tally->tolerated |=
        clc_measure_block(&block, &slice->group->tolerance, difference, detailed ? errors : NULL);
    difference->padding += slice->group->padding ? difference->count - before : 0;
    if (!detailed || difference->count == before)
        return;
    for (size_t i = 0; i < block.count; i++)
        if (errors[i] != CLC_AGREES && !add_sample(tally, run, slice, i))
            break;
    for (size_t i = 0; tally->observer && i < block.count; i++)
        if (errors[i] != CLC_AGREES)
            tally->observer(&(struct clc_observed){difference, tally->type,
                                                   run->item + slice->item + i / slice->lanes,
                                                   tally->items, index_of(tally, run, slice, i),
                                                   tally->first_index, errors[i]},
                            tally->context);
}

void clc_tally_add(struct clc_tally *tally, const struct clc_items *run)
{
    const struct clc_type *type = tally->type;
    uint32_t widest = 1;
    for (size_t i = 0; i < tally->group_count; i++)
        if (tally->groups[i].lanes > widest)
            widest = tally->groups[i].lanes;
    size_t step = widest < CLC_MEASURE_BLOCK ? CLC_MEASURE_BLOCK / widest : 1;

    for (size_t item = 0; item < run->count; item += step) {
        struct slice slice = {.item = item, .items = MIN(step, run->count - item)};
        size_t start = item * type->size;
        if (memcmp(run->arrays[CLC_EXPECTED] + start, run->arrays[CLC_ACTUAL] + start,
                   slice.items * type->size) == 0)
            continue;
        for (slice.group = tally->groups; slice.group < tally->groups + tally->group_count;
             slice.group++) {
            uint32_t end = slice.group->lane + slice.group->lanes;
            slice.member = &slice.group->member;
            tally->tolerated |= slice.group->ignore;
            for (slice.lane = slice.group->lane; !slice.group->ignore && slice.lane < end;
                 slice.lane += slice.lanes) {
                slice.lanes = (uint32_t)MIN(end - slice.lane, CLC_MEASURE_BLOCK);
                add_slice(tally, run, &slice);
            }
        }
    }
}
