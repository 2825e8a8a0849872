/* --replace on OpenCL: the app keeps its own kernel, and a substitute is launched with its
 * arguments. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_SUBSTITUTE_H
#define CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_SUBSTITUTE_H

#include "capture/backends/opencl/programs/kernel.h"

struct substitute_sizes {
    uint64_t global[3], local[3];
};

/* Where the kernel is replaced, changes the enqueue to launch its substitute, and returns that. The
 * call may then point into `sizes`. */
struct kernel *substitute_take_over(struct api_call *call, struct kernel *kernel,
                                    struct substitute_sizes *sizes);
/* For the destructors of their originals. */
void substitute_release_kernel(cl_kernel substitute);
void substitute_release_programs(struct substitute_program *programs);

#endif
