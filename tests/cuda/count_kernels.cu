/* Counts the kernels that any CUDA program runs, with CUPTI and without clcapture:
 *
 *     nvcc -shared -Xcompiler -fPIC count_kernels.cu -lcupti -o count_kernels.so
 *     CUDA_INJECTION64_PATH=$PWD/count_kernels.so PROGRAM
 */
#include <atomic>
#include <cupti.h>
#include <stdio.h>
#include <stdlib.h>

static std::atomic<size_t> kernels;

static void give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = (uint8_t *)malloc(*size = 1 << 20);
    *most_records = 0;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                        size_t filled)
{
    for (CUpti_Activity *record = NULL;
         cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS;)
        kernels += record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
    free(buffer);
}

static void report(void)
{
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    fprintf(stderr, "CUPTI counted %zu kernels\n", (size_t)kernels);
}

extern "C" int InitializeInjection(void)
{
    return cuptiActivityRegisterCallbacks(give_buffer, take_buffer) == CUPTI_SUCCESS &&
           cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) == CUPTI_SUCCESS &&
           atexit(report) == 0;
}
