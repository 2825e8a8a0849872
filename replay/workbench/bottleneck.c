#include "replay/workbench/bottleneck.h"

#include "replay/workbench/resources.h"

#include <math.h>

/* A unit that works at this share of its peak is what the others wait for. */
#define BUSY 0.6
#define FEW_WARPS 0.35
#define SHORT_NS 5000

const char *clc_bottleneck(const struct clc_job *job, const double values[CLC_GPU_COUNTER_COUNT])
{
    double memory = values[CLC_GPU_MEMORY_SHARE], compute = values[CLC_GPU_COMPUTE_SHARE];
    double traffic = values[CLC_GPU_DRAM_READ] + values[CLC_GPU_DRAM_WRITTEN];
    struct clc_launch launch = clc_job_launch(job);
    if (isnan(memory) || isnan(compute))
        return NULL;
    if (compute >= BUSY && compute > memory)
        return "the SMs' instruction rate: do less arithmetic, or cheaper kinds";
    if (memory >= BUSY && values[CLC_GPU_SPILLS] > traffic / 2)
        return "local memory: use fewer registers, and index no private array by a variable";
    if (values[CLC_GPU_DRAM_SHARE] >= BUSY)
        return "device memory's bandwidth: move fewer bytes, or fuse it with a neighbour";
    if (memory >= BUSY)
        return "the caches or shared memory: coalesce accesses, and reuse values in registers";
    if (values[CLC_GPU_TIME] < SHORT_NS)
        return "the cost of a launch: it is too short to fill the GPU";
    if (clc_volume(launch.global) / clc_volume(launch.local) < clc_job_target(job)->compute_units)
        return "its grid: it has fewer blocks than the GPU has SMs";
    if (values[CLC_GPU_OCCUPANCY] < FEW_WARPS)
        return "latency, with few warps to hide it: try another block size, or fewer registers";
    return "latency: its warps wait for loads, barriers or each other";
}
