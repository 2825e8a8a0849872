/* Runs a job's kernel, under the worker's clock. */
#include "replay/core/history.h"
#include "replay/core/job_state.h"
#include "replay/core/worker.h"

#include "base/process/listener.h"
#include "format/api/api.h"

#include <CL/cl_icd.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* For the callback, which a runtime may call late and from any thread. */
static _Atomic(cl_event) awaited;
static _Atomic uint64_t awaited_ns;

clc_status clc_cl_status(cl_int error, const char *function)
{
    if (error == CL_SUCCESS)
        return clc_ok();
    return clc_fail(CLC_RUNTIME, "%s failed with %s", function, clc_api_error_name(error));
}

static void CL_CALLBACK on_running(cl_event event, cl_int state, void *unused)
{
    (void)state, (void)unused;
    if (event == awaited)
        clc_worker_running_kernel(awaited_ns);
}

static clc_status explain_refusal(const struct clc_job *job, cl_int error, const size_t *local)
{
    size_t limit = 0;
    clGetKernelWorkGroupInfo(job->kernel, job->place->target->device, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof limit, &limit, NULL);
    size_t items = 1;
    for (uint32_t i = 0; local && i < 3 && i < job->view->launch.dimensions; i++)
        items *= local[i];
    if (error == CL_INVALID_WORK_GROUP_SIZE && limit && items > limit)
        return clc_fail(CLC_UNSUPPORTED,
                        "its work-groups have %zu items, and %s allows this "
                        "kernel %zu",
                        items, job->place->target->name, limit);
    return clc_cl_status(error, "clEnqueueNDRangeKernel");
}

static clc_status enqueue(struct clc_job *job, cl_event gate, cl_event *event)
{
    const struct clc_launch *launch = &job->view->launch;
    const struct clc_overrides *overrides = &job->overrides;
    size_t offset[3], global[3], local[3];
    for (size_t i = 0; i < 3; i++) {
        offset[i] = launch->offset[i];
        global[i] = overrides->has_global ? overrides->global[i] : launch->global[i];
        local[i] = overrides->has_local ? overrides->local[i] : launch->local[i];
    }
    const size_t *group = local[0] ? local : NULL;
    cl_int error =
        clEnqueueNDRangeKernel(job->place->queue, job->kernel, launch->dimensions, offset, global,
                               group, gate ? 1 : 0, gate ? &gate : NULL, event);
    return error == CL_SUCCESS ? clc_ok() : explain_refusal(job, error, group);
}

/* PoCL's single-threaded device runs a kernel inside the enqueue, and deadlocks on a user event. */
static bool runs_on_pocl_threads(const struct clc_target *target)
{
    return clc_target_is_pocl(target) && (target->type & CL_DEVICE_TYPE_CPU) &&
           strncmp(target->name, "basic", strlen("basic")) != 0 &&
           strncmp(target->name, "cpu-minimal", strlen("cpu-minimal")) != 0;
}

/* PoCL compiles a kernel for its work-group size when it is enqueued. That can take seconds which
 * are not the kernel's, so there the clock starts when the event says so. */
static clc_status start(struct clc_job *job, cl_event *event)
{
    uint64_t recorded_ns = 0;
    (void)clc_launch_duration(job->view, &recorded_ns);
    cl_event gate = runs_on_pocl_threads(job->place->target)
                        ? clCreateUserEvent(job->place->context, NULL)
                        : NULL;
    if (!gate) {
        clc_worker_running_kernel(recorded_ns);
        return enqueue(job, NULL, event);
    }
    clc_worker_doing("starting the kernel");
    clc_status status = enqueue(job, gate, event);
    awaited_ns = recorded_ns;
    awaited = *event;
    if (clc_failed(status) ||
        clSetEventCallback(*event, CL_RUNNING, on_running, NULL) != CL_SUCCESS)
        clc_worker_running_kernel(recorded_ns);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    return status;
}

static clc_status finish(struct clc_job *job, cl_event event, uint64_t *ns)
{
    cl_int error = clWaitForEvents(1, &event);
    cl_int state = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (error == CL_SUCCESS)
        error = clFinish(job->place->queue);
    if (state < 0 || error != CL_SUCCESS) {
        clc_worker_device_lost();
        return clc_cl_status(state < 0 ? state : error, "the kernel");
    }
    cl_ulong begin = 0, end = 0;
    error = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof begin, &begin, NULL);
    if (error == CL_SUCCESS)
        error = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *ns = error == CL_SUCCESS && end > begin ? end - begin : 0;
    return clc_ok();
}

/* Returns a copy of what stdout was, or -1. */
static int mute(void)
{
    (void)fflush(stdout);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0)
        return -1;
    int saved = dup(STDOUT_FILENO);
    if (saved >= 0)
        (void)dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
    return saved;
}

static void unmute(int saved)
{
    (void)fflush(stdout);
    if (saved < 0)
        return;
    (void)dup2(saved, STDOUT_FILENO);
    close(saved);
}

clc_status clc_job_run(struct clc_job *job, uint64_t *ns)
{
    for (size_t i = 0; i < job->view->memory_count; i++)
        job->residents[i]->scanned = job->residents[i]->blank = false;
    if (job->view->launch.stateful)
        CLC_TRY(clc_history_note_run(job));
    int saved = job->silent ? mute() : -1;
    cl_event event = NULL;
    struct clc_listener listener = {0};
    const void *driver = NULL;
    memcpy((void *)&driver,
           (const void *)&(*(const cl_icd_dispatch *const *)job->place->queue)->clFinish,
           sizeof driver);
    clc_listen(&listener, driver);
    clc_status status = start(job, &event);
    if (!clc_failed(status))
        status = finish(job, event, ns);
    clc_stop_listening(&listener);
    clc_buffer_free(&job->printed);
    job->printed = listener.text;
    awaited = NULL;
    clc_worker_doing("ending the run");
    if (event)
        clReleaseEvent(event);
    unmute(saved);
    clc_worker_doing("reading the results");
    return status;
}
