/* Tells from a kernel's text that it only stores through an argument. Any thread. */
#ifndef CLC_ANALYSIS_SHARE_STORES_H
#define CLC_ANALYSIS_SHARE_STORES_H

#include "format/launch.h"

/* True for a write-only image, and where the kernel names the argument, or a pointer that it
 * derives from it, only as `name[...] = `, and no directive names them. False wherever
 * that cannot be told. */
bool clc_only_stores(struct clc_reader *reader, const struct clc_launch_view *view, size_t index);

#endif
