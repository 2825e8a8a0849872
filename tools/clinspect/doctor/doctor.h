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
    struct clc_buffer found;
    const char *remedy; /* NULL where there is nothing to mend */
};

/* `scratch` is a directory that all checks share. They are meant to run in this order. */
enum verdict check_loader(const char *scratch, struct finding *finding);
enum verdict check_platforms(const char *scratch, struct finding *finding);
enum verdict check_layers(const char *scratch, struct finding *finding);
enum verdict check_capture(const char *scratch, struct finding *finding);
enum verdict check_replay(const char *scratch, struct finding *finding);
enum verdict check_counters(const char *scratch, struct finding *finding);
enum verdict check_call_paths(const char *scratch, struct finding *finding);
enum verdict check_types(const char *scratch, struct finding *finding);
enum verdict check_space(const char *scratch, struct finding *finding);

enum probe {
    PROBE_NONE,
    PROBE_LOADER,
    PROBE_PLATFORMS,
    PROBE_KERNEL
};

/* What the child does, as `clinspect doctor --probe NAME`. It prints what it finds. */
CLC_CHECKED clc_status run_probe(enum probe probe);

#endif
