/* What a kernel's mangled name tells. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_SYMBOL_H
#define CLC_CAPTURE_BACKENDS_CUDA_SYMBOL_H

#include "base/arena.h"
#include "format/record/records.h"

/* Its readable name without parameters, from malloc(). NULL where it is not mangled. */
char *symbol_readable(const char *symbol);
/* Gives those of its `count` parameters that are numbers, or point to numbers, their types, as
 * OpenCL C spells them. */
void symbol_types(const char *symbol, const struct clc_span *places, size_t count,
                  struct clc_arena *arena, struct clc_kernel_parameter *parameters);
/* Gives them their names from the kernel's source, and their types too unless it is `mangled`. It
 * gives nothing where the text does not agree with `places`. */
void symbol_declared(const char *source, const char *options, const char *name, bool mangled,
                     const struct clc_span *places, size_t count, struct clc_arena *arena,
                     struct clc_kernel_parameter *parameters);

#endif
