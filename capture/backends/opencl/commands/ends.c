/* Reads from a command's arguments which bytes it names. */
#include "capture/backends/opencl/commands/commands.h"

#include "capture/memory/host_data.h"

struct end end_at(struct context *context, void *pointer)
{
    struct allocation *allocation =
        context->has_pointers ? pointers_take(context, as_slot(pointer)) : NULL;
    uint64_t offset = allocation ? as_slot(pointer) - allocation->record.address : 0;
    return (struct end){{allocation, pointer, .is_pointer = true, .offset = offset, .base = offset},
                        NULL};
}

struct end end_find(struct api_call *call, struct context *context, bool is_target)
{
    int8_t parameter =
        is_target ? call->function->enqueue->target : call->function->enqueue->source;
    if (parameter < 0)
        return (struct end){0};
    void *value = as_pointer(call->slots[parameter]);
    if (call->function->parameters[parameter].type->class != CLC_CLASS_HANDLE)
        return end_at(context, value);
    const struct memory *memory = object_find(value, OBJECT_MEMORY);
    if (!memory)
        return (struct end){0};
    size_t offset =
        call_number(call, "offset") + call_number(call, is_target ? "dst_offset" : "src_offset");
    return (struct end){{object_hold(memory->allocation), value, .is_image = memory->is_image,
                         .hidden = !host_may_read(memory->flags), .origin = {offset},
                         .offset = memory->offset + offset, .base = memory->offset + offset},
                        memory};
}

void end_measure(struct end *end, struct api_call *call, bool is_target, uint64_t bytes)
{
    struct view *view = &end->view;
    const size_t *box = call_pointer(call, "region");
    const size_t *origin =
        box ? as_pointer(call_number(call, "origin") | call_number(call, "buffer_origin") |
                         call_number(call, is_target ? "dst_origin" : "src_origin"))
            : NULL;
    view->shape = host_region_flat(NULL, bytes);
    memcpy(view->box, origin ? box : (size_t[]){bytes, 1, 1}, sizeof view->box);
    if (!origin || !end->memory)
        return;
    memcpy(view->origin, origin, sizeof view->origin);
    const struct clc_image *image = &end->memory->image;
    size_t pixel = view->is_image ? image->pixel_size : 1;
    size_t row = call_number(call, "buffer_row_pitch") |
                 call_number(call, is_target ? "dst_row_pitch" : "src_row_pitch");
    size_t slice = call_number(call, "buffer_slice_pitch") |
                   call_number(call, is_target ? "dst_slice_pitch" : "src_slice_pitch");
    view->shape = host_region_of_box(NULL, (size_t[]){box[0] * pixel, box[1], box[2]},
                                     view->is_image ? image->row_pitch : row,
                                     view->is_image ? image->slice_pitch : slice);
    view->offset +=
        origin[0] * pixel + origin[1] * view->shape.row_pitch + origin[2] * view->shape.slice_pitch;
}

struct host_region end_host_side(const struct end *end, struct api_call *call, void *start)
{
    const size_t *box = call_pointer(call, "region"), *origin = call_pointer(call, "host_origin");
    if (!box)
        return host_region_flat(start, call_number(call, "size"));
    if (origin) {
        struct host_region region = host_region_of_box(
            start, box, call_number(call, "host_row_pitch"), call_number(call, "host_slice_pitch"));
        region.start = (char *)start + origin[0] + origin[1] * region.row_pitch +
                       origin[2] * region.slice_pitch;
        return region;
    }
    if (!end->view.is_image)
        return host_region_flat(NULL, 0);
    const size_t *row = call_pointer(call, "image_row_pitch");
    const size_t *slice = call_pointer(call, "image_slice_pitch");
    return host_region_of_image(
        start, &end->memory->image, box,
        row ? *row : call_number(call, "row_pitch") + call_number(call, "input_row_pitch"),
        slice ? *slice : call_number(call, "slice_pitch") + call_number(call, "input_slice_pitch"));
}
