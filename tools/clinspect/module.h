/* `clinspect source` for a CUDA module that has no source. */
#ifndef CLC_TOOLS_CLINSPECT_MODULE_H
#define CLC_TOOLS_CLINSPECT_MODULE_H

#include "format/launch.h"

#include <stdio.h>

/* Prints the PTX that has the launch's kernel, or else writes the cubin for its GPU. */
CLC_CHECKED clc_status show_module(struct clc_reader *reader, const struct clc_launch_view *view,
                                   bool json);
/* Where several programs have the kernel, says which this is, and ends the source in `out` with the
 * line that tells --replace. `out` may be NULL. */
CLC_CHECKED clc_status print_program_line(struct clc_reader *reader,
                                          const struct clc_launch_view *view, FILE *out);

#endif
