/* Finds the tokens, lines and directives of an OpenCL C program, without preprocessing it.
 * Any thread may call these functions. */
#ifndef CLC_BASE_SOURCE_TEXT_H
#define CLC_BASE_SOURCE_TEXT_H

#include "base/arena.h"

/* Past the UTF-8 byte order mark, if there is one. */
const char *clc_skip_byte_order_mark(const char *text);
/* The length of the C identifier that starts the text, or 0. */
size_t clc_identifier_length(const char *text);
/* The length of a word, a literal, a comment or else one character; 0 at the end. */
size_t clc_token_length(const char *text);
/* Whether the token that starts the text is one of `words`, which spaces separate. */
bool clc_token_among(const char *text, const char *words);
/* Past white space and comments. */
const char *clc_skip_space(const char *text);
/* Past a token, and the space after it. */
const char *clc_next_token(const char *text);
/* Just past the bracket that closes the one at `open`, or NULL. */
const char *clc_past_brackets(const char *open);

/* Up to the newline that ends the line: a backslash or a comment carries it over others. */
size_t clc_source_line_length(const char *line);
/* The start of the line after that one, or the end of the text. */
const char *clc_next_line(const char *line);
bool clc_is_directive(const char *line);
/* Where the operand starts if the line is a directive of `names`, as "define undef"; else NULL. */
const char *clc_directive_operand(const char *line, const char *names);

/* `#include "a.h"` has the name "include" and the rest "\"a.h\"", without comments. */
struct clc_directive {
    const char *name, *rest;
};

/* Moves `text` past the next directive, which it copies to the arena. False at the end. */
bool clc_directive_next(const char **text, struct clc_arena *arena,
                        struct clc_directive *directive);

/* The X of a text that is `#ifndef X`, `#define X`, ..., `#endif`, and keeps X defined; or NULL. */
const char *clc_include_guard(const char *text, struct clc_arena *arena);

#endif
