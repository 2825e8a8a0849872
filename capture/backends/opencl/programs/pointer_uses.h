/* What a kernel's source suggests that it does with addresses. It is a guess, and only decides
 * where capture looks for them. Any thread may call this. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_POINTER_USES_H
#define CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_POINTER_USES_H

#include "capture/backends/opencl/programs/program.h"
#include "capture/launch/launch.h"

/* The USES_ bits. Accepts NULL. */
unsigned pointer_uses_of(const struct build *build);

#endif
