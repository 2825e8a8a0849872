/* What a kernel's source suggests that it does with addresses. It is a guess, and only decides
 * where capture looks for them. Any thread may call this. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_POINTER_USES_H
#define CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_POINTER_USES_H

#include "capture/backends/opencl/programs/program.h"

enum {
    USES_KNOWN = 1 << 0,
    USES_STORED_POINTERS = 1 << 1, /* a member, or what a pointer points to, is a pointer */
    USES_FLOAT_MEMBERS = 1 << 2,
    USES_POINTER_CASTS = 1 << 3, /* of what may be an integer */
    USES_ADDRESS_AS_NUMBER = 1 << 4,
    USES_UNSEEN = 1 << 5, /* there is no source to go by */
};

/* Accepts NULL. */
unsigned pointer_uses_of(const struct build *build);

#endif
