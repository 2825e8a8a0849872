#include "capture/backends/cuda/module.h"

#include "base/file.h"
#include "capture/backends/cuda/image.h"
#include "capture/backends/cuda/sources.h"
#include "capture/backends/cuda/symbol.h"
#include "capture/core/moments.h"
#include "capture/launch/declared.h"
#include "format/api/symbols.h"
#include "format/fingerprint.h"
#include "format/store/hash.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#define OBJECT_IMAGE CUDA_OBJECT(0)
#define OBJECT_HANDLE CUDA_OBJECT(1)
#define MAX_FILE_SIZE ((uint64_t)4 << 30)

/* The code that one call loaded. */
struct image {
    struct object object;
    uint64_t call;
    void *loaded; /* its CUmodule or CUlibrary */
    bool is_library;
    /* Under `lock`. */
    struct clc_bytes bytes; /* until it is saved or unloaded */
    struct clc_buffer copy; /* the app may free its own at once */
    bool saved, unloaded, prints;
    bool has_attributes; /* the app has set some that a launch must record */
    const char *reason, *caveat;
    uint32_t fingerprint;
    char *options;               /* that NVRTC compiled it with, or NULL */
    struct clc_buffer variables; /* their names, each with its NUL */
    /* Asking the driver for each would cost more than a launch, so the last answers are kept. */
    struct clc_buffer found;              /* of struct allocation *, held; NULL: it has none */
    size_t found_names;                   /* the size of `variables` then */
    const struct cuda_context *found_for; /* NULL: none are kept */
};

/* A module, a library, a function or a kernel. */
struct handle {
    struct object object;
    struct image *image; /* held; NULL where it was loaded unseen */
    bool is_kernel;      /* a CUkernel */
    /* Under `lock`, and set once. */
    char *name, *symbol;
    struct clc_buffer parameters;
    const char *reason;
};

/* A CUkernel that the app has got. */
struct named_kernel {
    uint64_t name_hash;
    CUkernel handle;
};

static PER_PROCESS pthread_mutex_t lock;            /* taken before the state lock */
static PER_PROCESS struct clc_buffer named_kernels; /* under `lock` */

static void forget_found(struct image *image)
{
    for (size_t at = 0; at < image->found.size; at += sizeof(struct allocation *))
        object_drop(as_pointer(word_at(image->found.data, at)));
    clc_buffer_free(&image->found);
    image->found_for = NULL;
}

