/* What the parts of the recorder share about this process. Any thread may call these. */
#ifndef CLC_CAPTURE_CORE_PROCESS_H
#define CLC_CAPTURE_CORE_PROCESS_H

#include "capture/core/recorder.h"
#include <stdint.h>

/* Whether --process-fraction picks this process. */
bool process_is_chosen(double fraction);
void process_wait_for_debugger(void);
/* Ends the app with SIGTERM when the time is up. */
void process_start_timeout(double seconds);
void process_write_record(uint64_t start_ns);

/* Takes a log that is full, to close it in the background. False: it cannot just now. */
bool packer_take(struct clc_log *full);

enum room {
    ROOM_FOR_ALL,
    ROOM_FOR_CALLS,  /* less than --keep-free is left */
    ROOM_FOR_NOTHING /* less than half of it */
};

/* When a stream starts in this directory, whose path must last. */
void room_start(const char *path);
/* Cheap: it asks the system only once the stream has grown enough to matter. */
enum room room_left(void);
/* The amount that is kept free. */
uint64_t room_kept(void);

#endif
