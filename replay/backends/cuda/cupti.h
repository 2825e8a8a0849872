/* The blocks that CUPTI's range profiler takes, each named as its function is. A block opens with
 * its size up to the end of its last member. tests/cuda/cupti_layout.c checks them. */
#ifndef CLC_REPLAY_BACKENDS_CUDA_CUPTI_H
#define CLC_REPLAY_BACKENDS_CUDA_CUPTI_H

#include <stddef.h>
#include <stdint.h>

struct cupti_head {
    size_t size;
    void *reserved;
};

#define CUPTI_BLOCK(function, members)                                                             \
    struct function {                                                                              \
        struct cupti_head head;                                                                    \
        members char end[0];                                                                       \
    }

// clang-format off
CUPTI_BLOCK(cuptiProfilerInitialize, );
CUPTI_BLOCK(cuptiDeviceGetChipName, size_t device; const char *chip;);
CUPTI_BLOCK(cuptiProfilerGetCounterAvailability, void *context; size_t size; uint8_t *image;);
CUPTI_BLOCK(cuptiProfilerHostInitialize,
            int type; const char *chip; const uint8_t *available; void *host;);
CUPTI_BLOCK(cuptiProfilerHostDeinitialize, void *host;);
CUPTI_BLOCK(cuptiProfilerHostConfigAddMetrics, void *host; const char **metrics; size_t count;);
CUPTI_BLOCK(cuptiProfilerHostGetConfigImageSize, void *host; size_t size;);
CUPTI_BLOCK(cuptiProfilerHostGetConfigImage, void *host; size_t size; uint8_t *image;);
CUPTI_BLOCK(cuptiProfilerHostEvaluateToGpuValues,
            void *host; const uint8_t *data; size_t size; size_t range;
            const char **metrics; size_t count; double *values;);
CUPTI_BLOCK(cuptiRangeProfilerEnable, void *context; void *profiler;);
CUPTI_BLOCK(cuptiRangeProfilerDisable, void *profiler;);
CUPTI_BLOCK(cuptiRangeProfilerGetCounterDataSize,
            void *profiler; const char **metrics; size_t count; size_t ranges; uint32_t nodes;
            size_t size;);
CUPTI_BLOCK(cuptiRangeProfilerCounterDataImageInitialize,
            void *profiler; size_t size; uint8_t *data;);
CUPTI_BLOCK(cuptiRangeProfilerSetConfig,
            void *profiler; size_t image_size; const uint8_t *image; size_t data_size;
            uint8_t *data; int ranging; int replaying; size_t ranges; uint16_t levels;
            uint16_t least_level; size_t pass; uint16_t level;);
CUPTI_BLOCK(cuptiRangeProfilerStart, void *profiler;);
CUPTI_BLOCK(cuptiRangeProfilerStop, void *profiler; size_t pass; size_t level; uint8_t done;);
CUPTI_BLOCK(cuptiRangeProfilerDecodeData, void *profiler; size_t dropped;);
// clang-format on

enum {
    CUPTI_RANGE_FOR_EACH_KERNEL = 1,
    CUPTI_CALLER_REPLAYS = 3,
    CUPTI_BUSY = 26,
    CUPTI_NOT_PERMITTED = 35,
    CUPTI_SUBSCRIBED = 39,
    CUPTI_NOT_PERMITTED_IN_GUEST = 40
};

#endif
