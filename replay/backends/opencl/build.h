/* Inside the OpenCL backend: creates the programs that have no source. */
#ifndef CLC_REPLAY_BACKENDS_OPENCL_BUILD_H
#define CLC_REPLAY_BACKENDS_OPENCL_BUILD_H

#include "replay/backends/opencl/opencl.h"

struct clc_builder {
    const struct clc_opencl *cl;
    const struct clc_build_request *request;
    struct clc_arena arena;
    size_t units; /* of a linked program, so far */
};

/* Loads the build's IL, binary or built-in kernels, or fails. */
CLC_CHECKED clc_status clc_load_program(struct clc_builder *builder, const struct clc_build *build,
                                        cl_program *program);
/* Loads the binary that the recorded device made of the build. */
CLC_CHECKED clc_status clc_load_recorded_binary(struct clc_builder *builder,
                                                const struct clc_build *build, cl_program *program);

#endif
