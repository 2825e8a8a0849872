/* The program and libraries that are loaded in this process, as libdw sees them.
 * Call these functions between paths_lock() and paths_unlock(). */
#ifndef CLC_CAPTURE_HOST_STACKS_MODULES_H
#define CLC_CAPTURE_HOST_STACKS_MODULES_H

#include "format/symbols/symbols.h"

/* A module lasts until a refresh says that addresses changed their meaning. */

/* Follows dlopen and dlclose. True: what was known about an address may be wrong now. */
bool modules_refresh(void);
/* Whether a module that a stack led to has ever been unloaded. */
bool modules_lost_code(void);

/* NULL for an address in no module, such as generated code. */
struct module *modules_find(uintptr_t address);
/* NULL if memory ran out. */
Dwfl *modules_session(void);

#endif
