#include "analysis/data/array.h"

#include "analysis/data/strided.h"
#include "format/digests.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_SIZE ((size_t)1 << 20)

static clc_status not_saved(const struct clc_reader *reader, const struct clc_launch_view *view,
                            size_t index, bool after)
{
    const char *why = after && view->unchecked ? view->unchecked : view->reason;
    if (!why && clc_has_digests(reader))
        why = "the capture was made with --memory digests";
    return clc_fail(CLC_NOT_FOUND, "argument %s was not saved %s launch %" PRIu64 ": %s",
                    clc_operand(view, index).id, after ? "after" : "before", view->launch.id,
                    why ? why : "the capture has only its hash; 'clreplay --dump' recomputes it");
}

clc_status clc_array_open(const struct clc_reader *reader, const struct clc_launch_view *view,
                          size_t index, bool after, const struct clc_type *type,
                          struct clc_array *array)
{
    struct clc_launch_operand operand = clc_operand(view, index);
    const struct clc_argument *argument = operand.argument;
    if (!clc_argument_has_memory(argument))
        return clc_fail(CLC_INVALID,
                        "argument %zu is not a buffer, an image or a pointer; "
                        "'clinspect show' prints it, and lists the pointers inside it",
                        index);
    const struct clc_launch_memory *memory = operand.memory;
    if (!memory || !clc_content_stored(after ? &memory->after : &memory->before.content))
        return not_saved(reader, view, index, after);
    *array = (struct clc_array){
        .reader = reader,
        .content = after ? &memory->after : &memory->before.content,
        .offset = operand.shown.offset,
        .size = operand.shown.size,
        .type = type,
        .shape = {{operand.shown.size / type->size}, 1},
    };
    if (argument->image && argument->image->pixel_size == type->size) {
        array->image = argument->image;
        array->shape = operand.shape;
    } else if (operand.label && operand.shape.count &&
               clc_shape_elements(&operand.shape) * type->size == array->size) {
        array->shape = operand.shape;
    }
    array->count = clc_shape_elements(&array->shape);
    if (array->count > array->size / type->size)
        return clc_fail(CLC_DAMAGED, "the image in argument %zu is larger than its memory", index);
    return clc_ok();
}

void clc_array_cut(struct clc_array *array, uint64_t size)
{
    if (size >= array->size)
        return;
    array->size = size;
    array->count = size / array->type->size;
    array->shape = (struct clc_shape){{array->count}, 1};
}

void clc_array_keep_own(struct clc_array *array, const struct clc_launch_view *view, size_t index)
{
    struct clc_span typed = clc_operand(view, index).typed;
    if (clc_launch_uses_pools(&view->launch))
        clc_array_cut(array, typed.offset + typed.size - array->offset);
}

clc_status clc_array_gather(struct clc_array *array, const struct clc_launch_operand *operand,
                            struct clc_arena *arena)
{
    struct clc_strided strided = clc_strided_whole(operand, array->type);
    if (!strided.label)
        return clc_ok();
    uint8_t *items = clc_arena_array(arena, strided.size, 1);
    array->gathered = items;
    array->shape = strided.shape;
    array->count = clc_shape_elements(&strided.shape);
    return items ? clc_strided_gather(&strided, array->reader, array->content, items)
                 : clc_no_memory();
}

clc_status clc_array_read(const struct clc_array *array, uint64_t first, size_t count, void *items)
{
    const struct clc_image *image = array->image;
    size_t size = array->type->size;
    if (array->gathered) {
        memcpy(items, array->gathered + first * size, count * size);
        return clc_ok();
    }
    /* Only a 2D image over a buffer has padding, so rows are all that can lie apart. */
    if (!image || image->row_pitch <= image->width * size)
        return clc_reader_content(array->reader, array->content, array->offset + first * size,
                                  count * size, items);
    for (uint8_t *out = items; count;) {
        uint64_t x = first % image->width;
        size_t run = image->width - x < count ? image->width - x : count;
        uint64_t offset = array->offset + first / image->width * image->row_pitch + x * size;
        CLC_TRY(clc_reader_content(array->reader, array->content, offset, run * size, out));
        out += run * size;
        first += run;
        count -= run;
    }
    return clc_ok();
}

clc_status clc_array_visit(const struct clc_array *array, clc_array_visitor visit, void *context)
{
    uint8_t *block = malloc(BLOCK_SIZE);
    if (!block)
        return clc_no_memory();
    size_t step = BLOCK_SIZE / array->type->size;
    clc_status status = clc_ok();
    for (uint64_t first = 0; first < array->count && !clc_failed(status); first += step) {
        size_t count = array->count - first < step ? array->count - first : step;
        status = clc_array_read(array, first, count, block);
        if (!clc_failed(status))
            status = visit(block, first, count, context);
    }
    free(block);
    return status;
}

struct copying {
    FILE *file;
    size_t item_size;
};

static clc_status write_block(const uint8_t *items, uint64_t first, size_t count, void *context)
{
    (void)first;
    const struct copying *copying = context;
    if (fwrite(items, copying->item_size, count, copying->file) != count)
        return clc_fail_errno("cannot write the data");
    return clc_ok();
}

clc_status clc_array_write(const struct clc_array *array, FILE *file)
{
    return clc_array_visit(array, write_block, &(struct copying){file, array->type->size});
}
