/* Compiles only if our blocks for CUPTI are laid out as NVIDIA's headers have them. */
#include "replay/backends/cuda/cupti.h"

#include <stdbool.h>

#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#define SAME(ours, member, theirs, their_member)                                                   \
    _Static_assert(offsetof(struct cupti##ours, member) ==                                         \
                           offsetof(CUpti_##theirs##_Params, their_member) &&                      \
                       sizeof((struct cupti##ours *)0)->member ==                                  \
                           sizeof((CUpti_##theirs##_Params *)0)->their_member,                     \
                   #ours "." #member)

SAME(ProfilerInitialize, head.reserved, Profiler_Initialize, pPriv);
SAME(DeviceGetChipName, chip, Device_GetChipName, pChipName);
SAME(ProfilerGetCounterAvailability, image, Profiler_GetCounterAvailability,
     pCounterAvailabilityImage);
SAME(ProfilerHostInitialize, chip, Profiler_Host_Initialize, pChipName);
SAME(ProfilerHostInitialize, host, Profiler_Host_Initialize, pHostObject);
SAME(ProfilerHostDeinitialize, host, Profiler_Host_Deinitialize, pHostObject);
SAME(ProfilerHostConfigAddMetrics, count, Profiler_Host_ConfigAddMetrics, numMetrics);
SAME(ProfilerHostGetConfigImageSize, size, Profiler_Host_GetConfigImageSize, configImageSize);
SAME(ProfilerHostGetConfigImage, image, Profiler_Host_GetConfigImage, pConfigImage);
SAME(ProfilerHostEvaluateToGpuValues, range, Profiler_Host_EvaluateToGpuValues, rangeIndex);
SAME(ProfilerHostEvaluateToGpuValues, values, Profiler_Host_EvaluateToGpuValues, pMetricValues);
SAME(RangeProfilerEnable, profiler, RangeProfiler_Enable, pRangeProfilerObject);
SAME(RangeProfilerDisable, profiler, RangeProfiler_Disable, pRangeProfilerObject);
SAME(RangeProfilerGetCounterDataSize, nodes, RangeProfiler_GetCounterDataSize,
     maxNumRangeTreeNodes);
SAME(RangeProfilerGetCounterDataSize, size, RangeProfiler_GetCounterDataSize, counterDataSize);
SAME(RangeProfilerCounterDataImageInitialize, data, RangeProfiler_CounterDataImage_Initialize,
     pCounterData);
SAME(RangeProfilerSetConfig, replaying, RangeProfiler_SetConfig, replayMode);
SAME(RangeProfilerSetConfig, least_level, RangeProfiler_SetConfig, minNestingLevel);
SAME(RangeProfilerSetConfig, level, RangeProfiler_SetConfig, targetNestingLevel);
SAME(RangeProfilerStart, profiler, RangeProfiler_Start, pRangeProfilerObject);
SAME(RangeProfilerStop, done, RangeProfiler_Stop, isAllPassSubmitted);
SAME(RangeProfilerDecodeData, dropped, RangeProfiler_DecodeData, numOfRangeDropped);

_Static_assert(CUPTI_PROFILER_TYPE_RANGE_PROFILER == 0 &&
                   (int)CUPTI_RANGE_FOR_EACH_KERNEL == CUPTI_AutoRange &&
                   (int)CUPTI_CALLER_REPLAYS == CUPTI_UserReplay &&
                   (int)CUPTI_BUSY == CUPTI_ERROR_HARDWARE_BUSY &&
                   (int)CUPTI_NOT_PERMITTED == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES &&
                   (int)CUPTI_SUBSCRIBED == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED &&
                   (int)CUPTI_NOT_PERMITTED_IN_GUEST ==
                       CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES,
               "constants");
