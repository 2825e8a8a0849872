/* The parts of `clinspect doctor`. A driver is only ever loaded in a child process, so clinspect
 * starts without one, and outlives a driver that crashes. */
#ifndef CLC_TOOLS_CLINSPECT_DOCTOR_DOCTOR_H
#define CLC_TOOLS_CLINSPECT_DOCTOR_DOCTOR_H

#include "base/buffer.h"

enum verdict {
    VERDICT_OK,
    VERDICT_WARNING,
    VERDICT_FAILED,
    VERDICT_UNUSABLE, /* this API is; the machine fails only if no other works */
    VERDICT_ABSENT    /* the same, but most machines lack it, so it gets no warning */
};

struct finding {
    const char *scratch; /* a directory that all checks share */
    struct clc_buffer found;
    const char *remedy; /* NULL where there is nothing to mend */
};

typedef enum verdict checker(struct finding *finding);
/* They are meant to run in this order. */
checker check_cuda, check_cuda_capture, check_cuda_replay, check_cuda_toolkit;
checker check_loader, check_platforms, check_layers, check_capture, check_replay, check_counters,
    check_call_paths, check_types, check_space;

enum probe {
    PROBE_NONE,
    PROBE_LOADER,
    PROBE_PLATFORMS,
    PROBE_KERNEL,
    PROBE_CUDA,
    PROBE_CUDA_KERNEL,
    PROBE_CUDA_TOOLKIT
};

#define NO_CUDA_DRIVER "this machine has no NVIDIA driver"

/* What the child does, as `clinspect doctor --probe NAME`. It prints what it finds. */
CLC_CHECKED clc_status run_probe(enum probe probe);
CLC_CHECKED clc_status run_cuda_probe(enum probe probe);

#endif
