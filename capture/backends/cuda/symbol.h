/* What a kernel's mangled name tells. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_SYMBOL_H
#define CLC_CAPTURE_BACKENDS_CUDA_SYMBOL_H

#include "format/record/records.h"

/* Its readable name without parameters, from malloc(). NULL where it is not mangled. */
char *symbol_readable(const char *symbol);
/* Gives the plain numbers among its `count` parameters their types, as OpenCL C spells them. A
 * 64-bit integer may be an address, and a pointer's allocation may be a pool, so those get none. */
void symbol_types(const char *symbol, const struct clc_span *places, size_t count,
                  struct clc_kernel_parameter *parameters);

#endif
