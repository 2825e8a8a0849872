/* What a program or a loader has of an API that the description lacks. Any thread. */
#ifndef CLC_FORMAT_API_SYMBOLS_H
#define CLC_FORMAT_API_SYMBOLS_H

#include "base/buffer.h"

/* The functions with ids up to this one are those of the loader's table. */
#define CLC_API_TABLE_SIZE 150

/* Steps through names that lie in a buffer, each with its NUL. */
#define CLC_FOR_NAMES(name, list)                                                                  \
    for (const char *name = (const char *)(list)->data;                                            \
         (name) && (name) < (const char *)(list)->data + (list)->size; (name) += strlen(name) + 1)

/* Appends the `wanted` names of the symbols that an ELF file defines, or else needs. Any other file
 * has none. */
void clc_api_symbols(const char *path, bool defined, bool (*wanted)(const char *name),
                     struct clc_buffer *names);
/* Whether it looks like a function of OpenCL, and is not in the loader's table. */
bool clc_api_is_newer_opencl(const char *name);

#endif
