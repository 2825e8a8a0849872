/* Records where in the app a call came from. Any thread may call these functions, holding no lock
 * of ours, once recorder_start() has returned true. */
#ifndef CLC_CAPTURE_CALL_PATHS_H
#define CLC_CAPTURE_CALL_PATHS_H

#include <stdint.h>

/* Ties this thread's stack to the call. Does nothing unless the user asked for call paths. */
void call_paths_record(uint64_t call);

#endif
