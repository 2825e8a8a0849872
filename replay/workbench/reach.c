/* Which bytes of an allocation a launch can touch, going by its arguments. */
#include "replay/workbench/resources.h"

#include "analysis/data/operand.h"

/* As records have them. */
enum {
    MEMORY_READ_ONLY = 4,
    TYPE_CONST = 1,
    ADDRESS_CONSTANT = 0x119d,
    ACCESS_READ_ONLY = 0x11a0,
};

bool clc_argument_read_only(const struct clc_launch_view *view, size_t index)
{
    const struct clc_kernel_parameter *parameter = clc_launch_parameter(view, index);
    return view->launch.arguments[index].flags & MEMORY_READ_ONLY ||
           parameter->qualifiers & TYPE_CONST || parameter->address_space == ADDRESS_CONSTANT ||
           parameter->access == ACCESS_READ_ONLY;
}

struct clc_stretch clc_stretch_at(const struct clc_launch_view *view,
                                  const struct clc_allocation *allocation, uint64_t offset)
{
    const struct clc_launch *launch = &view->launch;
    struct clc_stretch stretch = {.end = allocation->size, .argument = -1};
    for (size_t i = 0; i < launch->indirect_count; i++) {
        if (launch->indirect[i] == allocation->id)
            stretch.reachable = stretch.writable = true;
    }
    uint64_t nearest = UINT64_MAX;
    for (size_t i = 0; i < view->operand_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        if (argument->allocation != allocation->id)
            continue;
        /* A kernel may step back from an interior pointer. */
        uint64_t start = argument->kind == CLC_ARGUMENT_POINTER ? 0 : argument->offset;
        uint64_t end = argument->offset + argument->size;
        uint64_t edge = offset < start ? start : end;
        if (offset < edge && edge < stretch.end)
            stretch.end = edge;
        uint64_t distance = offset < start ? start - offset : offset < end ? 0 : offset - end + 1;
        /* Of several pointers into a pool, the last one before it. */
        if (distance < nearest ||
            (clc_launch_uses_pools(launch) && !distance && argument->offset <= offset &&
             (launch->arguments[stretch.argument].offset > offset ||
              launch->arguments[stretch.argument].offset < argument->offset))) {
            nearest = distance;
            stretch.argument = (int)i;
        }
        stretch.reachable |= distance == 0;
        stretch.writable |= distance == 0 && !clc_argument_read_only(view, i);
    }
    return stretch;
}
