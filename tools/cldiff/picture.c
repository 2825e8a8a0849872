/* Agreeing elements are clear, and the colour of the others shows the size of their error. */
#include "analysis/data/heatmap.h"
#include "tools/cldiff/report.h"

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

static void plot(const struct clc_observed *element, void *context)
{
    struct drawing *drawing = context;
    if (!drawing->map && !clc_failed(drawing->status))
        drawing->status = clc_heatmap_create(element->items, row_length(drawing, element->items),
                                             drawing->max_side, &drawing->map);
    if (drawing->map)
        clc_heatmap_set(drawing->map, element->item, element->absolute_error);
}

clc_status draw_difference(const struct finding *finding, const struct clc_difference *difference,
                           size_t max_side, struct clc_buffer *png)
{
    if (!can_observe(finding, difference))
        return clc_ok();
    const struct clc_side *sides = finding->pair ? finding->pair->writer : finding->sides;
    struct drawing drawing = {
        difference, &sides[EXPECTED].view->launch, finding->pair, max_side, NULL, clc_ok()};
    clc_status status = observe_difference(finding, difference, false, plot, &drawing);
    if (!clc_failed(status))
        status = drawing.map ? clc_heatmap_encode(drawing.map, png) : drawing.status;
    clc_heatmap_free(drawing.map);
    return status;
}
