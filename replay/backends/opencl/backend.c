/* Opens OpenCL devices, and gathers the backend's table. */
#include "replay/backends/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

static void find_function(cl_platform_id platform, const char *name, void *function)
{
    void *address = clc_cl.clGetExtensionFunctionAddressForPlatform(platform, name);
    memcpy(function, (const void *)&address, sizeof address);
}

static struct clc_usm find_usm(const struct clc_target *target, cl_platform_id platform)
{
    struct clc_usm usm = {0};
    if (!clc_opencl_has_extension(target, "cl_intel_unified_shared_memory"))
        return usm;
    find_function(platform, "clHostMemAllocINTEL", (void *)&usm.host_alloc);
    find_function(platform, "clDeviceMemAllocINTEL", (void *)&usm.device_alloc);
    find_function(platform, "clSharedMemAllocINTEL", (void *)&usm.shared_alloc);
    find_function(platform, "clMemBlockingFreeINTEL", (void *)&usm.free);
    find_function(platform, "clEnqueueMemcpyINTEL", (void *)&usm.copy);
    find_function(platform, "clSetKernelArgMemPointerINTEL", (void *)&usm.set_argument);
    bool whole = usm.host_alloc && usm.device_alloc && usm.shared_alloc && usm.free && usm.copy &&
                 usm.set_argument;
    return whole ? usm : (struct clc_usm){0};
}

static void close_device(void *context)
{
    struct clc_opencl *cl = context;
    clc_opencl_release_flusher(cl);
    if (cl->device_queue)
        clc_cl.clReleaseCommandQueue(cl->device_queue);
    if (cl->queue)
        clc_cl.clReleaseCommandQueue(cl->queue);
    if (cl->context)
        clc_cl.clReleaseContext(cl->context);
    clc_dictionary_free(&cl->pages);
    free(cl);
}

static clc_status open_device(const struct clc_target *target, struct clc_reader *reader,
                              void **context)
{
    const struct clc_opencl_device *device = target->handle;
    struct clc_opencl *cl = malloc(sizeof *cl);
    if (!cl)
        return clc_no_memory();
    *cl = (struct clc_opencl){target, *device, reader, .usm = find_usm(target, device->platform)};
    /* PoCL's CPU kernels are threads of this process, whether or not it claims system SVM. */
    cl->reaches_host_memory =
        (device->svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) ||
        (device->svm && (target->type & CL_DEVICE_TYPE_CPU) && clc_opencl_is_pocl(target));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform, 0};
    cl_int error = CL_SUCCESS;
    cl->context = clc_cl.clCreateContext(properties, 1, &device->id, NULL, NULL, &error);
    if (cl->context)
        cl->queue =
            clc_cl.clCreateCommandQueue(cl->context, device->id, CL_QUEUE_PROFILING_ENABLE, &error);
    clc_status status =
        clc_cl_status(error, cl->context ? "clCreateCommandQueue" : "clCreateContext");
    if (clc_failed(status))
        close_device(cl);
    else
        *context = cl;
    return status;
}

static void release_program(void *context, void *program)
{
    (void)context;
    clc_cl.clReleaseProgram(program);
}

const struct clc_backend clc_opencl_backend = {
    .domain = CLC_DOMAIN_OPENCL,
    .name = "OpenCL",
    .compiles = true,
    .list = clc_opencl_list,
    .open = open_device,
    .close = close_device,
    .allocate = clc_opencl_allocate,
    .release_memory = clc_opencl_release_memory,
    .read = clc_opencl_read,
    .write = clc_opencl_write,
    .copy = clc_opencl_copy,
    .build = clc_opencl_build,
    .release_program = release_program,
    .bind = clc_opencl_bind,
    .release_kernel = clc_opencl_release_kernel,
    .run = clc_opencl_run,
    .limits = clc_opencl_limits,
    .flush_caches = clc_opencl_flush_caches,
    .trace = &clc_opencl_trace,
};
