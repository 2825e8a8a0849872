/* The OpenCL objects with which device_diff.c works on one device. One thread at a time. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_DIGESTER_H
#define CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_DIGESTER_H

#include "capture/backends/opencl/objects/context.h"

enum {
    DIGEST_BATCH = 1 << 16, /* chunks for each run of the kernel */
    WINDOW_CHUNKS = 256,    /* in each half of the pinned memory */
};

struct digest {
    cl_ulong halves[2];
};

struct device_diff {
    struct device_diff *next;
    const struct device *device;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    size_t group_size;
    cl_context context;
    cl_mem digests, pinned, relay;
    uint8_t *window;       /* NULL where the device could not give us all this */
    struct digest *staged; /* pinned too */
};

/* NULL: out of memory. */
struct device_diff *digester_new(const struct queue *queue);
void digester_free(struct device_diff *diff);
/* Room on the device for one half of the pinned memory, made on first use. Chunks that the host may
 * not read pass through it. NULL: the device has no room. */
cl_mem digester_relay(struct device_diff *diff);
/* Leaves in `staged` the digests of `count` chunks from number `first`. */
cl_int digester_run(struct device_diff *diff, cl_command_queue queue, cl_mem buffer, cl_ulong size,
                    cl_ulong first, size_t count);

#endif
