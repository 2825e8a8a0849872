/* Reads a kernel's parameters from its text, in OpenCL C or CUDA. No compiler has seen the result,
 * so hold it against what a driver says. Any thread. */
#ifndef CLC_BASE_SOURCE_SIGNATURE_H
#define CLC_BASE_SOURCE_SIGNATURE_H

#include "base/arena.h"

struct clc_written_parameter {
    const char *name; /* or "" */
    const char *type; /* of its value, or of what it points to, such as "unsigned int"; or "" */
    bool is_pointer, is_const, is_local;
};

struct clc_signature {
    struct clc_written_parameter *parameters; /* in the arena */
    size_t count;
    bool conditional; /* the list has directives, and all their branches were read */
};

/* False unless the text defines one function of that name, which may have a namespace and template
 * arguments. A typedef or a macro is followed if the text has one definition of it, and `options`
 * have none. */
bool clc_signature_read(const char *text, const char *options, const char *kernel,
                        struct clc_arena *arena, struct clc_signature *signature);
/* Whether the text has that name as a word, outside comments. */
bool clc_text_names_kernel(const char *text, const char *kernel);

#endif
