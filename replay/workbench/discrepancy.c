#include "replay/workbench/discrepancy.h"

#define FAR 1.5
/* What the host and the events can add to a GPU's time for one launch. */
#define LATENCY_NS 15e3
#define NEIGHBOURS 32

static bool had_company(struct clc_reader *reader, const struct clc_launch_view *view)
{
    const struct clc_command *own = &view->execution;
    struct clc_launch_view other = {0};
    uint64_t id = view->launch.id, ns;
    bool found = false;
    for (uint64_t at = id > NEIGHBOURS ? id - NEIGHBOURS : 0;
         !found && clc_reader_next_id(reader, CLC_RECORD_LAUNCH, at, &at) && at <= id + NEIGHBOURS;
         at++)
        found = at != id && !clc_failed(clc_launch_load_brief(reader, at, &other)) &&
                clc_launch_duration(&other, &ns) && other.launch.device == view->launch.device &&
                other.launch.queue != view->launch.queue &&
                other.execution.start_ns < own->end_ns && own->start_ns < other.execution.end_ns;
    clc_launch_free(&other);
    return found;
}

static const char *explain_longer(const struct clc_job *job, double excess_ns, bool cold)
{
    const struct clc_launch_view *view = clc_job_view(job);
    bool on_cpu = clc_job_target(job)->type & CLC_DEVICE_CPU;
    if (had_company(clc_job_reader(job), view))
        return "another queue's launch shared the device with it in the app";
    if (!on_cpu && excess_ns < LATENCY_NS)
        return "the app's time for so short a kernel includes the latency of launching it";
    if (view->launch.ordinal == 0)
        return on_cpu ? "it was the kernel's first launch, which may include compiling it and "
                        "touching new pages; try a later one"
                      : "it was the kernel's first launch, which may include loading its code; try "
                        "a later one";
    if (!cold)
        return "here its inputs are in the caches, and in the app they may not have been; try "
               "--cold";
    return on_cpu ? "other threads probably took the processor from it in the app"
                  : "the GPU probably waited for the host in the app, or had other work";
}

const char *clc_explain_recorded_time(const struct clc_job *job, double ns, bool cold)
{
    uint64_t recorded;
    if (!clc_launch_duration(clc_job_view(job), &recorded) ||
        (ns < FAR * (double)recorded && (double)recorded < FAR * ns))
        return NULL;
    if (!clc_job_runs_where_recorded(job))
        return "it was recorded on another device or driver";
    if ((double)recorded > ns)
        return explain_longer(job, (double)recorded - ns, cold);
    if (cold)
        return "its inputs were probably in the caches in the app; try without --cold";
    return clc_job_target(job)->type & CLC_DEVICE_CPU
               ? "this machine is probably busier now, or the app kept the runtime's threads awake"
               : "the GPU probably has other work now, or a lower clock, or the app had its inputs "
                 "in the caches";
}
