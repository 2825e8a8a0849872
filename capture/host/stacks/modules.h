/* The program and libraries that are loaded in this process, as libdw sees them.
 * Call these functions between paths_lock() and paths_unlock(). */
#ifndef CLC_CAPTURE_HOST_STACKS_MODULES_H
#define CLC_CAPTURE_HOST_STACKS_MODULES_H

#include "base/address_map.h"
#include "capture/host/stacks/libdw.h"
#include "format/record/profile.h"

enum module_role {
    MODULE_OTHER,
    MODULE_CAPTURE,
    MODULE_API,    /* stands between the app and capture */
    MODULE_SYSTEM, /* the C library */
    MODULE_HELPER, /* capture may be its caller */
};

/* It lasts until a refresh says that addresses changed their meaning. */
struct module {
    Dwfl_Module *handle;
    char *path;
    enum module_role role;
    uintptr_t bias;
    bool visited; /* a stack has led here */
    bool has_symbols;
    struct clc_address_map symbols; /* their names; filled on first use */
    void *image;                    /* a copy of the vDSO, which has no file */
};

/* Follows dlopen and dlclose. True: what was known about an address may be wrong now. */
bool modules_refresh(void);
/* Whether a module that a stack led to has ever been unloaded. */
bool modules_lost_code(void);

/* NULL for an address in no module, such as generated code. */
struct module *modules_find(uintptr_t address);
/* NULL if memory ran out. */
Dwfl *modules_session(void);

#define MAX_INLINE_DEPTH 32

/* Fills at least one frame, innermost first, all but their ids. Strings belong to the module or the
 * arena. */
size_t symbols_resolve(struct module *module, uintptr_t address, struct clc_arena *arena,
                       struct clc_frame frames[MAX_INLINE_DEPTH]);

#endif
