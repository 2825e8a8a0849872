/* Follows the handles of modules and libraries, from loading to unloading. */
#include "base/file.h"
#include "capture/backends/cuda/image.h"
#include "capture/backends/cuda/module_state.h"
#include "capture/core/moments.h"
#include "format/store/hash.h"

#include <fcntl.h>
#include <stdlib.h>

#define MAX_FILE_SIZE ((uint64_t)4 << 30)

/* A CUkernel that the app has got. */
struct named_kernel {
    uint64_t name_hash;
    CUkernel handle;
};

PER_PROCESS pthread_mutex_t module_lock;
static PER_PROCESS struct clc_buffer named_kernels; /* under `module_lock` */

static void destroy_image(void *image)
{
    module_forget_variables(image);
    if (!((struct image *)image)->unloaded)
        object_note_gone(object_id(image));
    free(((struct image *)image)->options);
    clc_buffer_free(&((struct image *)image)->copy);
    clc_buffer_free(&((struct image *)image)->variables);
}

static void destroy_handle(void *object)
{
    struct handle *handle = object;
    object_drop(handle->image);
    free(handle->name);
    free(handle->symbol);
    clc_buffer_free(&handle->parameters);
}

struct image *module_image_of(const void *app_handle)
{
    const struct handle *handle = object_find(app_handle, OBJECT_HANDLE);
    return handle ? handle->image : NULL;
}

static uint64_t hash_of(const char *name)
{
    return hash_checksum(name, strlen(name), 0);
}

static struct handle *add_handle(void *app_handle, struct image *image, bool is_kernel)
{
    const char *name = NULL;
    if (is_kernel)
        cu.cuKernelGetName(&name, app_handle);
    pthread_mutex_lock(&module_lock);
    struct handle *handle = object_find(app_handle, OBJECT_HANDLE);
    if ((!handle || handle->image != image) &&
        (handle = object_new(sizeof *handle, OBJECT_HANDLE, app_handle, destroy_handle))) {
        handle->image = object_hold(image);
        handle->is_kernel = is_kernel;
        object_publish(handle);
        if (name)
            clc_buffer_append(&named_kernels, &(struct named_kernel){hash_of(name), app_handle},
                              sizeof(struct named_kernel));
    }
    pthread_mutex_unlock(&module_lock);
    return handle;
}

static bool is_preserved(struct api_call *call)
{
    const CUlibraryOption *options = call_pointer(call, "libraryOptions");
    void *const *values = call_pointer(call, "libraryOptionValues");
    for (size_t i = 0; values && i < call_number(call, "numLibraryOptions"); i++)
        if (options[i] == CU_LIBRARY_BINARY_IS_PRESERVED && values[i])
            return true;
    return false;
}

static bool steers_compiler(struct api_call *call)
{
    const CUjit_option *options = call_pointer(call, "jitOptions");
    for (size_t i = 0; i < call_number(call, "numJitOptions"); i++)
        if ((options[i] < CU_JIT_WALL_TIME || options[i] > CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) &&
            options[i] != CU_JIT_LOG_VERBOSE)
            return true;
    return false;
}

static void take_bytes(struct image *image, struct api_call *call)
{
    const char *path = call_pointer(call, "path");
    char *resolved = path ? realpath(path, NULL) : NULL;
    if (resolved)
        clc_ignore(clc_file_read(AT_FDCWD, resolved, path, MAX_FILE_SIZE, &image->copy));
    free(resolved);
    if (!path)
        image->bytes = image_extent(call_pointer(call, "image"));
    if (!path && is_preserved(call))
        return;
    if (!path)
        clc_buffer_append(&image->copy, image->bytes.data, image->bytes.size);
    image->bytes = image->copy.failed ? (struct clc_bytes){0} : clc_buffer_bytes(&image->copy);
}

