/* OpenMP's constructs and operations, written as calls. Any thread, once the recorder started. */
#ifndef CLC_CAPTURE_BACKENDS_OPENMP_CALLS_H
#define CLC_CAPTURE_BACKENDS_OPENMP_CALLS_H

#include "capture/host/stacks/call_paths.h"

#include <stdbool.h>
#include <stddef.h>

/* These numbers are on disk. */
enum omp_function {
    OMP_TARGET,
    OMP_TARGET_ENTER_DATA,
    OMP_TARGET_EXIT_DATA,
    OMP_TARGET_UPDATE,
    OMP_ALLOC,
    OMP_DELETE,
    OMP_TO_DEVICE,
    OMP_FROM_DEVICE,
    OMP_BETWEEN_DEVICES,
    OMP_ASSOCIATE,
    OMP_DISASSOCIATE,
    OMP_SUBMIT,
    OMP_MEMSET,
};

/* A call records those of these fields that its function has as parameters. */
struct omp_call {
    enum omp_function function;
    int device, source_device;
    size_t bytes;
    const void *host_address, *device_address, *source_address;
    unsigned teams;
    /* Set by omp_call_enter(). */
    uint64_t id;
    struct call_site site;
};

void omp_calls_start(void);
/* An operation inside a construct has that construct's site. Without one, `construct` is NULL. */
void omp_call_enter(struct omp_call *call, const struct omp_call *construct,
                    const void *return_address);
void omp_call_return(const struct omp_call *call);

#endif
