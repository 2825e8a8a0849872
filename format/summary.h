/* The manifest's account of a capture, for people and scripts. One process at a time for each
 * capture, and one thread. */
#ifndef CLC_FORMAT_SUMMARY_H
#define CLC_FORMAT_SUMMARY_H

#include "format/capture.h"

/* Replaces the manifest in `path`. `capture` is NULL for a run that has only just started. */
CLC_CHECKED clc_status clc_summary_write(const char *path, struct clc_capture *capture,
                                         const struct clc_run *run);

#endif
