/* Platforms and devices, which are recorded when first met and never forgotten. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_DEVICE_H
#define CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_DEVICE_H

#include "capture/backends/opencl/objects/object.h"

struct device {
    struct object object;
    cl_platform_id platform;
    bool is_cpu, shares_host_memory;
    bool hangs_on_gates; /* a command that waits for a user event deadlocks it */
    /* Whether it gives argument information unasked, for a build without and with options:
     * 0 until probed, then 1 or -1. */
    atomic_int gives_argument_info[2];
};

/* For a handle that the driver has accepted. NULL: out of memory. */
struct device *device_of(cl_device_id handle);

/* An address in the library of its driver, whatever layers lie between. */
static inline const void *device_driver_code(const struct device *device)
{
    return (const void *)(*(const cl_icd_dispatch **)device->object.handle)->clFinish;
}

#endif
