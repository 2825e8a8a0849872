/* A difference as three arrays of one shape, for the page's viewer: the errors, and both runs. */
#include "tools/cldiff/report.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

struct layers {
    const struct finding *finding;
    const struct clc_difference *difference;
    bool input;
    struct clc_type type;
    struct clc_page_array runs[2]; /* one with no items cannot be shown */
    struct clc_array frame;        /* has their shape */
    int64_t first_index, first_differing;
    float *errors;                 /* for each scalar; 0 where it agrees */
    const struct clc_buffer *junk; /* in both runs of a read-back */
    bool begun;
};

static void open_operand(struct layers *layers, enum side side)
{
    const struct clc_side *own = &layers->finding->sides[side];
    const struct clc_launch_view *expected = layers->finding->sides[EXPECTED].view;
    struct clc_page_array *run = &layers->runs[side];
    size_t argument = (size_t)layers->difference->argument;
    run->view = own->view;
    run->after = !layers->input;
    if (argument >= expected->operand_count ||
        clc_failed(
            clc_launch_find_argument(own->view, clc_operand(expected, argument).id, &run->index)) ||
        clc_failed(clc_array_open(own->reader, own->view, run->index, run->after, &layers->type,
                                  &run->array)))
        run->array.count = 0;
}

static void open_piece(struct layers *layers, enum side side)
{
    const struct clc_piece_pair *pair = layers->finding->pair;
    const struct clc_data *data = &pair->data[side];
    uint64_t count = pair->size / layers->type.size;
    layers->runs[side].junk = &layers->junk[side];
    layers->runs[side].array = (struct clc_array){
        data->reader,
        &data->content,
        pair->offset,
        pair->size,
        .type = &layers->type,
        .shape = {{count}, 1},
        .count = count,
        .gathered = data->bytes ? (const uint8_t *)data->bytes + pair->offset : NULL};
}

/* Makes it `count` items from number `first`, which may lie before where the argument points. */
static void move_array(struct clc_array *array, int64_t first, uint64_t count)
{
    if (!array->count || (first == 0 && count == array->count))
        return;
    array->offset += (uint64_t)first * array->type->size;
    array->size = count * array->type->size;
    array->shape = (struct clc_shape){{count}, 1};
    bool inside = !array->image && !array->gathered && array->offset <= array->content->size &&
                  array->size <= array->content->size - array->offset;
    array->count = inside ? count : 0;
}

/* They hold the whole argument if all that was compared lies in it, and else just that. */
static void begin(struct layers *layers, const struct clc_observed *element)
{
    const struct clc_piece_pair *pair = layers->finding->pair;
    const struct clc_launch_view *view = (pair ? pair->writer : layers->finding->sides)->view;
    const struct clc_array *expected = &layers->runs[EXPECTED].array;
    layers->begun = true;
    layers->type = *element->type;
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        (pair ? open_piece : open_operand)(layers, side);
    int64_t first = element->first_index / layers->type.scalars;
    uint64_t count = element->items;
    bool labelled = !pair && expected->count && clc_operand(view, layers->runs->index).label;
    if (!pair && first >= 0 && (uint64_t)first + count <= expected->count) {
        count = labelled || !clc_launch_uses_pools(&view->launch) ? expected->count
                                                                  : (uint64_t)first + count;
        first = 0;
    }
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        move_array(&layers->runs[side].array, pair ? 0 : first, count);
    layers->frame = expected->count ? *expected : (struct clc_array){.shape = {{count}, 1}};
    layers->frame.count = count;
    if (!labelled && first == 0)
        clc_page_guess_shape(&layers->frame, &view->launch);
    layers->first_index = first * layers->type.scalars;
    layers->first_differing = element->index;
    layers->errors = calloc(count * layers->type.scalars, sizeof *layers->errors);
}

static void note_error(const struct clc_observed *element, void *context)
{
    struct layers *layers = context;
    if (!layers->begun)
        begin(layers, element);
    uint64_t at = (uint64_t)(element->index - layers->first_index);
    double error = element->absolute_error;
    if (!layers->errors || at >= layers->frame.count * layers->type.scalars)
        return;
    layers->errors[at] = (float)(isfinite(error) ? fmin(fmax(error, FLT_MIN), FLT_MAX) : error);
    layers->first_differing = MIN(layers->first_differing, element->index);
}