static void destroy_image(void *image)
{
    forget_found(image);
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

static struct image *image_of(const void *app_handle)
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
    pthread_mutex_lock(&lock);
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
    pthread_mutex_unlock(&lock);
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

static void let_go_of_bytes(struct image *image)
{
    image->bytes = (struct clc_bytes){0};
    clc_buffer_free(&image->copy);
}

void cuda_hook_unload(struct api_call *call)
{
    struct image *image = image_of(as_pointer(call->slots[0]));
    pthread_mutex_lock(&lock);
    if (image) {
        let_go_of_bytes(image);
        forget_found(image);
        image->unloaded = true;
    }
    bool has_variables = image && image->variables.size;
    pthread_mutex_unlock(&lock);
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
    struct image *image = image_of(as_pointer(call->slots[count ? 2 : 1]));
    for (size_t i = 0; i < filled && (!count || i < *count); i++)
        add_handle(made[i], image, are_kernels);
}

static struct clc_bytes bytes_of(const char *text)
{
    return (struct clc_bytes){(const uint8_t *)text, strlen(text)};
}

/* Held, or NULL. A library tells of its managed variables apart. */
struct allocation *cuda_variable_of(const struct image *image, const char *name)
{
    CUdeviceptr address;
    size_t size;
    bool found = image->is_library
                     ? cu.cuLibraryGetGlobal(&address, &size, image->loaded, name) == 0 ||
                           cu.cuLibraryGetManaged(&address, &size, image->loaded, name) == 0
                     : cu.cuModuleGetGlobal_v2(&address, &size, image->loaded, name) == 0;
    return found ? cuda_variable(image->call, name, address, size) : NULL;
}

/* Only through this address can the host change a variable, even a constant one. */
void cuda_hook_variable(struct api_call *call)
{
    const struct cuModuleGetGlobal_v2_args *asked = ARGS(call, cuModuleGetGlobal_v2);
    call_forward(call);
    struct image *image = call->status == CUDA_SUCCESS ? image_of(asked->module) : NULL;
    if (!image)
        return;
    pthread_mutex_lock(&lock);
    image_add_name(&image->variables, bytes_of(asked->name));
    pthread_mutex_unlock(&lock);
    object_drop(cuda_variable_of(image, asked->name));
}

void cuda_hook_reference(struct api_call *call)
{
    call_forward(call);
    struct image *image =
        call->status == CUDA_SUCCESS ? image_of(call_pointer(call, "hmod")) : NULL;
    pthread_mutex_lock(&lock);
    if (image)
        image->reason = "its module has a texture or surface reference, and only objects are saved";
    pthread_mutex_unlock(&lock);
}

/* With the lock, which it lets go while it asks the driver. */
static void find_variables(struct image *image, const struct cuda_context *context)
{
    struct clc_buffer names = {0}, found = {0};
    clc_buffer_append(&names, image->variables.data, image->variables.size);
    pthread_mutex_unlock(&lock);
    CLC_FOR_NAMES(name, &names)
    {
        struct allocation *variable = cuda_variable_of(image, name);
        clc_buffer_append(&found, (const void *)&variable, sizeof(struct allocation *));
    }
    recorder_fail(clc_buffer_status(names.failed ? &names : &found));
    pthread_mutex_lock(&lock);
    forget_found(image);
    image->found = found;
    image->found_names = names.size;
    image->found_for = context;
    clc_buffer_free(&names);
}

void cuda_list_variables(struct image *image, struct clc_buffer *names)
{
    pthread_mutex_lock(&lock);
    if (image)
        clc_buffer_append(names, image->variables.data, image->variables.size);
    pthread_mutex_unlock(&lock);
}

const char *cuda_options_of(const struct image *image)
{
    return image && image->options ? image->options : "";
}

void cuda_reach_variables(struct launch *launch, struct image *image)
{
    const struct cuda_context *context = ((const struct stream *)launch->queue)->context;
    if (!image)
        return;
    pthread_mutex_lock(&lock);
    if (image->variables.size &&
        (image->found_for != context || image->found_names != image->variables.size))
        find_variables(image, context);
    for (size_t at = 0; at < image->found.size; at += sizeof(struct allocation *)) {
        struct allocation *variable = as_pointer(word_at(image->found.data, at));
        if (!variable)
            launch->record.caveat = "its module has a variable that the driver does not find";
        launch_reach(launch, object_hold(variable));
    }
    pthread_mutex_unlock(&lock);
}

/* The app may set one on a CUkernel and launch its CUfunction, so each launch asks the driver. */
void cuda_hook_attribute(struct api_call *call)
{
    call_forward(call);
    uint64_t attribute = call_number(call, "attribute");
    struct image *image = image_of(call_pointer(call, call_slot(call, "f") ? "f" : "kernel"));
    pthread_mutex_lock(&lock);
    if (image && attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
        attribute != CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)
        image->has_attributes = true;
    pthread_mutex_unlock(&lock);
}

static void ask_attributes(const struct handle *handle, struct cuda_kernel *kernel)
{
    CUfunction function = handle->object.handle;
    int carveout = -1, sizes[3] = {0};
    if (handle->is_kernel && cu.cuKernelGetFunction(&function, handle->object.handle) != 0)
        return;
    cu.cuFuncGetAttribute(&carveout, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, function);
    kernel->carveout = (uint32_t)(carveout + 1);
    for (unsigned i = 0; i < 3; i++) {
        cu.cuFuncGetAttribute(&sizes[i], CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + i, function);
        kernel->cluster[i] = sizes[0] ? (uint64_t)sizes[i] : 0;
    }
}

static void save_image(struct image *image, const struct device *device, unsigned architecture)
{
    struct clc_build_result result = {.device = object_id(device)};
    struct image_survey survey = image_survey(image->bytes, architecture);
    clc_status status =
        clc_writer_content(recorder_writer(), image->bytes.data, image->bytes.size, &result.binary);
    recorder_fail(status);
    if (clc_failed(status) || !image->bytes.size)
        image->reason = "its module could not be saved";
    else if (survey.allocates)
        image->caveat = "its module calls malloc(), and the device's heap is not saved";
    else if (!survey.read)
        image->caveat =
            "its module could not be read, so it may have variables that were not saved";
    if (survey.launches)
        recorder_note(CLC_NOTE_INFO, "a module launches kernels from the device; those are not "
                                     "listed, but are a part of the launch that starts them");
    CLC_FOR_NAMES(name, &survey.variables)
    image_add_name(&image->variables, bytes_of(name));
    recorder_fail(clc_buffer_status(&survey.variables));
    clc_buffer_free(&survey.variables);
    image->prints = survey.prints || !survey.read;
    image->saved = true;
    struct clc_arena arena = {0};
    struct clc_build build = {.id = object_id(image),
                              .program = object_id(image),
                              .call = image->call,
                              .origin = CLC_ORIGIN_BINARY,
                              .results = &result,
                              .result_count = 1};
    cuda_add_source(image->bytes, &arena, &build);
    image->fingerprint = clc_build_fingerprint(&build);
    image->options = build.options ? strdup(build.options) : NULL;
    let_go_of_bytes(image);
    recorder_write(CLC_RECORD_BUILD, &build);
    clc_writer_let_go(recorder_writer(), &build);
    clc_arena_free(&arena);
}

/* False: the driver cannot tell. A CUkernel is loaded here, or its first launch's time would
 * include that. */
static bool ask_parameters(const struct handle *handle, struct clc_buffer *parameters)
{
    void *asked = handle->object.handle;
    CUfunction function = asked;
    bool loaded = !handle->is_kernel || cu.cuKernelGetFunction(&function, asked) == CUDA_SUCCESS;
    for (size_t i = 0, offset, size;; i++) {
        CUresult result = loaded ? cu.cuFuncGetParamInfo(function, i, &offset, &size)
                                 : cu.cuKernelGetParamInfo(asked, i, &offset, &size);
        if (result != CUDA_SUCCESS)
            return result == CUDA_ERROR_INVALID_VALUE && !parameters->failed;
        clc_buffer_append(parameters, &(struct clc_span){offset, size}, sizeof(struct clc_span));
    }
}

/* With the lock. */
static void write_kernel(const struct handle *handle)
{
    struct clc_arena arena = {0};
    size_t count = handle->parameters.size / sizeof(struct clc_span);
    struct clc_kernel_parameter *parameters =
        clc_arena_array(&arena, count + 1, sizeof *parameters);
    if (parameters)
        symbol_types(handle->symbol, (const void *)handle->parameters.data, count, &arena,
                     parameters);
    struct clc_kernel record = {.id = object_id(handle),
                                .build = object_id(handle->image),
                                .name = handle->name ? handle->name : handle->symbol,
                                .symbol = handle->name ? handle->symbol : "",
                                .parameters = parameters,
                                .parameter_count = parameters ? count : 0};
    cuda_name_parameters((const void *)handle->parameters.data, &arena, &record);
    recorder_write(CLC_RECORD_KERNEL, &record);
    declared_note(&record, NULL);
    clc_arena_free(&arena);
}

/* With the lock, which it lets go while it asks the driver. */
static void describe(struct handle *handle, const struct device *device)
{
    struct clc_buffer parameters = {0};
    struct clc_cuda_device found;
    CUdevice ordinal = 0;
    const char *symbol = NULL;
    pthread_mutex_unlock(&lock);
    CUresult result = handle->is_kernel ? cu.cuKernelGetName(&symbol, handle->object.handle)
                                        : cu.cuFuncGetName(&symbol, handle->object.handle);
    cu.cuCtxGetDevice(&ordinal);
    clc_cuda_describe(&cu, ordinal, &found);
    bool known = ask_parameters(handle, &parameters);
    pthread_mutex_lock(&lock);
    if (result != CUDA_SUCCESS || handle->symbol || !(handle->symbol = strdup(symbol))) {
        clc_buffer_free(&parameters);
        return;
    }
    handle->name = symbol_readable(symbol);
    handle->parameters = parameters;
    if (strstr(symbol, "ncclDevKernel") || strstr(symbol, "ncclKernel") ||
        strstr(symbol, "ncclSym"))
        handle->reason = cuda_collective;
    else if (!known)
        handle->reason = "the driver did not tell its parameters";
    else if (!handle->image)
        handle->reason = "its module was loaded in a way that capture does not see";
    if (handle->image && !handle->image->saved)
        save_image(handle->image, device, found.architecture);
    write_kernel(handle);
}

static bool is_stale(const struct handle *handle)
{
    pthread_mutex_lock(&lock);
    bool stale = !handle || (handle->image && handle->image->unloaded);
    pthread_mutex_unlock(&lock);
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
        pthread_mutex_lock(&lock);
        if (at < named_kernels.size)
            memcpy(&kernel, named_kernels.data + at, sizeof kernel);
        pthread_mutex_unlock(&lock);
        if (!kernel.handle)
            return NULL;
        if (kernel.name_hash == hash && !is_stale(object_find(kernel.handle, OBJECT_HANDLE)) &&
            cu.cuKernelGetFunction(&candidate, kernel.handle) == 0 && candidate == function)
            return image_of(kernel.handle);
    }
}

