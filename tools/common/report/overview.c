#include "tools/common/report/overview.h"

#include "analysis/data/heatmap.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define MOST_ITEM_BYTES (1 << 20)

struct clc_overview *clc_overview_create(const struct clc_array *array, const float *errors)
{
    const struct clc_shape *shape = &array->shape;
    uint64_t width =
        shape->count > 1 ? shape->sizes[shape->count - 1] : clc_near_square(array->count);
    uint64_t rows = howmany(array->count, width), block_width = 1, block_height = 1;
    uint64_t most = MIN(CLC_OVERVIEW_CELLS, MOST_ITEM_BYTES / array->type->size);
    while (howmany(width, block_width) * howmany(rows, block_height) > most)
        *(width / block_width > rows / block_height ? &block_width : &block_height) *= 2;
    uint64_t columns = howmany(width, block_width), cells = columns * howmany(rows, block_height);
    struct clc_overview *overview = calloc(1, sizeof *overview + cells * array->type->size);
    if (!overview)
        return NULL;
    overview->type = array->type;
    overview->errors = errors;
    overview->width = width;
    overview->block_width = block_width;
    overview->block_height = block_height;
    overview->columns = columns;
    overview->cells = cells;
    overview->low = INFINITY;
    overview->high = -INFINITY;
    for (size_t i = 0; i < cells; i++)
        overview->picks[i] = overview->worst_errors[i] = -1;
    return overview;
}

/* A NaN is larger than any number. */
static bool is_larger(double a, double b)
{
    return !isnan(b) && !(a <= b);
}

/* Adds an item to the figures, and returns its largest magnitude. */
static double measure(struct clc_overview *overview, const uint8_t *item)
{
    const struct clc_type *type = overview->type;
    double largest = 0;
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        for (uint32_t lane = 0; lane < member->count; lane++) {
            double value = clc_member_number(member, clc_member_bits(member, item, lane));
            if (isfinite(value)) {
                overview->low = MIN(overview->low, value);
                overview->high = MAX(overview->high, value);
            } else {
                ++*(isnan(value) ? &overview->nan : &overview->infinite);
            }
            largest = is_larger(fabs(value), largest) ? fabs(value) : largest;
        }
    }
    return largest;
}

static float worst_error(const struct clc_overview *overview, uint64_t item)
{
    float worst = 0;
    for (uint32_t i = 0; overview->errors && i < overview->type->scalars; i++) {
        float error = overview->errors[item * overview->type->scalars + i];
        worst = is_larger(error, worst) ? error : worst;
    }
    return worst;
}

void clc_overview_add(struct clc_overview *overview, const uint8_t *items, uint64_t first,
                      size_t count)
{
    size_t size = overview->type->size;
    for (uint64_t item = first; item < first + count; item++, items += size) {
        size_t cell = item / overview->width / overview->block_height * overview->columns +
                      item % overview->width / overview->block_width;
        double magnitude = measure(overview, items);
        float error = worst_error(overview, item);
        /* Where there are errors, they alone decide, so that both runs keep the same item. */
        if (is_larger(error, overview->worst_errors[cell]) ||
            (overview->worst_errors[cell] == 0 &&
             is_larger(magnitude, overview->magnitudes[cell]))) {
            overview->picks[cell] = (double)item;
            overview->magnitudes[cell] = magnitude;
            overview->worst_errors[cell] = error;
            memcpy(overview->items + cell * size, items, size);
        }
    }
}
