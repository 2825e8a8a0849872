/* Agreeing elements are clear, and the colour of the others shows the size of their error. */
#include "analysis/data/heatmap.h"
#include "tools/cldiff/report.h"

#include <string.h>

struct drawing {
    const struct clc_difference *difference;
    const struct clc_launch *launch;
    const struct clc_piece_pair *pair; /* of a read-back */
    size_t max_side;
    struct clc_heatmap *map;
    clc_status status;
};

/* An image's rows are known. A buffer's are a guess, from the launch's global size. */
static uint64_t row_length(const struct drawing *drawing, uint64_t items)
{
    const struct clc_launch *launch = drawing->launch;
    int argument = drawing->pair ? drawing->pair->argument : drawing->difference->argument;
    const struct clc_image *image = argument >= 0 ? launch->arguments[argument].image : NULL;
    if (image && items > image->width)
        return image->width;
    uint64_t width = launch->global[0];
    return launch->dimensions > 1 && width > 1 && items > width && items % width == 0 ? width : 0;
}

static void plot(const struct clc_difference *difference, uint64_t item, uint64_t items,
                 double error, void *context)
{
    struct drawing *drawing = context;
    if (!drawing->pair &&
        (difference->argument != drawing->difference->argument ||
         (difference->argument < 0 && strcmp(difference->name, drawing->difference->name) != 0)))
        return;
    if (!drawing->map && !clc_failed(drawing->status))
        drawing->status =
            clc_heatmap_create(items, row_length(drawing, items), drawing->max_side, &drawing->map);
    if (drawing->map)
        clc_heatmap_set(drawing->map, item, error);
}

clc_status draw_difference(const struct finding *finding, const struct clc_difference *difference,
                           size_t max_side, struct clc_buffer *png)
{
    const struct clc_piece_pair *pair = finding->pair;
    if ((!finding->sides && !pair) || difference->count == 0)
        return clc_ok();
    const struct clc_side *sides = pair ? pair->writer : finding->sides;
    struct drawing drawing = {difference, &sides[EXPECTED].view->launch, pair, max_side, NULL,
                              clc_ok()};
    struct clc_differences again = {0};
    clc_comparer_observe(finding->comparer, plot, &drawing);
    clc_status status =
        pair ? clc_compare_pieces(finding->comparer, pair, &again)
             : clc_compare_launch(finding->comparer, &sides[EXPECTED], &sides[ACTUAL], &again);
    clc_comparer_observe(finding->comparer, NULL, NULL);
    if (!clc_failed(status))
        status = drawing.map ? clc_heatmap_encode(drawing.map, png) : drawing.status;
    clc_heatmap_free(drawing.map);
    clc_differences_free(&again);
    return status;
}
