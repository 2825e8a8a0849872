/* Modules, libraries and their kernels. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_MODULE_H
#define CLC_CAPTURE_BACKENDS_CUDA_MODULE_H

#include "capture/backends/cuda/state.h"
#include "capture/launch/launch.h"

/* A kernel as it is for a launch. It lasts as long as the app may launch it. */
struct cuda_kernel {
    uint64_t id;
    struct image *image; /* the code that holds it, or NULL */
    const char *name, *symbol;
    const char *reason, *caveat; /* for each launch, or NULL */
    uint32_t fingerprint;        /* of its image, or 0 */
    bool prints, is_new;
    uint64_t cluster[3]; /* as set on the function, like the next */
    uint32_t carveout;
    const struct clc_span *parameters; /* where each lies in a packed block */
    size_t parameter_count;
};

/* `handle` is a CUfunction or a CUkernel. The first call saves its module, and writes its record.
 * False: the driver does not know it either. */
bool cuda_kernel_of(void *handle, const struct device *device, struct cuda_kernel *kernel);
/* After the arguments: adds the variables of the launch's module to what it reaches. */
void cuda_reach_variables(struct launch *launch, struct image *image);
/* Held, or NULL. */
struct allocation *cuda_variable_of(const struct image *image, const char *name);
/* Appends their names, each with its NUL. */
void cuda_list_variables(struct image *image, struct clc_buffer *names);
/* What the app gave NVRTC for it, or "". Both accept NULL. */
const char *cuda_options_of(const struct image *image);

hook cuda_hook_load, cuda_hook_unload, cuda_hook_derive, cuda_hook_variable, cuda_hook_attribute,
    cuda_hook_reference;

#endif
