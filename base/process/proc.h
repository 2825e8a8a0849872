/* What /proc says about a process. A number is 0 where the process is gone. Any thread. */
#ifndef CLC_BASE_PROCESS_PROC_H
#define CLC_BASE_PROCESS_PROC_H

#include "base/buffer.h"

/* For `pid`. It holds even where /proc belongs to another pid namespace. */
#define CLC_PROC_SELF (-1)

/* Appends a file of /proc/PID, such as "cmdline". False: it cannot be read. */
bool clc_proc_read(int pid, const char *name, struct clc_buffer *out);
int clc_proc_parent(int pid);
uint64_t clc_proc_start_time(int pid);
bool clc_proc_runs(int pid);

#endif
