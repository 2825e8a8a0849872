/* Inside the replay library: makes an OpenCL program from a recorded build. */
#ifndef CLC_REPLAY_CORE_BUILD_H
#define CLC_REPLAY_CORE_BUILD_H

#include "format/source/tree.h"
#include "replay/core/job.h"

struct clc_build_request {
    struct clc_reader *reader;
    cl_context context;
    const struct clc_target *target;
    const struct clc_device *recorded; /* the device that `target` stands in for */
    bool binary;
    const struct clc_overrides *overrides; /* never NULL */
    const char *kernel;     /* the overrides apply to the part of a linked program that names it */
    struct clc_buffer *log; /* gets the log of a step that fails, followed by a NUL */
};

/* The part of the overrides that is about the program. */
struct clc_source_edits clc_overrides_edits(const struct clc_overrides *overrides);

/* The caller releases the program. */
CLC_CHECKED clc_status clc_build_program(const struct clc_build_request *request, uint64_t build,
                                         cl_program *program);

/* One step of that, which loads the build's IL, binary or built-in kernels, or fails. */
CLC_CHECKED clc_status clc_load_program(const struct clc_build_request *request,
                                        const struct clc_build *build, struct clc_arena *arena,
                                        cl_program *program);
/* Loads the binary that the recorded device made of the build. */
CLC_CHECKED clc_status clc_load_recorded_binary(const struct clc_build_request *request,
                                                const struct clc_build *build,
                                                struct clc_arena *arena, cl_program *program);

#endif
