#include "analysis/data/figures.h"

#include <math.h>
#include <string.h>

struct tallying {
    const struct clc_type *type;
    struct clc_figures *figures;
    long double sums[CLC_MAX_MEMBERS];
};

/* A double cannot tell large integers apart. */
static bool less(const struct clc_member *member, uint64_t a, uint64_t b)
{
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    if (info->class == CLC_CLASS_FLOAT)
        return clc_member_number(member, a) < clc_member_number(member, b);
    return info->is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static void add_scalar(struct tallying *state, uint32_t index, uint64_t bits)
{
    const struct clc_member *member = &state->type->members[index];
    struct clc_figures *each = &state->figures[index];
    double number = clc_member_number(member, bits);
    if (!isfinite(number)) {
        ++*(isnan(number) ? &each->nan : &each->infinite);
        return;
    }
    if (!each->finite || less(member, bits, each->min))
        each->min = bits;
    if (!each->finite || less(member, each->max, bits))
        each->max = bits;
    each->finite++;
    state->sums[index] += number;
}

static clc_status tally_block(const uint8_t *items, uint64_t first, size_t count, void *context)
{
    (void)first;
    struct tallying *state = context;
    const struct clc_type *type = state->type;
    for (size_t i = 0; i < count; i++, items += type->size) {
        for (uint32_t m = 0; m < type->member_count; m++) {
            for (uint32_t lane = 0; lane < type->members[m].count; lane++)
                add_scalar(state, m, clc_member_bits(&type->members[m], items, lane));
        }
    }
    return clc_ok();
}

clc_status clc_array_figures(const struct clc_array *array,
                             struct clc_figures figures[CLC_MAX_MEMBERS])
{
    memset(figures, 0, CLC_MAX_MEMBERS * sizeof *figures);
    struct tallying state = {.type = array->type, .figures = figures};
    CLC_TRY(clc_array_visit(array, tally_block, &state));
    for (uint32_t m = 0; m < array->type->member_count; m++) {
        if (figures[m].finite)
            figures[m].mean = (double)(state.sums[m] / figures[m].finite);
    }
    return clc_ok();
}

struct comparing {
    const struct clc_array *other;
    struct clc_buffer block;
    uint64_t *changed;
};

static clc_status compare_block(const uint8_t *items, uint64_t first, size_t count, void *context)
{
    struct comparing *state = context;
    const struct clc_type *type = state->other->type;
    uint8_t *others = clc_buffer_room(&state->block, count * type->size);
    if (!others)
        return clc_no_memory();
    CLC_TRY(clc_array_read(state->other, first, count, others));
    if (memcmp(items, others, count * type->size) == 0)
        return clc_ok();
    for (size_t i = 0; i < count; i++, items += type->size, others += type->size) {
        for (uint32_t m = 0; m < type->member_count; m++) {
            const struct clc_member *member = &type->members[m];
            for (uint32_t lane = 0; lane < member->count; lane++)
                state->changed[m] +=
                    clc_member_bits(member, items, lane) != clc_member_bits(member, others, lane);
        }
    }
    return clc_ok();
}

clc_status clc_array_changes(const struct clc_array *before, const struct clc_array *after,
                             uint64_t changed[CLC_MAX_MEMBERS])
{
    memset(changed, 0, CLC_MAX_MEMBERS * sizeof *changed);
    if (clc_content_equal(before->content, after->content))
        return clc_ok();
    struct comparing state = {.other = after, .changed = changed};
    clc_status status = clc_array_visit(before, compare_block, &state);
    clc_buffer_free(&state.block);
    return status;
}
