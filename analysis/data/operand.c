#include "analysis/data/operand.h"

#include "base/text/words.h"

#include <CL/cl.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

bool clc_argument_has_memory(const struct clc_argument *argument)
{
    return argument->allocation &&
           (argument->kind == CLC_ARGUMENT_BUFFER || argument->kind == CLC_ARGUMENT_IMAGE ||
            argument->kind == CLC_ARGUMENT_POINTER);
}

static struct clc_span reach_among(const struct clc_argument *arguments, size_t count,
                                   const struct clc_argument *argument, bool from_start)
{
    bool pointer = argument->kind == CLC_ARGUMENT_POINTER;
    uint64_t start = pointer && from_start ? 0 : argument->offset;
    uint64_t end = argument->offset + argument->size;
    for (const struct clc_argument *other = arguments; pointer && other < arguments + count;
         other++) {
        if (other->kind != CLC_ARGUMENT_POINTER || other->allocation != argument->allocation)
            continue;
        if (other->offset < argument->offset)
            start = argument->offset;
        else if (other->offset > argument->offset && other->offset < end)
            end = other->offset;
    }
    return (struct clc_span){start, end - start};
}

struct clc_span clc_argument_reach(const struct clc_launch *launch,
                                   const struct clc_argument *argument)
{
    return reach_among(launch->arguments, launch->argument_count, argument, true);
}

static struct clc_shape image_shape(const struct clc_image *image)
{
    switch (image->type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return (struct clc_shape){{image->layers, image->width}, 2};
    case CL_MEM_OBJECT_IMAGE2D:
        return (struct clc_shape){{image->height, image->width}, 2};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return (struct clc_shape){{image->layers, image->height, image->width}, 3};
    case CL_MEM_OBJECT_IMAGE3D:
        return (struct clc_shape){{image->depth, image->height, image->width}, 3};
    default:
        return (struct clc_shape){{image->width}, 1};
    }
}

static struct clc_shape label_shape(const struct clc_label *label)
{
    const struct clc_label_type *type = clc_label_type(label->type);
    struct clc_shape shape = {.count = label->rank};
    uint64_t stride = type ? type->size : 0;
    /* The last place is kept for a vector's lanes. */
    if (label->rank >= CLC_MAX_DIMENSIONS)
        return (struct clc_shape){0};
    for (size_t i = label->rank; i--; stride *= shape.sizes[i]) {
        shape.sizes[i] = label->axes[i].size;
        if (shape.sizes[i] > 1 && (uint64_t)label->axes[i].stride != stride)
            return (struct clc_shape){0};
    }
    return stride == label->size ? shape : (struct clc_shape){0};
}

/* Outside a pool, a parameter's type holds for all of its buffer. */
static bool ends_type(const struct clc_launch_view *view, size_t index,
                      const struct clc_label *label)
{
    const struct clc_label_type *type = clc_label_type(label->type);
    const char *declared = clc_launch_parameter(view, index)->type;
    return clc_launch_uses_pools(&view->launch) || !type ||
           !clc_starts_with(declared, type->scalar);
}

static void apply_label(const struct clc_launch_view *view, size_t index,
                        const struct clc_label *label, struct clc_launch_operand *operand)
{
    const struct clc_argument *argument = operand->argument;
    if (!label || argument->image || label->allocation != argument->allocation ||
        argument->offset - label->offset >= label->size)
        return;
    operand->label = label;
    if (ends_type(view, index, label))
        operand->typed = (struct clc_span){label->offset, label->size};
    operand->shown.size = MIN(argument->size, label->offset + label->size - argument->offset);
    if (operand->shown.size == label->size)
        operand->shape = label_shape(label);
}

struct clc_launch_operand clc_operand(const struct clc_launch_view *view, size_t index)
{
    const struct clc_launch *launch = &view->launch;
    const struct clc_argument *argument = &launch->arguments[index];
    struct clc_launch_operand operand = {.argument = argument};
    bool inner = index >= launch->argument_count;
    if (inner)
        snprintf(operand.id, sizeof operand.id, "%s", clc_launch_parameter(view, index)->name);
    else
        snprintf(operand.id, sizeof operand.id, "%zu", index);
    if (!clc_argument_has_memory(argument))
        return operand;
    operand.memory = clc_launch_memory(view, argument->allocation);
    operand.shown = (struct clc_span){argument->offset, argument->size};
    operand.typed = inner || clc_launch_uses_pools(launch)
                        ? reach_among(launch->arguments, view->operand_count, argument, false)
                        : clc_argument_reach(launch, argument);
    if (argument->image)
        operand.shape = image_shape(argument->image);
    const struct clc_inner_pointer *pointer =
        inner ? &view->inner[index - launch->argument_count] : NULL;
    apply_label(
        view, index,
        clc_label_find(launch, inner ? pointer->argument : index, inner ? pointer->offset : 0),
        &operand);
    return operand;
}

struct clc_span clc_operand_whole(const struct clc_launch_operand *operand)
{
    const struct clc_label *label = operand->label;
    return label && operand->shown.offset == clc_label_origin(label)
               ? (struct clc_span){label->offset, label->size}
               : operand->shown;
}

int clc_operand_at(const struct clc_launch_view *view, uint64_t allocation, uint64_t offset)
{
    int found = -1;
    for (size_t i = 0; i < view->operand_count; i++) {
        if (view->launch.arguments[i].allocation != allocation)
            continue;
        struct clc_span typed = clc_operand(view, i).typed;
        if (offset - typed.offset >= typed.size)
            continue;
        if (!(clc_launch_parameter(view, i)->qualifiers & CL_KERNEL_ARG_TYPE_CONST))
            return (int)i;
        found = found < 0 ? (int)i : found;
    }
    return found;
}
