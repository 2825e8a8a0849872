/* Says which launch faulted or hung in a process. One thread at a time, as for its reader. */
#ifndef CLC_FORMAT_FAULT_H
#define CLC_FORMAT_FAULT_H

#include "format/stream/reader.h"

#define CLC_MOST_SUSPECTS 8

/* A command that was running then. */
struct clc_suspect {
    uint64_t call;
    uint64_t launch_count;     /* 0 for a copy or a fill; above 1 for a graph that ran whole */
    uint64_t first, last;      /* launches */
    uint64_t graph, graph_run; /* as in a launch */
    const char *name;          /* of the first one's kernel, or else of the call's function */
    const char *caption;       /* the same, or its operator and line */
};

struct clc_fault {
    size_t count; /* 0: all went well. Above 1: they ran side by side, and any may be at fault */
    struct clc_suspect suspects[CLC_MOST_SUSPECTS]; /* those with launches first */
    const char *what; /* NULL: no fault, but they had run for over a second and never ended */
};

/* Its texts are the arena's. */
CLC_CHECKED clc_status clc_fault_find(struct clc_reader *reader, struct clc_arena *arena,
                                      struct clc_fault *fault);
/* Appends a sentence, with no full stop, about a fault that has suspects. */
void clc_fault_describe(const struct clc_fault *fault, struct clc_buffer *text);

#endif
