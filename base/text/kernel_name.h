/* Shortens the names of C++ kernels, which can run to a thousand characters, for tables and
 * messages. Any thread may call it. */
#ifndef CLC_BASE_TEXT_KERNEL_NAME_H
#define CLC_BASE_TEXT_KERNEL_NAME_H

#include "base/text/human.h"

/* A name that fits stays whole. A template's becomes its function and the words that tell most, as
 * in "elementwise_kernel<MulFunctor, float...>". Any other loses its middle. */
struct clc_human clc_human_kernel(const char *name);
/* Where the function's own name starts, after its namespaces, and how long it is. */
const char *clc_kernel_function(const char *name, size_t *size);

#endif
