/* Modules, and kernels with the arguments that they have now. */
#include "capture/backends/level_zero/state.h"

#include "capture/core/guest.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_ARGUMENTS = 4096,
    MAX_VALUE_SIZE = 1 << 16
};

struct kernel {
    struct object object;
    uint32_t group[3], offset[3];
    struct clc_argument *arguments; /* each owns its value */
    size_t argument_count;
    char name[];
};

/* The caller frees it. */
static char *read_log(const ze_module_build_log_handle_t *log)
{
    size_t size = 0;
    if (!log || !guest_readable(log, sizeof(void *)) || !*log ||
        ZE_DRIVER(zeModuleBuildLogGetString, *log, &size, NULL) != ZE_RESULT_SUCCESS)
        return NULL;
    char *text = calloc(size + 1, 1);
    if (text)
        ZE_DRIVER(zeModuleBuildLogGetString, *log, &size, text);
    return text;
}

/* A module's object id is also its build's. */
void ze_module_created(struct ze_call *call)
{
    const struct zeModuleCreate_args *arguments = ZE_ARGS(call, zeModuleCreate);
    const ze_module_desc_t *module = arguments->desc;
    const struct ze_device *device = ze_device_of(arguments->hDevice);
    bool built = call->is.result == ZE_RESULT_SUCCESS;
    bool spirv = module->format == ZE_MODULE_FORMAT_IL_SPIRV;
    char *log = read_log(arguments->phBuildLog), *directory = getcwd(NULL, 0);
    size_t length;

    struct clc_build_result result = {.device = device ? device->device.object.id : 0,
                                      .status = built ? CL_BUILD_SUCCESS : CL_BUILD_ERROR,
                                      .log = log};
    struct clc_build build = {
        .id = built ? object_id_made(*arguments->phModule) : recorder_new_object_id(),
        .call = call->is.id,
        .origin = spirv ? CLC_ORIGIN_IL : CLC_ORIGIN_BINARY,
        .options = guest_string_length(module->pBuildFlags, &length) ? module->pBuildFlags : "",
        .directory = directory,
        .results = &result,
        .result_count = 1,
    };
    build.program = build.id;
    if (guest_readable(module->pInputModule, module->inputSize))
        recorder_fail(clc_writer_content(recorder_writer(), module->pInputModule, module->inputSize,
                                         spirv ? &build.il : &result.binary));
    recorder_write(CLC_RECORD_BUILD, &build);
    clc_writer_let_go(recorder_writer(), &build);
    if (!built)
        object_note_gone(build.id);
    free(log);
    free(directory);
}

static bool grow_arguments(struct kernel *kernel, size_t count)
{
    if (count <= kernel->argument_count)
        return true;
    struct clc_argument *grown =
        count <= MAX_ARGUMENTS ? realloc(kernel->arguments, count * sizeof(*grown)) : NULL;
    if (!grown)
        return false;
    memset(grown + kernel->argument_count, 0, (count - kernel->argument_count) * sizeof(*grown));
    kernel->arguments = grown;
    kernel->argument_count = count;
    return true;
}

static void forget_argument(struct clc_argument *argument)
{
    free((void *)argument->value.data);
    *argument = (struct clc_argument){.kind = CLC_ARGUMENT_UNKNOWN};
}

static void destroy_kernel(void *object)
{
    struct kernel *kernel = object;
    for (size_t i = 0; i < kernel->argument_count; i++)
        forget_argument(&kernel->arguments[i]);
    free(kernel->arguments);
    object_note_gone(kernel->object.id);
}