/* One that came from a call with no hook. */
static struct handle *adopt(void *app_handle)
{
    CUmodule module;
    CUlibrary library;
    if (cu.cuFuncGetModule(&module, app_handle) == CUDA_SUCCESS)
        return add_handle(app_handle, image_of(module) ? image_of(module) : library_of(app_handle),
                          false);
    if (cu.cuKernelGetLibrary(&library, app_handle) == CUDA_SUCCESS)
        return add_handle(app_handle, image_of(library), true);
    return NULL;
}

bool cuda_kernel_of(void *app_handle, const struct device *device, struct cuda_kernel *kernel)
{
    struct handle *handle = object_find(app_handle, OBJECT_HANDLE);
    if (is_stale(handle) && (!app_handle || !(handle = adopt(app_handle))))
        return false;
    pthread_mutex_lock(&lock);
    bool is_new = !handle->symbol;
    if (is_new)
        describe(handle, device);
    const struct image *image = handle->image ? handle->image : &(struct image){0};
    *kernel = (struct cuda_kernel){
        .id = object_id(handle),
        .name = handle->name ? handle->name : handle->symbol,
        .symbol = handle->symbol,
        .reason = handle->reason ? handle->reason : image->reason,
        .caveat = image->caveat,
        .image = handle->image,
        .fingerprint = image->fingerprint,
        .prints = image->prints,
        .is_new = is_new,
        .parameters = (const struct clc_span *)(const void *)handle->parameters.data,
        .parameter_count = handle->parameters.size / sizeof(struct clc_span),
    };
    bool has_attributes = image->has_attributes;
    pthread_mutex_unlock(&lock);
    if (has_attributes)
        ask_attributes(handle, kernel);
    return kernel->symbol;
}
