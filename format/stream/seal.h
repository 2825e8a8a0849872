/* Tidies the stream of a process that has ended: moves what its threads left in the live log into
 * blocks, and writes the index. A stream reads the same before and after. */
#ifndef CLC_FORMAT_STREAM_SEAL_H
#define CLC_FORMAT_STREAM_SEAL_H

#include "base/status.h"

/* Does nothing to a stream that is sealed, or whose process still runs. */
CLC_CHECKED clc_status clc_seal(const char *capture, unsigned number);

/* How many process numbers a capture directory has handed out. */
CLC_CHECKED clc_status clc_count_streams(const char *capture, unsigned *count);

#endif
