/* Runs a kernel and times it. */
#include "replay/backends/opencl/opencl.h"

#include "base/text/words.h"
#include "replay/worker/worker.h"

#include <stdatomic.h>
#include <string.h>

/* For the callback, which a runtime may call late and from any thread. */
static _Atomic(cl_event) awaited;

static void CL_CALLBACK on_running(cl_event event, cl_int state, void *unused)
{
    (void)state, (void)unused;
    if (event == awaited)
        clc_worker_kernel_began();
}

static clc_status explain_refusal(const struct clc_opencl *cl, cl_kernel kernel,
                                  const struct clc_launch *launch, cl_int error)
{
    size_t limit = 0;
    clc_cl.clGetKernelWorkGroupInfo(kernel, cl->device.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                    &limit, NULL);
    size_t items = 1;
    for (uint32_t i = 0; i < 3 && i < launch->dimensions; i++)
        items *= launch->local[i];
    if (error == CL_INVALID_WORK_GROUP_SIZE && limit && items > limit)
        return clc_fail(CLC_UNSUPPORTED,
                        "its work-groups have %zu items, and %s allows this "
                        "kernel %zu",
                        items, cl->target->name, limit);
    return clc_cl_status(error, "clEnqueueNDRangeKernel");
}

clc_status clc_opencl_enqueue(const struct clc_opencl *cl, cl_command_queue queue, cl_kernel kernel,
                              const struct clc_launch *launch, cl_event gate, cl_event *event)
{
    size_t offset[3], global[3], local[3];
    for (size_t i = 0; i < 3; i++) {
        offset[i] = launch->offset[i];
        global[i] = launch->global[i];
        local[i] = launch->local[i];
    }
    const size_t *group = local[0] ? local : NULL;
    cl_int error = clc_cl.clEnqueueNDRangeKernel(queue, kernel, launch->dimensions, offset, global,
                                                 group, gate ? 1 : 0, gate ? &gate : NULL, event);
    return error == CL_SUCCESS ? clc_ok() : explain_refusal(cl, kernel, launch, error);
}

/* PoCL's single-threaded device runs a kernel inside the enqueue, and deadlocks on a user event. */
static bool runs_on_pocl_threads(const struct clc_target *target)
{
    return clc_opencl_is_pocl(target) && (target->type & CL_DEVICE_TYPE_CPU) &&
           !clc_starts_with(target->name, "basic") && !clc_starts_with(target->name, "cpu-minimal");
}

/* PoCL compiles a kernel for its work-group size when it is enqueued. That can take seconds which
 * are not the kernel's, so there the clock starts when the event says so. */
static clc_status start(const struct clc_opencl *cl, cl_kernel kernel,
                        const struct clc_launch *launch, cl_event *event)
{
    cl_event gate =
        runs_on_pocl_threads(cl->target) ? clc_cl.clCreateUserEvent(cl->context, NULL) : NULL;
    if (!gate)
        return clc_opencl_enqueue(cl, cl->queue, kernel, launch, NULL, event);
    clc_worker_doing("starting the kernel");
    clc_status status = clc_opencl_enqueue(cl, cl->queue, kernel, launch, gate, event);
    awaited = *event;
    if (clc_failed(status) ||
        clc_cl.clSetEventCallback(*event, CL_RUNNING, on_running, NULL) != CL_SUCCESS)
        clc_worker_kernel_began();
    clc_cl.clSetUserEventStatus(gate, CL_COMPLETE);
    clc_cl.clReleaseEvent(gate);
    return status;
}

static clc_status finish(const struct clc_opencl *cl, cl_event event, uint64_t *ns)
{
    cl_int error = clc_cl.clWaitForEvents(1, &event);
    cl_int state = CL_COMPLETE;
    clc_cl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (error == CL_SUCCESS)
        error = clc_cl.clFinish(cl->queue);
    if (state < 0 || error != CL_SUCCESS) {
        clc_worker_device_lost();
        return clc_cl_status(state < 0 ? state : error, "the kernel");
    }
    cl_ulong begin = 0, end = 0;
    error = clc_cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof begin, &begin,
                                           NULL);
    if (error == CL_SUCCESS)
        error =
            clc_cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *ns = error == CL_SUCCESS && end > begin ? end - begin : 0;
    return clc_ok();
}

clc_status clc_opencl_run(void *context, void *kernel, const struct clc_launch *launch,
                          uint64_t *ns)
{
    cl_event event = NULL;
    clc_status status =
        start(context, ((struct clc_opencl_kernel *)kernel)->kernel, launch, &event);
    if (!clc_failed(status))
        status = finish(context, event, ns);
    awaited = NULL;
    clc_worker_doing("ending the run");
    if (event)
        clc_cl.clReleaseEvent(event);
    return status;
}
