/* Describes a kernel, and saves its module, when it is first launched. */
#include "capture/backends/cuda/image.h"
#include "capture/backends/cuda/module_state.h"
#include "capture/backends/cuda/sources.h"
#include "capture/backends/cuda/symbol.h"
#include "capture/launch/declared.h"
#include "format/api/symbols.h"
#include "format/fingerprint.h"

/* The app may set one on a CUkernel and launch its CUfunction, so each launch asks the driver. */
void cuda_hook_attribute(struct api_call *call)
{
    call_forward(call);
    uint64_t attribute = call_number(call, "attribute");
    struct image *image =
        module_image_of(call_pointer(call, call_slot(call, "f") ? "f" : "kernel"));
    pthread_mutex_lock(&module_lock);
    if (image && attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
        attribute != CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)
        image->has_attributes = true;
    pthread_mutex_unlock(&module_lock);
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
    module_add_variable(image, name);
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
    module_let_go_of_bytes(image);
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
    pthread_mutex_unlock(&module_lock);
    CUresult result = handle->is_kernel ? cu.cuKernelGetName(&symbol, handle->object.handle)
                                        : cu.cuFuncGetName(&symbol, handle->object.handle);
    cu.cuCtxGetDevice(&ordinal);
    clc_cuda_describe(&cu, ordinal, &found);
    bool known = ask_parameters(handle, &parameters);
    pthread_mutex_lock(&module_lock);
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

bool cuda_kernel_of(void *app_handle, const struct device *device, struct cuda_kernel *kernel)
{
    struct handle *handle = object_find(app_handle, OBJECT_HANDLE);
    if (module_is_stale(handle) && (!app_handle || !(handle = module_adopt(app_handle))))
        return false;
    pthread_mutex_lock(&module_lock);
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
    pthread_mutex_unlock(&module_lock);
    if (has_attributes)
        ask_attributes(handle, kernel);
    return kernel->symbol;
}
