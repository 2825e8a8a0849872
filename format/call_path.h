/* Reads call paths back from a capture, and words their frames. One thread at a time, as for the
 * reader. All memory belongs to the arena. */
#ifndef CLC_FORMAT_CALL_PATH_H
#define CLC_FORMAT_CALL_PATH_H

#include "format/record/profile.h"
#include "format/stream/reader.h"

/* The frames of the path with this id, innermost first. */
CLC_CHECKED clc_status clc_path_load(struct clc_reader *reader, uint64_t path,
                                     struct clc_arena *arena, struct clc_frame **frames,
                                     size_t *count);

/* The function, else "library+0xADDRESS", else "[unknown]". NULL when memory runs out. */
const char *clc_frame_name(const struct clc_frame *frame, struct clc_arena *arena);
/* "file.c:LINE" without its folder, else "library+0xADDRESS", else "[unknown]". NULL likewise. */
const char *clc_frame_place(const struct clc_frame *frame, struct clc_arena *arena);

#endif
