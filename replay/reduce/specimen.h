/* A launch whose source, range and memory can be changed, and that can be written as a capture.
 * One thread at a time. */
#ifndef CLC_REPLAY_REDUCE_SPECIMEN_H
#define CLC_REPLAY_REDUCE_SPECIMEN_H

#include "analysis/share/copy.h"

/* The bytes of each of a view's allocations. Zero-initialise it. */
struct clc_state {
    const struct clc_launch_view *view;
    uint8_t **bytes;
    struct clc_buffer chunks;
};

/* Where it is `shared`, what a forked worker writes to it arrives here. */
CLC_CHECKED clc_status clc_state_open(struct clc_state *state, const struct clc_launch_view *view,
                                      bool shared);
void clc_state_close(struct clc_state *state);
/* 0 for a pipe. */
uint64_t clc_state_size(const struct clc_state *state, size_t index);
void clc_state_copy(struct clc_state *to, const struct clc_state *from);
struct clc_memory_source clc_state_source(struct clc_state *state);

struct clc_specimen {
    struct clc_reader *reader;
    struct clc_launch_view *view;
    const char *source; /* NULL: the recorded program */
    struct clc_state before;
    struct clc_state *after; /* NULL where the kernel does not end */
    struct clc_bytes printed;
};

/* Makes the empty directory `path` a capture of it, with any launches whose state it needs.
 * `report` may be NULL. */
CLC_CHECKED clc_status clc_specimen_write(struct clc_specimen *specimen, const char *path,
                                          struct clc_copy_report *report);

#endif
