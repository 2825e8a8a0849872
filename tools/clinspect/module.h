/* `clinspect source` for a CUDA module that has no source. */
#ifndef CLC_TOOLS_CLINSPECT_MODULE_H
#define CLC_TOOLS_CLINSPECT_MODULE_H

#include "format/launch.h"

/* Prints the PTX that has the launch's kernel, or else writes the cubin for its GPU. */
CLC_CHECKED clc_status show_module(struct clc_reader *reader, const struct clc_launch_view *view,
                                   bool json);

#endif
