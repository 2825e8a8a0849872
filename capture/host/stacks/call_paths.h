/* Records where in the app a call came from. Any thread may call these functions, holding no lock
 * of ours, once recorder_start() has returned true. */
#ifndef CLC_CAPTURE_HOST_STACKS_CALL_PATHS_H
#define CLC_CAPTURE_HOST_STACKS_CALL_PATHS_H

#include <stddef.h>
#include <stdint.h>

/* What a runtime says about where it was called from. */
struct call_origin {
    const void *return_address; /* may be NULL */
    /* If `line` is not 0, these are better than the debug information of that address. */
    const char *file;
    size_t file_size;
    uint32_t line;
};

struct call_site {
    uint64_t path;  /* 0: none */
    char text[160]; /* of the path's first frame: "solver.c:42" */
};

/* Ties this thread's stack to the call. Does nothing unless the user asked for call paths. */
void call_paths_record(uint64_t call);

/* Records this thread's stack or, without call paths, the one frame of the origin. */
void call_paths_locate(uint64_t call, const struct call_origin *origin, struct call_site *place);

#endif
