/* Records where in the app a call came from. Any thread may call these functions, holding no lock
 * of ours, once recorder_start() has returned true. */
#ifndef CLC_CAPTURE_CALL_PATHS_H
#define CLC_CAPTURE_CALL_PATHS_H

#include <stdint.h>

/* The start of a call path, in words: "solver.c:42". */
struct call_place {
    char text[160];
};

/* Ties this thread's stack to the call. Does nothing unless the user asked for call paths. */
void call_paths_record(uint64_t call);

/* The same, except that without call paths it still records the one frame of `return_address`. */
void call_paths_record_place(uint64_t call, const void *return_address, struct call_place *place);

#endif
