/* Times one kernel as a profiler would. Events around a launch would also count the microseconds
 * that the host takes to make it, so the stream is held until all three are in it. */
#include "base/monotonic.h"
#include "replay/backends/cuda/state.h"

enum {
    MOST_HELD_NS = 1000000, /* under a debugger or a profiler, a launch waits for the stream */
    CALIBRATIONS = 5
};

static void hold(void *launched)
{
    for (uint64_t end = clc_now_ns() + MOST_HELD_NS;
         !*(atomic_bool *)launched && clc_now_ns() < end;)
        continue;
}

static clc_status start(struct cuda_context *context)
{
    context->launched = false;
    CU_TRY(cuLaunchHostFunc(NULL, hold, (void *)&context->launched), "time the kernel");
    return clc_cuda_status(clc_cu.cuEventRecord(context->start, NULL), "time the kernel");
}

static CUresult stop(struct cuda_context *context, uint64_t *ns)
{
    float milliseconds = 0;
    clc_cu.cuEventRecord(context->end, NULL);
    context->launched = true;
    CUresult result = clc_cu.cuCtxSynchronize();
    if (result == CUDA_SUCCESS)
        clc_cu.cuEventElapsedTime(&milliseconds, context->start, context->end);
    *ns = (uint64_t)(milliseconds * 1e6);
    return result;
}

clc_status clc_cuda_start_clock(struct cuda_context *context)
{
    if (context->counting) {
        clc_cuda_begin_pass(context->counting);
        return clc_ok();
    }
    for (int i = context->event_ns ? CALIBRATIONS : 0; i < CALIBRATIONS; i++) {
        uint64_t ns;
        CLC_TRY(start(context));
        CLC_TRY(clc_cuda_status(stop(context, &ns), "time the kernel"));
        if (!context->event_ns || ns < context->event_ns)
            context->event_ns = ns + 1;
    }
    return start(context);
}

CUresult clc_cuda_stop_clock(struct cuda_context *context, uint64_t *ns)
{
    if (context->counting) {
        *ns = 0;
        clc_cuda_end_pass(context->counting);
        return clc_cu.cuCtxSynchronize();
    }
    CUresult result = stop(context, ns);
    /* Less what lies between two bare events. */
    *ns -= *ns > context->event_ns ? context->event_ns : 0;
    return result;
}
