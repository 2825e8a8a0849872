/* Finds the lines and directives of an OpenCL C program, without preprocessing it.
 * Any thread may call these functions. */
#ifndef CLC_FORMAT_SOURCE_TEXT_H
#define CLC_FORMAT_SOURCE_TEXT_H

#include "format/base/arena.h"

/* Past the UTF-8 byte order mark, if there is one. */
const char *clc_skip_byte_order_mark(const char *text);
/* The length of the C identifier that starts the text, or 0. */
size_t clc_identifier_length(const char *text);
/* Up to the newline that ends the line: a backslash or a comment carries it over others. */
size_t clc_source_line_length(const char *line);
/* The start of the line after that one, or the end of the text. */
const char *clc_next_line(const char *line);
/* Where the operand starts if the line is the directive `name`, such as "define"; else NULL. */
const char *clc_directive_operand(const char *line, const char *name);
/* The name that the line includes, without its quotes, or NULL. */
const char *clc_included_name(const char *line, size_t *length);

/* `#include "a.h"` has the name "include" and the rest "\"a.h\"", without comments. */
struct clc_directive {
    const char *name, *rest;
};

/* Moves `text` past the next directive, which it copies to the arena. False at the end. */
bool clc_directive_next(const char **text, struct clc_arena *arena,
                        struct clc_directive *directive);

#endif
