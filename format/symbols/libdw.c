#include "format/symbols/libdw.h"

#include <dlfcn.h>

struct libdw dw;

static clc_status refuse(void)
{
    return clc_fail(CLC_NOT_FOUND,
                    "source lines, call paths and samples need libdw: install libdw1 (%s)",
                    dlerror());
}

clc_status libdw_load(struct libdw *functions)
{
    void *library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return refuse();
    bool found = true;
#define FIND(name) found = found && (functions->name = (__typeof__(name) *)dlsym(library, #name));
    LIBDW_FUNCTIONS(FIND)
#undef FIND
    return found ? clc_ok() : refuse();
}
