/* Lists the app's threads: those of this process that capture did not start. Any thread. */
#ifndef CLC_CAPTURE_HOST_SAMPLING_THREADS_H
#define CLC_CAPTURE_HOST_SAMPLING_THREADS_H

#include <stddef.h>
#include <stdint.h>

/* Returns how many there are, or 0 where they cannot be listed. The main thread is listed even
 * after it has ended. `visit` may be NULL. */
size_t threads_of_app(void (*visit)(uint32_t thread));

#endif
