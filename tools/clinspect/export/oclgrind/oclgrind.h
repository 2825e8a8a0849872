/* The parts of the export for oclgrind-kernel. Its file names a program, a kernel and two ranges,
 * and then gives each argument as `<size=BYTES TYPE ...>` and its numbers. */
#ifndef CLC_TOOLS_CLINSPECT_EXPORT_OCLGRIND_OCLGRIND_H
#define CLC_TOOLS_CLINSPECT_EXPORT_OCLGRIND_OCLGRIND_H

#include "tools/clinspect/export/standalone.h"

#include <stdio.h>

/* Why such a file cannot hold the launch's arguments, or NULL. */
const char *oclgrind_obstacle(struct clc_reader *reader, const struct clc_launch_view *view);
CLC_CHECKED clc_status oclgrind_write_argument(struct standalone *launch, size_t index, FILE *out);

#endif
