/* The OpenCL devices of this machine, and the choice of one to replay on.
 * These functions start the OpenCL runtimes, which do not survive fork(): a program that uses
 * worker.h calls them in its worker only. */
#ifndef CLC_REPLAY_CORE_DEVICE_H
#define CLC_REPLAY_CORE_DEVICE_H

#include "format/stream/reader.h"

#include <CL/cl.h>

struct clc_target {
    unsigned platform_index, device_index;
    cl_platform_id platform;
    cl_device_id device;
    const char *platform_name, *name, *vendor, *version, *driver, *extensions;
    cl_device_type type;
    cl_device_svm_capabilities svm;
    uint32_t compute_units;
    uint64_t memory_size, max_allocation;
    size_t alignment; /* of a sub-buffer's origin, in bytes */
};

struct clc_targets {
    struct clc_target *items;
    size_t count;
    struct clc_arena arena;
};

/* Fails where there is no device, and says what to install. Free `targets` in either case.
 * Where `selection` names a driver's file, that driver is the only one that this process loads. */
CLC_CHECKED clc_status clc_targets_open(const char *selection, struct clc_targets *targets);
void clc_targets_free(struct clc_targets *targets);

/* `selection` is PLATFORM:DEVICE, part of a device's or platform's name, a driver's file, or NULL
 * for any device. Among those that fit, takes the closest to `recorded`, which may be NULL. */
CLC_CHECKED clc_status clc_targets_choose(const struct clc_targets *targets, const char *selection,
                                          const struct clc_device *recorded,
                                          const struct clc_target **target);

bool clc_target_has_extension(const struct clc_target *target, const char *name);
bool clc_target_is_pocl(const struct clc_target *target);
/* Whether it is the same model of device under the same runtime, as far as its name tells. */
bool clc_target_is_recorded(const struct clc_target *target, const struct clc_device *recorded);

/* Success, or CLC_RUNTIME with a text such as "clCreateBuffer failed with CL_INVALID_VALUE". */
CLC_CHECKED clc_status clc_cl_status(cl_int error, const char *function);

#endif
