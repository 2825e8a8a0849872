/* An object is a small number, which a kernel may get from an argument or from any memory. Nothing
 * tells it from other numbers, so a launch is taken to use all that are alive. */
#include "capture/backends/cuda/texture.h"

#include "capture/core/moments.h"
#include "format/api/cuda/array.h"

#include <stdlib.h>
#include <sys/param.h>

#define OBJECT_ARRAY CUDA_OBJECT(8)

enum {
    /* Of more than so many, a launch gets only those that its arguments may name. */
    MAX_UNNAMED = 256
};

/* A CUarray that an object was made of. */
struct array {
    struct object object;
    const struct cuda_context *context;
    struct allocation *allocation; /* held */
};

struct texture {
    const struct cuda_context *context;
    struct clc_texture record; /* its lists are set for each launch */
    uint64_t address;          /* of linear memory */
    bool is_saved;
    struct allocation *levels[CLC_CUDA_MAX_LEVELS]; /* held */
    size_t level_count;
    uint64_t layout[CLC_CUDA_MAX_NUMBERS], sampling[CLC_CUDA_MAX_NUMBERS],
        view[CLC_CUDA_MAX_NUMBERS];
};

static PER_PROCESS pthread_mutex_t lock;       /* taken before the state lock */
static PER_PROCESS struct clc_buffer textures; /* under `lock` */
static PER_PROCESS atomic_bool has_textures;

static void destroy_array(void *array)
{
    object_drop(((struct array *)array)->allocation);
}

/* Held. NULL: it cannot be saved. */
static struct allocation *allocation_of(CUarray handle, const struct cuda_context *context,
                                        uint64_t call)
{
    struct clc_allocation record = {
        .context = context->id, .call = call, .kind = CLC_ALLOCATION_IMAGE};
    CUDA_ARRAY3D_DESCRIPTOR layout;
    if (cu.cuArray3DGetDescriptor_v2(&layout, handle) != CUDA_SUCCESS ||
        layout.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING) ||
        !(record.size = clc_cuda_image_of(&layout, &record.image)))
        return NULL;
    pthread_mutex_lock(&lock);
    struct array *array = object_find(handle, OBJECT_ARRAY);
    /* A graphics resource's array ends with no call that names it. */
    if ((!array || !array->allocation || array->context != context ||
         memcmp(&array->allocation->record.image, &record.image, sizeof record.image) != 0) &&
        (array = object_new(sizeof *array, OBJECT_ARRAY, handle, destroy_array))) {
        array->context = context;
        if ((array->allocation = allocation_new(cuda_space(), handle, &record, true)))
            array->allocation->unwatched = true;
        object_publish(array);
    }
    struct allocation *allocation = array ? object_hold(array->allocation) : NULL;
    pthread_mutex_unlock(&lock);
    return allocation;
}

static size_t list_levels(CUmipmappedArray mipmap, CUarray levels[CLC_CUDA_MAX_LEVELS])
{
    unsigned count = 0;
    while (count < CLC_CUDA_MAX_LEVELS &&
           cu.cuMipmappedArrayGetLevel(&levels[count], mipmap, count) == CUDA_SUCCESS)
        count++;
    return count;
}

