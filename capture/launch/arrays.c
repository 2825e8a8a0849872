#include "capture/launch/arrays.h"

#include "capture/launch/declared.h"
#include "capture/memory/allocation.h"

#include <sys/param.h>

/* A capture has OpenCL's numbers for these. */
enum {
    CHANNEL_HALF = 0x10DD,
    CHANNEL_FLOAT = 0x10DE
};

static bool find_memory(const struct launch *launch, uint64_t allocation, struct array *array)
{
    for (array->memory = 0; array->memory < launch->reach_count; array->memory++)
        if (launch->reach[array->memory]->record.id == allocation)
            return true;
    return false;
}

static bool take_label(const struct launch *launch, const struct clc_label *label,
                       struct array *array)
{
    *array = (struct array){label->argument, label->position, .span = {label->offset, label->size},
                            .type = clc_label_type(label->type), .fresh = label->fresh};
    return !label->incidental && find_memory(launch, label->allocation, array);
}

static bool take_argument(const struct launch *launch, size_t index, struct array *array)
{
    const struct clc_launch *record = &launch->record;
    const struct clc_argument *argument = &record->arguments[index];
    *array =
        (struct array){(uint32_t)index, .span = {argument->offset, argument->size},
                       .type = argument->allocation ? declared_type(record->kernel, index) : NULL};
    if (argument->image) {
        uint32_t channel = argument->image->channel_type;
        array->type = clc_label_type(channel == CHANNEL_FLOAT  ? "float32"
                                     : channel == CHANNEL_HALF ? "float16"
                                                               : "uint8");
    }
    if (!find_memory(launch, argument->allocation, array))
        return false;
    struct allocation *allocation = launch->reach[array->memory];
    for (size_t i = 0; argument->kind == CLC_ARGUMENT_POINTER && i < record->argument_count; i++) {
        const struct clc_argument *other = &record->arguments[i];
        if (other->allocation != argument->allocation)
            continue;
        if (other->offset)
            allocation->is_pool = true;
        array->endless = allocation->is_pool;
        if (other->offset > argument->offset)
            array->span.size = MIN(array->span.size, other->offset - argument->offset);
    }
    return !clc_label_find(record, index, 0);
}

static bool is_new(const struct array *arrays, size_t count)
{
    const struct array *last = &arrays[count];
    for (const struct array *other = arrays; other < last; other++)
        if (other->memory == last->memory && other->span.offset == last->span.offset &&
            other->span.size == last->span.size && other->type == last->type)
            return false;
    return true;
}

size_t launch_arrays(struct launch *launch, struct array **arrays)
{
    const struct clc_launch *record = &launch->record;
    size_t most = record->label_count + record->argument_count, count = 0;
    *arrays = clc_arena_array(&launch->arena, most, sizeof **arrays);
    launch->memory.failed |= !*arrays;
    for (size_t i = 0; *arrays && i < most; i++) {
        struct array *array = &(*arrays)[count];
        bool found = i < record->label_count
                         ? take_label(launch, &record->labels[i], array)
                         : take_argument(launch, i - record->label_count, array);
        if (!found || !array->type)
            continue;
        size_t size = array->type->size / array->type->lanes;
        array->span.size -= array->span.size % size;
        count += array->span.size && array->span.offset % size == 0 && is_new(*arrays, count);
    }
    return count;
}

struct specials specials_of(const struct clc_label_type *type)
{
    uint64_t all = ((uint64_t)1 << (type->exponent_bits + type->mantissa_bits)) - 1;
    return specials_from(type->finite ? all : all >> type->mantissa_bits << type->mantissa_bits);
}
