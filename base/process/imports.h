/* Leads the calls that a loaded library makes, or gets, somewhere else. The rest of the
 * process is left as it is. One thread at a time. */
#ifndef CLC_BASE_PROCESS_IMPORTS_H
#define CLC_BASE_PROCESS_IMPORTS_H

#include "base/buffer.h"

struct clc_import {
    const char *name;
    void *replacement;
};

/* `names` holds the names of the library's symbols. */
typedef bool clc_library_test(const char *path, struct clc_bytes names, const void *context);

/* Changes each library that is `chosen`. */
void clc_redirect_imports(clc_library_test *chosen, const void *context,
                          const struct clc_import *imports, size_t count);

/* What takes the place of an exported function, which may be `real` itself. */
typedef void *clc_export_choice(const char *name, void *real);

/* Changes what the dynamic linker finds in `library`, a handle of dlopen() that is never closed,
 * and what it has bound to that already. Call it from a constructor, so that no other thread uses
 * the library. False: it failed. */
bool clc_redirect_exports(void *library, clc_export_choice *choose);

#endif
