/* A recorded module, as loaded. It is the backend's `program`. */
#ifndef CLC_REPLAY_BACKENDS_CUDA_MODULE_H
#define CLC_REPLAY_BACKENDS_CUDA_MODULE_H

#include "replay/backends/cuda/state.h"

struct cuda_module {
    CUmodule handle;
    uint64_t call;    /* that loaded it in the app, and so made its variables */
    char *symbol;     /* of the kernel that it was compiled for, or NULL */
    char misfit[256]; /* which GPUs it has code for, in case it does not load on this one */
    /* For variables.c. */
    struct clc_address_map seen; /* the variables that a launch has had */
    struct clc_buffer links;     /* the addresses that the driver put in those */
};

CLC_CHECKED clc_status clc_cuda_find_function(const struct cuda_module *module,
                                              const struct clc_kernel *kernel,
                                              CUfunction *function);
/* Compiles the build's source, or the edits', and loads it. */
CLC_CHECKED clc_status clc_cuda_load_source(const struct cuda_context *context,
                                            const struct clc_build_request *request,
                                            const struct clc_build *build, struct clc_arena *arena,
                                            struct cuda_module *module);

#endif
