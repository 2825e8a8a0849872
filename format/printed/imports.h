/* Leads the calls that a loaded library makes to other libraries somewhere else. The rest of the
 * process is left as it is. One thread at a time. */
#ifndef CLC_FORMAT_IMPORTS_H
#define CLC_FORMAT_IMPORTS_H

#include <stddef.h>

struct clc_import {
    const char *name;
    void *replacement;
};

/* Changes the library that holds `code`, and its relatives: those whose file names are the same up
 * to the first `.` or `-`, as libpocl.so and libpocl-devices-basic.so are. */
void clc_redirect_imports(const void *code, const struct clc_import *imports, size_t count);

#endif