/* Linear memory is described like an array, whose width is in bytes where it has no rows. */
static void describe_resource(struct texture *texture, const CUDA_RESOURCE_DESC *resource,
                              uint64_t call)
{
    const __typeof__(resource->res.pitch2D) *rows = &resource->res.pitch2D;
    CUDA_ARRAY3D_DESCRIPTOR layout = {0};
    CUarray levels[CLC_CUDA_MAX_LEVELS] = {resource->res.array.hArray};
    texture->record.resource = resource->resType;
    texture->is_saved = true;
    if (resource->resType == CU_RESOURCE_TYPE_LINEAR) {
        texture->address = resource->res.linear.devPtr;
        layout = (CUDA_ARRAY3D_DESCRIPTOR){.Width = resource->res.linear.sizeInBytes,
                                           .Format = resource->res.linear.format,
                                           .NumChannels = resource->res.linear.numChannels};
    } else if (resource->resType == CU_RESOURCE_TYPE_PITCH2D) {
        texture->address = rows->devPtr;
        texture->record.pitch = rows->pitchInBytes;
        layout = (CUDA_ARRAY3D_DESCRIPTOR){rows->width, rows->height, .Format = rows->format,
                                           .NumChannels = rows->numChannels};
    } else {
        texture->level_count = resource->resType == CU_RESOURCE_TYPE_ARRAY
                                   ? 1
                                   : list_levels(resource->res.mipmap.hMipmappedArray, levels);
        texture->is_saved = cu.cuArray3DGetDescriptor_v2(&layout, *levels) == CUDA_SUCCESS;
    }
    for (size_t i = 0; i < texture->level_count; i++)
        if (!(texture->levels[i] = allocation_of(levels[i], texture->context, call)))
            texture->is_saved = false;
    texture->record.layout_count =
        clc_cuda_numbers_of("CUDA_ARRAY3D_DESCRIPTOR", &layout, texture->layout);
}

static void drop_levels(const struct texture *texture)
{
    for (size_t i = 0; i < texture->level_count; i++)
        object_drop(texture->levels[i]);
}

/* With the lock. Removes that object, those of dead contexts, and those whose array is gone. */
static void forget(const struct cuda_context *context, uint64_t handle,
                   const struct allocation *array)
{
    struct texture *all = (struct texture *)(void *)textures.data;
    for (size_t i = textures.size / sizeof *all; i--;) {
        if (!all[i].context->dead && !(array && all[i].levels[0] == array) &&
            !(all[i].context == context && all[i].record.handle == handle))
            continue;
        drop_levels(&all[i]);
        textures.size -= sizeof *all;
        all[i] = all[textures.size / sizeof *all];
    }
}

void cuda_hook_texture(struct api_call *call)
{
    call_forward(call);
    struct texture texture = {0};
    if (call->status != CUDA_SUCCESS || !(texture.context = cuda_current_context()))
        return;
    const void *sampling = call_pointer(call, "sampling"), *view = call_pointer(call, "view");
    texture.record.handle = word_at(call_pointer(call, "object"), 0);
    describe_resource(&texture, call_pointer(call, "resource"), call->id);
    if (sampling)
        texture.record.sampling_count =
            clc_cuda_numbers_of("CUDA_TEXTURE_DESC", sampling, texture.sampling);
    if (view)
        texture.record.view_count =
            clc_cuda_numbers_of("CUDA_RESOURCE_VIEW_DESC", view, texture.view);
    pthread_mutex_lock(&lock);
    clc_buffer_append(&textures, &texture, sizeof texture);
    clc_status status = clc_buffer_status(&textures);
    pthread_mutex_unlock(&lock);
    has_textures = true;
    recorder_fail(status);
}

void cuda_hook_end_texture(struct api_call *call)
{
    const struct cuda_context *context = cuda_current_context();
    pthread_mutex_lock(&lock);
    forget(context, call->slots[0], NULL);
    pthread_mutex_unlock(&lock);
    call_forward(call);
}

void cuda_hook_end_array(struct api_call *call)
{
    CUarray levels[CLC_CUDA_MAX_LEVELS] = {as_pointer(call->slots[0])};
    size_t count = cuda_number(call) == CLC_API_cuArrayDestroy ? 1
                   : has_textures ? list_levels(as_pointer(call->slots[0]), levels)
                                  : 0;
    for (size_t i = 0; i < count; i++) {
        struct array *array = object_find(levels[i], OBJECT_ARRAY);
        if (!array || !array->allocation)
            continue;
        pthread_mutex_lock(&lock);
        forget(NULL, 0, array->allocation);
        pthread_mutex_unlock(&lock);
        allocation_mark_freed(array->allocation);
        object_remove(levels[i]);
    }
    call_forward(call);
}

