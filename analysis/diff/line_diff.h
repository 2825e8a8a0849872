/* Shows how two texts differ, line by line. */
#ifndef CLC_ANALYSIS_DIFF_LINE_DIFF_H
#define CLC_ANALYSIS_DIFF_LINE_DIFF_H

#include "base/buffer.h"

/* Appends the hunks of a unified diff, cut short after a few hundred lines. */
void diff_lines(const char *expected, const char *actual, struct clc_buffer *out);

#endif
