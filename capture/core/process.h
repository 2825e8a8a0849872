/* What the parts of the recorder share about this process. Any thread may call these. */
#ifndef CLC_CAPTURE_CORE_PROCESS_H
#define CLC_CAPTURE_CORE_PROCESS_H

#include "capture/core/recorder.h"

/* Whether --process-fraction picks this process. */
bool process_is_chosen(double fraction);
void process_wait_for_debugger(void);
/* Ends the app with SIGTERM when the time is up. */
void process_start_timeout(double seconds);
void process_write_record(uint64_t start_ns);

#endif