CUresult cuda_read_rows(const struct allocation *array, struct clc_span rows, CUdeviceptr to,
                        CUstream stream)
{
    const struct clc_image *image = &array->record.image;
    CUDA_MEMCPY3D copy = clc_cuda_array_copy(array->object.handle, image, to, false);
    CUresult result = CUDA_SUCCESS;
    for (uint64_t row = rows.offset, end = row + rows.size; row < end && result == CUDA_SUCCESS;
         row += copy.Height * copy.Depth) {
        copy.srcY = row % image->height;
        copy.srcZ = row / image->height;
        copy.Height = MIN(image->height - copy.srcY, end - row);
        copy.Depth = copy.Height == image->height ? (end - row) / image->height : 1;
        copy.dstDevice = to + (row - rows.offset) * image->row_pitch;
        result = cu.cuMemcpy3DAsync_v2(&copy, stream);
    }
    return result;
}

CUresult cuda_read_array(const struct allocation *array, void *to, CUstream stream)
{
    struct clc_span rows = {0, array->record.size / array->record.image.row_pitch};
    return cuda_read_rows(array, rows, as_slot(to), stream);
}

static bool is_named(const struct clc_launch *record, uint64_t handle)
{
    for (size_t i = 0; i < record->argument_count; i++)
        for (size_t at = 0; at + sizeof handle <= record->arguments[i].value.size;
             at += sizeof handle)
            if (word_at(record->arguments[i].value.data, at) == handle)
                return true;
    return false;
}

/* False: its memory cannot be saved. */
static bool reach_texture(struct launch *launch, const struct texture *texture,
                          struct clc_texture *out)
{
    struct allocation *linear =
        texture->address ? pointers_take(cuda_space(), texture->address) : NULL;
    struct clc_arena *arena = &launch->arena;
    *out = texture->record;
    out->offset = linear ? texture->address - linear->record.address : 0;
    out->allocation_count = linear ? 1 : texture->level_count;
    out->allocations = clc_arena_array(arena, CLC_CUDA_MAX_LEVELS, sizeof *out->allocations);
    out->layout = clc_arena_copy(arena, texture->layout, sizeof texture->layout);
    out->sampling = clc_arena_copy(arena, texture->sampling, sizeof texture->sampling);
    out->view = clc_arena_copy(arena, texture->view, sizeof texture->view);
    bool saved = texture->is_saved && out->allocation_count && out->allocations && out->layout &&
                 out->sampling && out->view && !(linear && linear->unsupported);
    for (size_t i = 0; saved && i < out->allocation_count; i++) {
        struct allocation *allocation = linear ? linear : texture->levels[i];
        out->allocations[i] = allocation->record.id;
        launch_reach(launch, object_hold(allocation));
    }
    object_drop(linear);
    return saved;
}

static int by_handle(const void *left, const void *right)
{
    return compare_words(&((const struct clc_texture *)left)->handle,
                         &((const struct clc_texture *)right)->handle);
}

void cuda_reach_textures(struct launch *launch)
{
    struct clc_launch *record = &launch->record;
    if (!has_textures)
        return;
    pthread_mutex_lock(&lock);
    const struct texture *all = (const struct texture *)(void *)textures.data;
    size_t count = textures.size / sizeof *all;
    record->textures = clc_arena_array(&launch->arena, count + 1, sizeof *record->textures);
    launch->memory.failed |= !record->textures;
    for (size_t i = 0; record->textures && i < count; i++) {
        bool named = is_named(record, all[i].record.handle);
        if (all[i].context != ((const struct stream *)launch->queue)->context ||
            (all[i].address && pointers_classify(cuda_space(), all[i].address) == POINTEE_FREED))
            continue;
        if (count > MAX_UNNAMED && !named)
            record->caveat = "the app has over 256 textures and surfaces, and only those in its "
                             "arguments are saved";
        else if (reach_texture(launch, &all[i], &record->textures[record->texture_count]))
            record->texture_count++;
        else if (named && all[i].level_count)
            record->reason = "it may use an array that is sparse, compressed or planar";
        else
            record->caveat = "the app has a texture whose memory cannot be saved";
    }
    pthread_mutex_unlock(&lock);
    if (record->textures)
        qsort(record->textures, record->texture_count, sizeof *record->textures, by_handle);
}
