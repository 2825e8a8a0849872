/* Turns an address in this process into functions, files and lines. It exists only with
 * CLC_HAVE_STACKS. One thread at a time. */
#ifndef CLC_FORMAT_SYMBOLS_SYMBOLS_H
#define CLC_FORMAT_SYMBOLS_SYMBOLS_H

#include "base/address_map.h"
#include "format/record/profile.h"
#include "format/symbols/libdw.h"

enum module_role {
    MODULE_OTHER,
    MODULE_CAPTURE,
    MODULE_API,    /* stands between the app and capture */
    MODULE_SYSTEM, /* the C library */
    MODULE_HELPER, /* capture may be its caller */
};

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

#define MAX_INLINE_DEPTH 32

/* Fills at least one frame, innermost first, all but their ids. Strings belong to the module or the
 * arena. */
size_t symbols_resolve(struct module *module, uintptr_t address, struct clc_arena *arena,
                       struct clc_frame frames[MAX_INLINE_DEPTH]);

#endif
