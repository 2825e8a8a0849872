/* The devices of this machine, and the choice of one to replay on. Listing them starts the vendors'
 * runtimes, which do not survive fork(): a program that has a worker does it there only. */
#ifndef CLC_REPLAY_ENGINE_DEVICE_H
#define CLC_REPLAY_ENGINE_DEVICE_H

#include "format/stream/reader.h"

/* The bits of a device record's `type`. */
enum {
    CLC_DEVICE_CPU = 2,
    CLC_DEVICE_GPU = 4,
    CLC_DEVICE_ACCELERATOR = 8,
    CLC_DEVICE_CUSTOM = 16,
};

/* A device here. Its texts are never NULL, and belong to its list's arena. */
struct clc_target {
    const struct clc_backend *backend;
    const char *id; /* for --device, such as "0:1" */
    const char *name, *vendor, *version, *driver;
    const char *platform_name, *platform_vendor, *platform_version;
    const char *nickname; /* what people call its platform, such as "pocl"; or "" */
    uint64_t type;
    uint32_t compute_units;
    uint64_t memory_size;
    size_t alignment;        /* that an argument's start needs, in bytes */
    const void *driver_code; /* any function of the library that prints for its kernels */
    void *handle;            /* the backend's */
    struct clc_target *next;
};

/* Zero-initialise it, and free its arena. */
struct clc_targets {
    /* A folder for the compiled kernels of a driver that is named by its file. NULL: it keeps none.
     */
    const char *cache;
    struct clc_target *first;
    struct clc_arena arena;
};

/* For a backend: appends a copy. */
CLC_CHECKED clc_status clc_targets_add(struct clc_targets *targets,
                                       const struct clc_target *target);
/* Adds the devices of one backend, unless they are there, or with NULL of every one. Fails where
 * there is none. Where `selection` names a driver's file, this process loads no other driver. */
CLC_CHECKED clc_status clc_targets_list(struct clc_targets *targets,
                                        const struct clc_backend *backend, const char *selection);
/* `selection` is an id, some of a device's or platform's name, a driver's file, or NULL for any
 * device. Among those that fit and have its API, takes the closest to `recorded`. */
CLC_CHECKED clc_status clc_targets_choose(const struct clc_targets *targets, const char *selection,
                                          const struct clc_device *recorded,
                                          const struct clc_target **target);

/* Whether this --device text, which may be NULL, names an .icd file or a library. */
bool clc_driver_is_named(const char *selection);
/* Whether it is the same model of device under the same runtime, as far as its name tells. */
bool clc_target_is_recorded(const struct clc_target *target, const struct clc_device *recorded);

#endif
