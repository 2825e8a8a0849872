/* Hides from the app that we asked the compiler for argument information. */
#include "capture/backends/opencl/objects/query.h"
#include "capture/backends/opencl/programs/kernel.h"

size_t remove_argument_info_option(char *text)
{
    char *start = strstr(text, ARGUMENT_INFO_OPTION);
    if (start) {
        const char *end = start + strlen(ARGUMENT_INFO_OPTION);
        if (*end == ' ')
            end++;
        else if (start > text && start[-1] == ' ')
            start--;
        memmove(start, end, strlen(end) + 1);
    }
    return strlen(text);
}

void hook_build_info(struct api_call *call)
{
    struct clGetProgramBuildInfo_args *args = ARGS(call, clGetProgramBuildInfo);
    struct program *program = object_find(args->program, OBJECT_PROGRAM);
    const struct build *build = program ? program_build(program, args->device) : NULL;
    struct clc_arena arena = {0};
    char *text = NULL;
    if (build && build->adds_option && !strstr(build->record.options, ARGUMENT_INFO_OPTION) &&
        (args->param_name == CL_PROGRAM_BUILD_OPTIONS || args->param_name == CL_PROGRAM_BUILD_LOG))
        text = (char *)QUERY_BYTES(clGetProgramBuildInfo, &arena, args->program, args->device,
                                   args->param_name)
                   .data;
    if (text && strstr(text, ARGUMENT_INFO_OPTION))
        call_answer(call, text, remove_argument_info_option(text) + 1);
    else
        call_forward(call);
    clc_arena_free(&arena);
    if (program && call->status == CL_SUCCESS)
        program_settle(program);
}

cl_kernel kernel_of_ours(cl_context context, cl_device_id device, const char *source,
                         const char *options, const char *name)
{
    cl_program program = driver.clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (!program)
        return NULL;
    bool built = driver.clBuildProgram(program, 1, &device, options, NULL, NULL) == CL_SUCCESS;
    cl_kernel kernel = built ? driver.clCreateKernel(program, name, NULL) : NULL;
    driver.clReleaseProgram(program);
    return kernel;
}

/* Drivers differ: some always have the information, and PoCL has it when there are no options. */
static bool probe(cl_context context, cl_device_id device, bool with_options)
{
    const char *source = "kernel void probe(global int *data) { *data = 0; }";
    cl_kernel kernel = kernel_of_ours(context, device, source, with_options ? "" : NULL, "probe");
    size_t size;
    bool given = !kernel || driver.clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL,
                                                      &size) != CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    if (kernel)
        driver.clReleaseKernel(kernel);

    return given;
}

static bool would_be_given(const struct kernel *kernel)
{
    const struct build *build = kernel->description->build;
    struct device *device = build && build->adds_option ? device_of(build->devices[0]) : NULL;
    if (!device || !kernel->program->context)
        return true;
    atomic_int *known = &OPENCL(device, device)->gives_argument_info[build->has_options];
    if (!*known)
        *known = probe(kernel->program->context->object.handle, device->object.handle,
                       build->has_options)
                     ? 1
                     : -1;
    return *known > 0;
}

void hook_argument_info(struct api_call *call)
{
    const struct kernel *kernel = object_find(as_pointer(call->slots[0]), OBJECT_KERNEL);
    if (kernel && call_probe(call) == CL_SUCCESS && !would_be_given(kernel))
        call_set_status(call, CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    else
        call_forward(call);
}
