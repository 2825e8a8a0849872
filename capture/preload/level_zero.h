/* How the preloaded library tells the capture library that the app has started Level Zero. */
#ifndef CLC_CAPTURE_PRELOAD_LEVEL_ZERO_H
#define CLC_CAPTURE_PRELOAD_LEVEL_ZERO_H

#include <stdbool.h>
#include <stdint.h>

/* Any thread may call it, after each successful start. `flags` are zeInit()'s, or NULL after
 * zeInitDrivers(). Unless `loader_ready`, the loader may still be starting, and refuse a tracer. */
__attribute__((visibility("default"))) void
clcapture_level_zero_start(void *loader, const uint32_t *flags, bool loader_ready);

#endif
