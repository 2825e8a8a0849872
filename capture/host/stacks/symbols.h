/* Turns an address into functions, files and lines. Call between paths_lock() and paths_unlock().
 */
#ifndef CLC_CAPTURE_HOST_STACKS_SYMBOLS_H
#define CLC_CAPTURE_HOST_STACKS_SYMBOLS_H

#include "capture/host/stacks/modules.h"
#include "format/record/profile.h"

#define MAX_INLINE_DEPTH 32

/* Fills at least one frame, innermost first, all but their ids. Strings belong to the module or the
 * arena. */
size_t symbols_resolve(struct module *module, uintptr_t address, struct clc_arena *arena,
                       struct clc_frame frames[MAX_INLINE_DEPTH]);

#endif
