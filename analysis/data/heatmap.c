#include "analysis/data/heatmap.h"

#include <math.h>
#include <stdlib.h>

struct cell {
    double value;
    bool set;
};

struct clc_heatmap {
    uint64_t count, row_length;
    uint64_t block_width, block_height; /* elements in one pixel */
    size_t width, height;
    struct cell cells[];
};

static uint64_t divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b != 0);
}

/* A square array keeps its shape. Otherwise a power of two lines up the usual strides. */
uint64_t clc_near_square(uint64_t count)
{
    uint64_t root = (uint64_t)llround(sqrt((double)count));
    if (root * root == count)
        return root;
    uint64_t length = 1;
    while (length < root)
        length *= 2;
    return length;
}

clc_status clc_heatmap_create(uint64_t count, uint64_t row_length, size_t max_side,
                              struct clc_heatmap **map)
{
    *map = NULL;
    if (count == 0 || max_side == 0)
        return clc_fail(CLC_INVALID, "there are no elements to draw");
    if (row_length == 0)
        row_length = clc_near_square(count);
    uint64_t rows = divide_up(count, row_length);
    struct clc_heatmap shape = {
        .count = count,
        .row_length = row_length,
        .block_width = divide_up(row_length, max_side),
        .block_height = divide_up(rows, max_side),
    };
    shape.width = divide_up(row_length, shape.block_width);
    shape.height = divide_up(rows, shape.block_height);
    *map = calloc(1, sizeof shape + shape.width * shape.height * sizeof(struct cell));
    if (!*map)
        return clc_no_memory();
    **map = shape;
    return clc_ok();
}

void clc_heatmap_free(struct clc_heatmap *map)
{
    free(map);
}

void clc_heatmap_set(struct clc_heatmap *map, uint64_t index, double value)
{
    if (index >= map->count)
        return;
    size_t x = index % map->row_length / map->block_width;
    size_t y = index / map->row_length / map->block_height;
    struct cell *cell = &map->cells[y * map->width + x];
    if (!cell->set || isnan(value) || fabs(value) > fabs(cell->value))
        *cell = (struct cell){value, true};
}

bool clc_heatmap_range(const struct clc_heatmap *map, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t i = 0; i < map->width * map->height; i++) {
        const struct cell *cell = &map->cells[i];
        if (cell->set && isfinite(cell->value)) {
            *low = fmin(*low, cell->value);
            *high = fmax(*high, cell->value);
        }
    }
    return *low <= *high;
}

static uint8_t blend(uint8_t from, uint8_t to, double share)
{
    return (uint8_t)lround(from + (to - from) * share);
}

static struct clc_color color_of(double value, double low, double high)
{
    /* Brightness rises all the way, so the scale also reads in grey and to the colour-blind. */
    static const struct clc_color stops[] = {
        {16, 20, 70, 255},   {40, 84, 150, 255},  {32, 148, 144, 255},
        {120, 200, 88, 255}, {252, 236, 60, 255},
    };
    if (isnan(value))
        return (struct clc_color){255, 0, 255, 255};
    if (isinf(value))
        return (struct clc_color){255, 0, 0, 255};
    /* Halved, so that the difference of two large doubles cannot overflow. */
    double span = high / 2 - low / 2;
    double share = span > 0 ? (value / 2 - low / 2) / span : (double)(value != 0);
    size_t last = CLC_COUNT(stops) - 1;
    double position = share * (double)last;
    size_t stop = position < (double)last ? (size_t)position : last - 1;
    struct clc_color from = stops[stop];
    struct clc_color to = stops[stop + 1];
    double rest = position - (double)stop;
    return (struct clc_color){blend(from.red, to.red, rest), blend(from.green, to.green, rest),
                              blend(from.blue, to.blue, rest), 255};
}

clc_status clc_heatmap_encode(const struct clc_heatmap *map, struct clc_buffer *png)
{
    struct clc_picture picture;
    CLC_TRY(clc_picture_create(map->width, map->height, &picture));
    double low;
    double high;
    clc_heatmap_range(map, &low, &high);
    for (size_t i = 0; i < map->width * map->height; i++) {
        if (map->cells[i].set)
            picture.pixels[i] = color_of(map->cells[i].value, low, high);
    }
    clc_status status = clc_picture_encode(&picture, png);
    clc_picture_free(&picture);
    return status;
}
