#include "replay/workbench/evictor.h"

#include "replay/core/worker.h"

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

static size_t size_for(const struct clc_target *target)
{
    cl_ulong cache = 0;
    clGetDeviceInfo(target->device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache, &cache, NULL);
    cl_ulong size = target->type & CL_DEVICE_TYPE_CPU ? MIN_SIZE : MIN_GPU_SIZE;
    while (size < 2 * cache && size < MAX_SIZE)
        size *= 2;
    while (size > target->max_allocation)
        size /= 2;
    return size;
}

static clc_status build(struct clc_evictor *evictor, const struct clc_job *job)
{
    const struct clc_target *target = clc_job_target(job);
    cl_context context = clc_job_context(job);
    cl_int error;
    evictor->program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    CLC_TRY(clc_cl_status(error, "clCreateProgramWithSource"));
    CLC_TRY(clc_cl_status(clBuildProgram(evictor->program, 1, &target->device, "", NULL, NULL),
                          "clBuildProgram"));
    evictor->kernel = clCreateKernel(evictor->program, "evict", &error);
    CLC_TRY(clc_cl_status(error, "clCreateKernel"));
    evictor->size = size_for(target);
    evictor->buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, evictor->size, NULL, &error);
    CLC_TRY(clc_cl_status(error, "clCreateBuffer"));
    CLC_TRY(clc_cl_status(clSetKernelArg(evictor->kernel, 0, sizeof(cl_mem), &evictor->buffer),
                          "clSetKernelArg"));
    evictor->context = context;
    return clc_ok();
}

clc_status clc_evict(struct clc_evictor *evictor, const struct clc_job *job)
{
    clc_worker_doing("flushing the caches");
    if (evictor->context != clc_job_context(job)) {
        clc_evictor_free(evictor);
        CLC_TRY(build(evictor, job));
    }
    size_t lines = evictor->size / STRIDE;
    CLC_TRY(clc_cl_status(clEnqueueNDRangeKernel(clc_job_queue(job), evictor->kernel, 1, NULL,
                                                 &lines, NULL, 0, NULL, NULL),
                          "clEnqueueNDRangeKernel"));
    return clc_cl_status(clFinish(clc_job_queue(job)), "clFinish");
}

void clc_evictor_free(struct clc_evictor *evictor)
{
    if (evictor->buffer)
        clReleaseMemObject(evictor->buffer);
    if (evictor->kernel)
        clReleaseKernel(evictor->kernel);
    if (evictor->program)
        clReleaseProgram(evictor->program);
    *evictor = (struct clc_evictor){0};
}
