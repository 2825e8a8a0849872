/* Reads a GPU's hardware counters through CUPTI, in as many runs of a kernel as they need. */
#include "format/api/cuda/toolkit.h"
#include "replay/backends/cuda/cupti.h"
#include "replay/backends/cuda/state.h"
#include "replay/worker/worker.h"

#include <dlfcn.h>
#include <math.h>

enum {
    MOST_PASSES = 200,
    SECTOR_SIZE = 32
};

#define OF_PEAK ".avg.pct_of_peak_sustained_elapsed"

static const struct metric {
    const char *name;
    double factor;
} metrics[CLC_GPU_COUNTER_COUNT] = {
    [CLC_GPU_DRAM_READ] = {"dram__bytes_read.sum", 1},
    [CLC_GPU_DRAM_WRITTEN] = {"dram__bytes_write.sum", 1},
    [CLC_GPU_DRAM_SHARE] = {"gpu__dram_throughput" OF_PEAK, 0.01},
    [CLC_GPU_MEMORY_SHARE] = {"gpu__compute_memory_throughput" OF_PEAK, 0.01},
    [CLC_GPU_COMPUTE_SHARE] = {"sm__throughput" OF_PEAK, 0.01},
    [CLC_GPU_OCCUPANCY] = {"sm__warps_active.avg.pct_of_peak_sustained_active", 0.01},
    [CLC_GPU_SPILLS] = {"l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum", SECTOR_SIZE},
    [CLC_GPU_L1_HIT_RATE] = {"l1tex__t_sector_hit_rate.pct", 0.01},
    [CLC_GPU_L2_HIT_RATE] = {"lts__t_sector_hit_rate.pct", 0.01},
    [CLC_GPU_TIME] = {"gpu__time_duration.sum", 1},
};

struct counting {
    void *library, *host, *profiler;
    int error; /* the first; every later call is left out */
    bool done;
    const char *names[CLC_GPU_COUNTER_COUNT];
    size_t count;
    uint8_t *data;
    size_t data_size;
    struct clc_arena arena;
};

static void call(struct counting *counting, const char *name, struct cupti_head *block, size_t size)
{
    int (*function)(void *) = (int (*)(void *))dlsym(counting->library, name);
    block->size = size;
    if (!counting->error)
        counting->error = function ? function(block) : -1;
}