/* The comparer pairs memory in ways of its own, so an array must show that it is the one. */
static bool holds_sample(const struct layers *layers, enum side side)
{
    const struct clc_array *array = &layers->runs[side].array;
    const struct clc_mismatch *sample = layers->difference->samples;
    uint64_t at = (uint64_t)(layers->first_differing - layers->first_index);
    uint64_t lane = at % layers->type.scalars - sample->member.first;
    uint8_t item[CLC_MAX_ITEM_SIZE];
    return array->count && lane < sample->member.count &&
           !(side == ACTUAL && layers->difference->unordered) &&
           !clc_failed(clc_array_read(array, at / layers->type.scalars, 1, item)) &&
           clc_member_bits(&sample->member, item, (uint32_t)lane) ==
               (side == EXPECTED ? sample->expected : sample->actual);
}

/* The same members as the type's, as floats. */
static void type_of_errors(const struct clc_type *type, struct clc_type *errors)
{
    *errors = *type;
    errors->size = type->scalars * (uint32_t)sizeof(float);
    for (struct clc_member *member = errors->members;
         member < errors->members + errors->member_count; member++) {
        member->scalar = CLC_SCALAR_FLOAT;
        member->size = sizeof(float);
        member->offset = member->first * (uint32_t)sizeof(float);
        member->shift = member->bits = 0;
    }
}

/* An error would tell what the junk was. */
static void junk_of_errors(const struct layers *layers, size_t item_size, struct clc_buffer *out)
{
    const struct clc_piece_pair *pair = layers->finding->pair;
    for (enum side side = EXPECTED; pair && side <= ACTUAL; side++) {
        struct clc_buffer own = {0};
        for (size_t i = 0; i < clc_span_count(&layers->junk[side]); i++) {
            struct clc_span span = clc_spans(&layers->junk[side])[i];
            uint64_t from = (MAX(span.offset, pair->offset) - pair->offset) / layers->type.size;
            uint64_t end = howmany(MAX(span.offset + span.size, pair->offset) - pair->offset,
                                   layers->type.size);
            clc_spans_add(&own, from * item_size, (end - from) * item_size);
        }
        clc_spans_join(out, &own);
        out->failed |= own.failed;
        clc_buffer_free(&own);
    }
}

static void write_arrays(struct clc_page *page, struct layers *layers, bool important)
{
    static const char *const keys[] = {"expected", "actual"};
    struct clc_type type;
    type_of_errors(&layers->type, &type);
    struct clc_buffer junk = {0};
    junk_of_errors(layers, type.size, &junk);
    const struct clc_page_array errors = {{.size = layers->frame.count * type.size,
                                           .type = &type,
                                           .shape = layers->frame.shape,
                                           .count = layers->frame.count,
                                           .gathered = (const uint8_t *)layers->errors},
                                          .important = important,
                                          .errors = layers->errors,
                                          .junk = &junk};
    clc_json_signed(&page->json, "errors",
                    junk.failed ? CLC_PAGE_NO_ROOM : clc_page_array(page, &errors));
    clc_buffer_free(&junk);
    clc_json_signed(&page->json, "first_index",
                    layers->difference->samples->index -
                        (layers->first_differing - layers->first_index));
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        struct clc_page_array *run = &layers->runs[side];
        run->array.shape = layers->frame.shape;
        run->important = important;
        run->errors = layers->errors;
        if (holds_sample(layers, side))
            clc_json_signed(&page->json, keys[side], clc_page_array(page, run));
    }
}

clc_status write_layers(struct clc_page *page, struct clc_junk_finder finders[2],
                        const struct clc_buffer junk[2], const struct finding *finding,
                        const struct clc_difference *difference, bool input)
{
    bool important = finding->subject != OF_LAUNCH || finding->cause != CAUSE_INHERITED;
    if (!can_observe(finding, difference))
        return clc_ok();
    if (!clc_page_can_draw(page, difference->elements * sizeof(float), important)) {
        clc_json_signed(&page->json, "errors", CLC_PAGE_NO_ROOM);
        return clc_ok();
    }
    struct layers layers = {finding, difference, input, .junk = junk,
                            .runs = {{.finder = &finders[EXPECTED]}, {.finder = &finders[ACTUAL]}}};
    clc_status status = observe_difference(finding, difference, input, note_error, &layers);
    if (!clc_failed(status) && layers.errors)
        write_arrays(page, &layers, important);
    free(layers.errors);
    return status;
}
