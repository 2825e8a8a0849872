/* Finds the lines, directives and option words of an OpenCL C program, without preprocessing it.
 * Any thread may call these functions. */
#ifndef CLC_FORMAT_SOURCE_TEXT_H
#define CLC_FORMAT_SOURCE_TEXT_H

#include <stddef.h>

/* Past the UTF-8 byte order mark, if there is one. */
const char *clc_skip_byte_order_mark(const char *text);
/* The length of the C identifier that starts the text, or 0. */
size_t clc_identifier_length(const char *text);
/* Up to the newline that ends the line: a backslash or a comment carries it over others. */
size_t clc_source_line_length(const char *line);
/* Where the operand starts if the line is the directive `name`, such as "define"; else NULL. */
const char *clc_directive_operand(const char *line, const char *name);
/* The name that the line includes, without its quotes, or NULL. */
const char *clc_included_name(const char *line, size_t *length);

/* The length of the build option that starts the text. Quotes and backslashes keep spaces in it. */
size_t clc_option_word_length(const char *text);

#endif
