/* C++ symbols as people write them. A symbol may be anything. Any thread may call it. */
#ifndef CLC_BASE_TEXT_DEMANGLE_H
#define CLC_BASE_TEXT_DEMANGLE_H

#include <stdbool.h>

#define CLC_MAX_MANGLED 1024 /* the demangler recurses, also on the stack of an app */
#define CLC_MAX_DEMANGLED (64 << 10)

/* The caller frees it. NULL: it is no such symbol, or is past one of those limits. */
char *clc_demangle(const char *symbol, bool with_parameters);

#endif