void ze_kernel_created(struct ze_call *call)
{
    const struct zeKernelCreate_args *arguments = ZE_ARGS(call, zeKernelCreate);
    ze_kernel_handle_t handle = *arguments->phKernel;
    size_t length;
    if (!guest_string_length(arguments->desc->pKernelName, &length))
        return;
    struct kernel *kernel =
        ze_object_new(handle, ZE_KIND_KERNEL, sizeof(*kernel) + length + 1, destroy_kernel);
    if (!kernel)
        return;
    memcpy(kernel->name, arguments->desc->pKernelName, length);
    kernel->group[0] = kernel->group[1] = kernel->group[2] = 1;

    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    if (ZE_DRIVER(zeKernelGetProperties, handle, &properties) == ZE_RESULT_SUCCESS)
        grow_arguments(kernel, properties.numKernelArgs);
    recorder_write(CLC_RECORD_KERNEL,
                   &(struct clc_kernel){.id = kernel->object.id,
                                        .build = object_id_of(arguments->hModule),
                                        .name = kernel->name});
}

static void set_argument(struct kernel *kernel, const struct zeKernelSetArgumentValue_args *set)
{
    if (!grow_arguments(kernel, (size_t)set->argIndex + 1))
        return;
    struct clc_argument *argument = &kernel->arguments[set->argIndex];
    forget_argument(argument);
    if (!set->pArgValue) {
        argument->kind = set->argSize == sizeof(void *) ? CLC_ARGUMENT_NULL : CLC_ARGUMENT_LOCAL;
        argument->size = argument->kind == CLC_ARGUMENT_LOCAL ? set->argSize : 0;
        return;
    }
    bool fits = set->argSize > 0 && set->argSize <= MAX_VALUE_SIZE;
    void *copy = fits && guest_readable(set->pArgValue, set->argSize) ? malloc(set->argSize) : NULL;
    if (!copy)
        return;
    argument->kind = CLC_ARGUMENT_VALUE;
    argument->value = (struct clc_bytes){memcpy(copy, set->pArgValue, set->argSize), set->argSize};
}

void ze_kernel_changed(struct ze_call *call)
{
    bool launched = call->is.function->enqueue;
    struct kernel *kernel = ze_object(ze_pointer_in(call, launched), ZE_KIND_KERNEL);
    if (!kernel)
        return;
    if (launched) {
        /* Only the driver knows the sizes of these arguments. */
        memcpy(kernel->group,
               ZE_ARGS(call, zeCommandListAppendLaunchKernelWithArguments)->groupSizes,
               sizeof kernel->group);
        for (size_t i = 0; i < kernel->argument_count; i++)
            forget_argument(&kernel->arguments[i]);
        return;
    }
    if (call->is.function->number == CLC_API_zeKernelSetArgumentValue) {
        set_argument(kernel, ZE_ARGS(call, zeKernelSetArgumentValue));
        return;
    }
    bool group = call->is.function->number == CLC_API_zeKernelSetGroupSize;
    for (size_t i = 0; i < 3; i++)
        (group ? kernel->group : kernel->offset)[i] = (uint32_t)call->is.slots[1 + i];
}

struct launch *ze_kernel_launch(ze_kernel_handle_t handle, const ze_group_count_t *groups,
                                struct queue *queue)
{
    struct kernel *kernel = ze_object(handle, ZE_KIND_KERNEL);
    struct launch *whole = kernel ? launch_new(queue, kernel->name, kernel->argument_count) : NULL;
    if (!whole)
        return NULL;
    struct clc_launch *launch = &whole->record;
    whole->program = object_hold(kernel);
    launch->kernel = kernel->object.id;
    launch->dimensions = 1;
    launch->reason = "it is a Level Zero launch, and only OpenCL and CUDA launches are replayed";
    const ze_group_count_t unknown = {0, 1, 1}, *count = groups ? groups : &unknown;
    const uint64_t counts[] = {count->groupCountX, count->groupCountY, count->groupCountZ};
    for (uint32_t i = 0; i < 3; i++) {
        launch->offset[i] = kernel->offset[i];
        launch->local[i] = kernel->group[i];
        launch->global[i] = counts[i] * kernel->group[i];
        if (launch->global[i] > 1 || launch->offset[i])
            launch->dimensions = i + 1;
    }
    /* Nothing says which arguments are pointers, so any that points into an allocation is one. */
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].value.size)
            launch_set_value(whole, i, kernel->arguments[i].value, true);
        else
            launch->arguments[i] = kernel->arguments[i];
    whole->direct_count = whole->reach_count;
    return whole;
}
