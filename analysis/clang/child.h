/* Runs a function in a child process that has libclang, bounded time and memory, and no output. */
#ifndef CLC_ANALYSIS_CLANG_CHILD_H
#define CLC_ANALYSIS_CLANG_CHILD_H

#include "base/buffer.h"

/* Gives the function's status, and appends what it put in its `answer`. */
CLC_CHECKED clc_status clc_clang_child(clc_status (*work)(void *context, struct clc_buffer *answer),
                                       void *context, struct clc_buffer *answer);

#endif
