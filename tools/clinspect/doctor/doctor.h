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

/* They are meant to run in this order. */
enum verdict check_loader(struct finding *finding);
enum verdict check_platforms(struct finding *finding);
enum verdict check_layers(struct finding *finding);
enum verdict check_capture(struct finding *finding);
enum verdict check_replay(struct finding *finding);
enum verdict check_counters(struct finding *finding);
enum verdict check_call_paths(struct finding *finding);
enum verdict check_types(struct finding *finding);
enum verdict check_space(struct finding *finding);

enum probe {
    PROBE_NONE,
    PROBE_LOADER,
    PROBE_PLATFORMS,
    PROBE_KERNEL
};

/* What the child does, as `clinspect doctor --probe NAME`. It prints what it finds. */
CLC_CHECKED clc_status run_probe(enum probe probe);

#endif
