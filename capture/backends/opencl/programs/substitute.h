/* --replace on OpenCL: the app keeps its own kernel, and a substitute is launched with its
 * arguments. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_SUBSTITUTE_H
#define CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_SUBSTITUTE_H

#include "capture/backends/opencl/programs/kernel.h"

/* Gives a call with a kernel to `launch`, changed to the substitute where it is replaced. */
void substitute_launch(struct api_call *call, hook *launch);
/* For the destructors of their originals. */
void substitute_release_kernel(cl_kernel substitute);
void substitute_release_programs(struct substitute_program *programs);

#endif
