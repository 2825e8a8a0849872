#include "format/record/valid.h"

#include "format/record/label.h"

enum {
    MAX_PARAMETERS = 64,
    MAX_PIXEL_SIZE = 64
};

static bool fits(uint64_t offset, uint64_t size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}

/* Whether `count` things of `size` bytes, `pitch` bytes apart, neither overlap nor pass `limit`.
 * Their extent is left in `size`. */
static bool repeat(uint64_t *size, uint64_t count, uint64_t pitch, uint64_t limit)
{
    uint64_t last;
    if (!count || (count > 1 && pitch < *size) || __builtin_mul_overflow(count - 1, pitch, &last) ||
        !fits(last, *size, limit))
        return false;
    *size += last;
    return true;
}

static bool image_fits(const struct clc_image *image, uint64_t limit)
{
    uint64_t size = image->pixel_size;
    return size && size <= MAX_PIXEL_SIZE && (image->depth == 1 || image->layers == 1) &&
           repeat(&size, image->width, image->pixel_size, limit) &&
           repeat(&size, image->height, image->row_pitch, limit) &&
           repeat(&size, image->depth * image->layers, image->slice_pitch, limit);
}

bool function_is_valid(const void *record)
{
    const struct clc_function *function = record;
    return function->id <= UINT32_MAX && function->parameter_count <= MAX_PARAMETERS;
}

bool build_is_valid(const void *record)
{
    const struct clc_build *build = record;
    for (size_t i = 0; i < build->include_count; i++)
        if (build->includes[i].parent > i)
            return false;
    /* Inputs are older than what links them, so following them always ends. */
    for (size_t i = 0; i < build->input_count; i++)
        if (build->inputs[i] >= build->id)
            return false;
    return true;
}

bool allocation_is_valid(const void *record)
{
    const struct clc_allocation *allocation = record;
    if (allocation->kind == CLC_ALLOCATION_IMAGE &&
        !image_fits(&allocation->image, allocation->size))
        return false;
    return allocation->size <= CLC_MAX_CONTENT_SIZE &&
           fits(allocation->address, allocation->size, UINT64_MAX);
}

bool argument_is_valid(const void *record)
{
    const struct clc_argument *argument = record;
    if (argument->image ? !image_fits(argument->image, argument->size)
                        : argument->kind == CLC_ARGUMENT_IMAGE)
        return false;
    return argument->kind != CLC_ARGUMENT_SAMPLER || argument->sampler;
}

bool label_is_valid(const void *record)
{
    const struct clc_label *label = record;
    const struct clc_label_type *type = clc_label_type(label->type);
    uint64_t size, before;
    return label->rank <= CLC_MAX_RANK && fits(label->offset, label->size, CLC_MAX_CONTENT_SIZE) &&
           clc_axes_span(label->axes, label->rank, type ? type->size : 1, &size, &before) &&
           (type ? size == label->size : size <= label->size);
}

bool launch_is_valid(const void *record)
{
    const struct clc_launch *launch = record;
    return launch->dimensions <= 3 && launch->id < INT64_MAX &&
           launch->guessed_count <= launch->indirect_count &&
           (!launch->stateful || launch->state_since <= launch->id);
}

bool version_is_valid(const void *record)
{
    const struct clc_version *version = record;
    uint64_t end = 0;
    for (size_t i = 0; i < version->unwritten_count; i++) {
        const struct clc_span *span = &version->unwritten[i];
        if (span->offset < end || !fits(span->offset, span->size, version->content.size))
            return false;
        end = span->offset + span->size;
    }
    end = 0;
    for (size_t i = 0; i < version->blank_count; i++) {
        const struct clc_blank *blank = &version->blanks[i];
        if (blank->offset < end || !fits(blank->offset, blank->size, version->content.size))
            return false;
        end = blank->offset + blank->size;
    }
    return !version->unwritten_count || version->first.size == version->content.size;
}

bool result_is_valid(const void *record)
{
    const struct clc_result *result = record;
    uint64_t end = 0;
    for (size_t i = 0; i < result->piece_count; i++) {
        const struct clc_piece *piece = &result->pieces[i];
        if (piece->offset < end || !fits(piece->offset, piece->size, result->size) ||
            (piece->image && !image_fits(piece->image, CLC_MAX_CONTENT_SIZE)))
            return false;
        end = piece->offset + piece->size;
    }
    return result->size <= CLC_MAX_CONTENT_SIZE &&
           (!result->content.size || result->content.size == result->size);
}
