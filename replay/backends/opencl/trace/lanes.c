/* The queues of a timed trace. A lane is a queue that is in order, and a mark is an event. */
#include "replay/backends/opencl/trace/planner.h"

static clc_status open_lane(void *context, void **lane)
{
    const struct clc_opencl *cl = context;
    cl_int error = CL_SUCCESS;
    *lane = clc_cl.clCreateCommandQueue(cl->context, cl->device.id, 0, &error);
    return clc_cl_status(error, "clCreateCommandQueue");
}

static void close_lane(void *lane)
{
    clc_cl.clReleaseCommandQueue(lane);
}

static clc_status launch_on(void *context, void *lane, void *kernel,
                            const struct clc_launch *launch)
{
    CLC_TRY(clc_opencl_enqueue(context, lane, ((struct clc_opencl_kernel *)kernel)->kernel, launch,
                               NULL, NULL));
    return CLC_CL(clFlush, lane);
}

static clc_status put_mark(void *lane, void **mark)
{
    cl_event event = NULL;
    CLC_TRY(CLC_CL(clEnqueueMarkerWithWaitList, lane, 0, NULL, &event));
    *mark = event;
    return CLC_CL(clFlush, lane);
}

static clc_status await_mark(void *lane, void *mark)
{
    cl_event event = mark;
    return lane ? CLC_CL(clEnqueueMarkerWithWaitList, lane, 1, &event, NULL)
                : CLC_CL(clWaitForEvents, 1, &event);
}

static void release_mark(void *mark)
{
    clc_cl.clReleaseEvent(mark);
}

static clc_status finish(void *lane)
{
    return CLC_CL(clFinish, lane);
}

static clc_status pin(void *context, struct clc_pinned *pinned)
{
    const struct clc_opencl *cl = context;
    cl_int error = CL_SUCCESS;
    cl_mem buffer =
        clc_cl.clCreateBuffer(cl->context, CL_MEM_ALLOC_HOST_PTR, pinned->size, NULL, &error);
    CLC_TRY(clc_cl_status(error, "clCreateBuffer"));
    pinned->handle = buffer;
    pinned->data = clc_cl.clEnqueueMapBuffer(cl->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                             0, pinned->size, 0, NULL, NULL, &error);
    if (error != CL_SUCCESS)
        clc_cl.clReleaseMemObject(buffer);
    return clc_cl_status(error, "clEnqueueMapBuffer");
}

static void unpin(void *context, const struct clc_pinned *pinned)
{
    const struct clc_opencl *cl = context;
    clc_cl.clEnqueueUnmapMemObject(cl->queue, pinned->handle, pinned->data, 0, NULL, NULL);
    clc_cl.clFinish(cl->queue);
    clc_cl.clReleaseMemObject(pinned->handle);
}

const struct clc_lane_backend clc_opencl_lanes = {
    open_lane, close_lane, launch_on, put_mark, await_mark, release_mark, finish, pin, unpin};
