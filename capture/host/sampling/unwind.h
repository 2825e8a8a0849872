/* Walks a copied stack by the unwind tables of the loaded modules, so without frame pointers.
 * Call between paths_lock() and paths_unlock(). */
#ifndef CLC_CAPTURE_HOST_SAMPLING_UNWIND_H
#define CLC_CAPTURE_HOST_SAMPLING_UNWIND_H

#include "capture/host/sampling/source.h"
#include "format/record/profile.h"

/* Fills `addresses` as paths_intern() takes them, as far as the copy reaches. */
size_t unwind_sample(const struct raw_sample *sample, uintptr_t addresses[CLC_MAX_PATH_DEPTH]);

#endif