/* Gives the block, with what the function has filled in. */
#define CUPTI(function, ...)                                                                       \
    __extension__({                                                                                \
        struct function block = {.head = {0}, __VA_ARGS__};                                        \
        call(counting, #function, &block.head, offsetof(struct function, end));                    \
        block;                                                                                     \
    })

static uint8_t *room(struct counting *counting, size_t size)
{
    uint8_t *made = counting->error ? NULL : clc_arena_array(&counting->arena, size + 1, 1);
    if (!made && !counting->error)
        counting->error = -1;
    return made;
}

static void open_host(struct counting *counting, const struct cuda_context *context)
{
    CUPTI(cuptiProfilerInitialize, );
    const char *chip = CUPTI(cuptiDeviceGetChipName, .device = (size_t)context->device).chip;
    size_t size = CUPTI(cuptiProfilerGetCounterAvailability, .context = context->handle).size;
    uint8_t *available = room(counting, size);
    CUPTI(cuptiProfilerGetCounterAvailability, context->handle, size, available);
    counting->host = CUPTI(cuptiProfilerHostInitialize, .chip = chip, .available = available).host;
    /* One at a time, since a GPU may lack some. */
    for (size_t i = 0; i < CLC_GPU_COUNTER_COUNT && !counting->error; i++) {
        const char **name = &counting->names[counting->count];
        if (!(*name = metrics[i].name))
            continue;
        CUPTI(cuptiProfilerHostConfigAddMetrics, counting->host, name, 1);
        counting->count += !counting->error;
        counting->error = 0;
    }
}

static void configure(struct counting *counting, const struct cuda_context *context)
{
    size_t size = CUPTI(cuptiProfilerHostGetConfigImageSize, .host = counting->host).size;
    uint8_t *image = room(counting, size);
    CUPTI(cuptiProfilerHostGetConfigImage, counting->host, size, image);
    void *profiler = counting->profiler =
        CUPTI(cuptiRangeProfilerEnable, .context = context->handle).profiler;
    counting->data_size = CUPTI(cuptiRangeProfilerGetCounterDataSize, profiler, counting->names,
                                counting->count, .ranges = 1, .nodes = 1)
                              .size;
    counting->data = room(counting, counting->data_size);
    CUPTI(cuptiRangeProfilerCounterDataImageInitialize, profiler, counting->data_size,
          counting->data);
    CUPTI(cuptiRangeProfilerSetConfig, profiler, size, image, counting->data_size, counting->data,
          CUPTI_RANGE_FOR_EACH_KERNEL, CUPTI_CALLER_REPLAYS, .ranges = 1, .levels = 1,
          .least_level = 1, .level = 1);
}

void clc_cuda_begin_pass(struct counting *counting)
{
    CUPTI(cuptiRangeProfilerStart, counting->profiler);
}

void clc_cuda_end_pass(struct counting *counting)
{
    counting->done = CUPTI(cuptiRangeProfilerStop, .profiler = counting->profiler).done;
}

static void evaluate(struct counting *counting, double *values)
{
    double found[CLC_GPU_COUNTER_COUNT];
    CUPTI(cuptiRangeProfilerDecodeData, .profiler = counting->profiler);
    CUPTI(cuptiProfilerHostEvaluateToGpuValues, counting->host, counting->data, counting->data_size,
          0, counting->names, counting->count, found);
    for (size_t i = 0, next = 0; !counting->error && next < counting->count; i++)
        if (metrics[i].name == counting->names[next])
            values[i] = found[next++] * metrics[i].factor;
}

static const char *explain(const struct counting *counting)
{
    switch (counting->error) {
    case 0:
        return NULL;
    case CUPTI_NOT_PERMITTED:
    case CUPTI_NOT_PERMITTED_IN_GUEST:
        return "not permitted: run as root, or load the nvidia module with "
               "NVreg_RestrictProfilingToAdminUsers=0";
    case CUPTI_BUSY:
    case CUPTI_SUBSCRIBED:
        return "another profiler has the counters: end it, or pause DCGM";
    default:
        return "CUPTI cannot profile here: it needs version 12.6, and a GPU that is not shared by "
               "MPS or a sandbox";
    }
}

static void end_counting(struct counting *counting)
{
    counting->error = 0;
    if (counting->profiler)
        CUPTI(cuptiRangeProfilerDisable, counting->profiler);
    counting->error = 0;
    if (counting->host)
        CUPTI(cuptiProfilerHostDeinitialize, counting->host);
    clc_arena_free(&counting->arena);
}

clc_status clc_cuda_count(void *opened, void *kernel, struct clc_count_request *request)
{
    static void *library;
    struct cuda_context *context = opened;
    request->values[CLC_GPU_REGISTERS] = (double)clc_cuda_registers(kernel);
    if (!library && !(library = clc_toolkit_open(&clc_cu, "cupti"))) {
        request->absent = "CUPTI was not found: " CLC_TOOLKIT_ADVICE("cupti");
        return clc_ok();
    }
    struct counting counting = {.library = library};
    clc_status status = clc_ok();
    cuda_enter(context);
    open_host(&counting, context);
    configure(&counting, context);
    context->counting = &counting;
    for (int pass = 0; !counting.error && !counting.done && !clc_failed(status); pass++) {
        status = request->run(request->argument);
        counting.error = pass < MOST_PASSES ? counting.error : -1;
    }
    context->counting = NULL;
    if (!clc_failed(status))
        evaluate(&counting, request->values);
    request->absent = explain(&counting);
    /* It ran well without them. */
    if (status.code == CLC_RUNTIME) {
        clc_worker_device_lost();
        clc_worker_excuse_loss();
        request->absent = "the GPU failed while it counted: give it no other work meanwhile";
        status = clc_ok();
    }
    end_counting(&counting);
    return status;
}
