/* What the parts of the CUDA backend share. The functions are entries of its table. */
#ifndef CLC_REPLAY_BACKENDS_CUDA_STATE_H
#define CLC_REPLAY_BACKENDS_CUDA_STATE_H

#include "base/address_map.h"
#include "format/api/cuda/driver.h"
#include "replay/engine/backend.h"

extern struct clc_cuda_driver clc_cu;
#define CU_TRY(call, what) CLC_TRY(clc_cuda_status(clc_cu.call, what))

/* A device's primary context, and the addresses that are reserved for recorded memory. */
struct cuda_context {
    CUdevice device;
    CUcontext handle;
    CUevent start, end;
    size_t granule;                  /* the unit in which memory is mapped */
    struct clc_address_map runs;     /* the reserved addresses */
    struct clc_address_map granules; /* those that are mapped, with a count of their users */
    struct clc_address_map placed;   /* the memory that lies at its recorded address */
};

/* The worker may have several devices open. */
static inline void cuda_enter(const struct cuda_context *context)
{
    clc_cu.cuCtxSetCurrent(context->handle);
}

/* Before the context is made, since that takes addresses for itself. What cannot be had is left. */
void clc_cuda_reserve(struct cuda_context *context, struct clc_reader *reader);
void clc_cuda_unreserve(struct cuda_context *context);
clc_status clc_cuda_allocate(void *context, struct clc_memory *memory, uint64_t wanted);
void clc_cuda_release_memory(void *context, struct clc_memory *memory);

clc_status clc_cuda_build(void *context, const struct clc_build_request *request, void **program);
void clc_cuda_release_program(void *context, void *program);
clc_status clc_cuda_bind_kernel(void *context, void *program,
                                const struct clc_bind_request *request, void **kernel);
void clc_cuda_release_kernel(void *context, void *kernel);
clc_status clc_cuda_run(void *context, void *kernel, const struct clc_launch *launch, uint64_t *ns);
clc_status clc_cuda_limits(void *context, void *kernel, struct clc_limits *limits);

#endif
