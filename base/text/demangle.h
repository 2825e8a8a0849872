/* C++ symbols as people write them. A symbol may be anything. Any thread may call it. */
#ifndef CLC_BASE_TEXT_DEMANGLE_H
#define CLC_BASE_TEXT_DEMANGLE_H

#include <stdbool.h>

#define CLC_MAX_DEMANGLED (64 << 10)

/* The caller frees it. NULL: it is no such symbol, or is longer than the 1,024 bytes that libiberty
 * reads, or stands for more than CLC_MAX_DEMANGLED bytes. */
char *clc_demangle(const char *symbol, bool with_parameters);

#endif
