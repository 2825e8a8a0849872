/* Tells whether threads of the app have run, which may have written memory that a kernel shares.
 * Any thread may call this. */
#ifndef CLC_CAPTURE_LAUNCH_HOST_THREADS_H
#define CLC_CAPTURE_LAUNCH_HOST_THREADS_H

#include "capture/memory/context.h"

#include <sys/types.h>

/* A number that changes whenever a thread runs that is not `but`, ours or the device's driver's. */
uint64_t host_threads_progress(const struct device *device, pid_t but);

#endif
