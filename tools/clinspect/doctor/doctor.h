/* The parts of `clinspect doctor`. OpenCL is only ever loaded in a child process, so clinspect
 * starts without a loader, and outlives a driver that crashes. */
#ifndef CLC_TOOLS_CLINSPECT_DOCTOR_DOCTOR_H
#define CLC_TOOLS_CLINSPECT_DOCTOR_DOCTOR_H

#include "base/buffer.h"

enum verdict {
    VERDICT_OK,
    VERDICT_WARNING,
    VERDICT_FAILED
};

struct finding {
    const char *scratch; /* a directory that all checks share */
    struct clc_buffer found;
    const char *remedy; /* NULL where there is nothing to mend */
};

typedef enum verdict checker(struct finding *finding);
/* They are meant to run in this order. */
checker check_loader, check_platforms, check_layers, check_capture, check_replay, check_counters,
    check_call_paths, check_types, check_space;

enum probe {
    PROBE_NONE,
    PROBE_LOADER,
    PROBE_PLATFORMS,
    PROBE_KERNEL
};

/* What the child does, as `clinspect doctor --probe NAME`. It prints what it finds. */
CLC_CHECKED clc_status run_probe(enum probe probe);

#endif
