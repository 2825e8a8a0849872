/* Pushes data out of a device's caches, by running a kernel over a larger buffer. */
#include "replay/backends/opencl/opencl.h"

/* Some GPUs report only their first cache level. */
#define MIN_GPU_SIZE ((cl_ulong)128 << 20)
#define MIN_SIZE ((cl_ulong)16 << 20)
#define MAX_SIZE ((cl_ulong)1 << 30)
#define STRIDE 64

/* A kernel reaches the private caches of every core, which a copy or a fill may pass by. */
static const char *source = "kernel void evict(global uint16 *lines)\n"
                            "{\n"
                            "    lines[get_global_id(0)].x++;\n"
                            "}\n";

static size_t size_for(const struct clc_opencl *cl)
{
    cl_ulong cache = 0;
    clc_cl.clGetDeviceInfo(cl->device.id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache, &cache,
                           NULL);
    cl_ulong size = cl->target->type & CL_DEVICE_TYPE_CPU ? MIN_SIZE : MIN_GPU_SIZE;
    while (size < 2 * cache && size < MAX_SIZE)
        size *= 2;
    while (size > cl->device.max_allocation)
        size /= 2;
    return size;
}

static clc_status build(struct clc_opencl *cl)
{
    cl_int error;
    cl->flusher.program = clc_cl.clCreateProgramWithSource(cl->context, 1, &source, NULL, &error);
    CLC_TRY(clc_cl_status(error, "clCreateProgramWithSource"));
    CLC_TRY(CLC_CL(clBuildProgram, cl->flusher.program, 1, &cl->device.id, "", NULL, NULL));
    cl->flusher.kernel = clc_cl.clCreateKernel(cl->flusher.program, "evict", &error);
    CLC_TRY(clc_cl_status(error, "clCreateKernel"));
    cl->flusher.size = size_for(cl);
    cl->flusher.buffer =
        clc_cl.clCreateBuffer(cl->context, CL_MEM_READ_WRITE, cl->flusher.size, NULL, &error);
    CLC_TRY(clc_cl_status(error, "clCreateBuffer"));
    return CLC_CL(clSetKernelArg, cl->flusher.kernel, 0, sizeof(cl_mem), &cl->flusher.buffer);
}

clc_status clc_opencl_flush_caches(void *context)
{
    struct clc_opencl *cl = context;
    if (!cl->flusher.buffer) {
        clc_opencl_release_flusher(cl);
        CLC_TRY(build(cl));
    }
    size_t lines = cl->flusher.size / STRIDE;
    CLC_TRY(CLC_CL(clEnqueueNDRangeKernel, cl->queue, cl->flusher.kernel, 1, NULL, &lines, NULL, 0,
                   NULL, NULL));
    return CLC_CL(clFinish, cl->queue);
}

void clc_opencl_release_flusher(struct clc_opencl *cl)
{
    if (cl->flusher.buffer)
        clc_cl.clReleaseMemObject(cl->flusher.buffer);
    if (cl->flusher.kernel)
        clc_cl.clReleaseKernel(cl->flusher.kernel);
    if (cl->flusher.program)
        clc_cl.clReleaseProgram(cl->flusher.program);
    cl->flusher.program = NULL;
    cl->flusher.kernel = NULL;
}
