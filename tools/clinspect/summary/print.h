/* Presents what a capture holds, for `clinspect CAPTURE` and the report. */
#ifndef CLC_TOOLS_CLINSPECT_SUMMARY_PRINT_H
#define CLC_TOOLS_CLINSPECT_SUMMARY_PRINT_H

#include "analysis/summary/summary.h"
#include "base/text/json.h"
#include "tools/common/selection.h"

/* Looks for NaN and Inf for a short while. It is in nans/mention.c. */
void summary_find_nans(struct capture_summary *summary, const struct clc_selection *selection);

CLC_CHECKED clc_status summary_print(struct capture_summary *summary);
CLC_CHECKED clc_status summary_print_json(struct capture_summary *summary);
/* Writes the members of an open object. */
void summary_write_json(struct capture_summary *summary, struct clc_json *json);

/* Appends a shell command: `program`, a path to the capture, and --process where it is needed. */
void process_command(struct clc_buffer *out, const char *program, struct clc_capture *capture,
                     const char *path, unsigned process);

#endif