void cuda_hook_load(struct api_call *call)
{
    call_forward(call);
    struct image *image = call->status == CUDA_SUCCESS
                              ? object_new(sizeof *image, OBJECT_IMAGE, NULL, destroy_image)
                              : NULL;
    if (!image)
        return;
    image->call = call->id;
    if (steers_compiler(call))
        image->caveat = "its module was loaded with compiler options, which replay does not repeat";
    take_bytes(image, call);
    image->loaded = *(void **)as_pointer(call->slots[0]);
    image->is_library = call_slot(call, "library");
    add_handle(image->loaded, image, false);
    object_drop(image);
}

void module_let_go_of_bytes(struct image *image)
{
    image->bytes = (struct clc_bytes){0};
    clc_buffer_free(&image->copy);
}

void cuda_hook_unload(struct api_call *call)
{
    struct image *image = module_image_of(as_pointer(call->slots[0]));
    pthread_mutex_lock(&module_lock);
    if (image) {
        module_let_go_of_bytes(image);
        module_forget_variables(image);
        image->unloaded = true;
    }
    bool has_variables = image && image->variables.size;
    pthread_mutex_unlock(&module_lock);
    if (has_variables)
        cuda_forget_variables(image->call);
    if (image) /* the handles of its functions may hold it for good */
        object_note_gone(object_id(image));
    object_remove(as_pointer(call->slots[0]));
    call_forward(call);
}

/* The first parameter gets handles to the code of another one. */
void cuda_hook_derive(struct api_call *call)
{
    call_forward(call);
    const uint64_t *count = call_slot(call, "count");
    void **made = as_pointer(call->slots[0]);
    bool are_kernels = strcmp(call->function->parameters[0].type->name, "CUkernel") == 0;
    unsigned filled = 1;
    if (call->status != CUDA_SUCCESS ||
        (count && cu.cuLibraryGetKernelCount(&filled, call_pointer(call, "library")) != 0))
        return;
    struct image *image = module_image_of(as_pointer(call->slots[count ? 2 : 1]));
    for (size_t i = 0; i < filled && (!count || i < *count); i++)
        add_handle(made[i], image, are_kernels);
}

void cuda_hook_reference(struct api_call *call)
{
    call_forward(call);
    struct image *image =
        call->status == CUDA_SUCCESS ? module_image_of(call_pointer(call, "hmod")) : NULL;
    pthread_mutex_lock(&module_lock);
    if (image)
        image->reason = "its module has a texture or surface reference, and only objects are saved";
    pthread_mutex_unlock(&module_lock);
}

const char *cuda_options_of(const struct image *image)
{
    return image && image->options ? image->options : "";
}

bool module_is_stale(const struct handle *handle)
{
    pthread_mutex_lock(&module_lock);
    bool stale = !handle || (handle->image && handle->image->unloaded);
    pthread_mutex_unlock(&module_lock);
    return stale;
}

/* A graph gives a CUfunction for the CUkernel that went into it. Asking each library for its module
 * would load them all. */
static struct image *library_of(CUfunction function)
{
    const char *name;
    CUfunction candidate;
    if (cu.cuFuncGetName(&name, function) != CUDA_SUCCESS)
        return NULL;
    uint64_t hash = hash_of(name);
    for (size_t at = 0;; at += sizeof(struct named_kernel)) {
        struct named_kernel kernel = {0};
        pthread_mutex_lock(&module_lock);
        if (at < named_kernels.size)
            memcpy(&kernel, named_kernels.data + at, sizeof kernel);
        pthread_mutex_unlock(&module_lock);
        if (!kernel.handle)
            return NULL;
        if (kernel.name_hash == hash &&
            !module_is_stale(object_find(kernel.handle, OBJECT_HANDLE)) &&
            cu.cuKernelGetFunction(&candidate, kernel.handle) == 0 && candidate == function)
            return module_image_of(kernel.handle);
    }
}

struct handle *module_adopt(void *app_handle)
{
    CUmodule module;
    CUlibrary library;
    if (cu.cuFuncGetModule(&module, app_handle) == CUDA_SUCCESS)
        return add_handle(
            app_handle, module_image_of(module) ? module_image_of(module) : library_of(app_handle),
            false);
    if (cu.cuKernelGetLibrary(&library, app_handle) == CUDA_SUCCESS)
        return add_handle(app_handle, module_image_of(library), true);
    return NULL;
}
