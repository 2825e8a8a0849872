/* The one reader of a compiler's options, as a program passes them in one string. Any thread. */
#ifndef CLC_BASE_TEXT_BUILD_OPTIONS_H
#define CLC_BASE_TEXT_BUILD_OPTIONS_H

#include "base/arena.h"
#include "base/buffer.h"

/* One word; `-D X`, `-U X` and `-I X` are one option, with or without the space. */
struct clc_build_option {
    const char *text;      /* where it starts in the string */
    size_t length, spaces; /* as written, and of the blanks after it */
    char letter;           /* 'D', 'U', 'I' or 0 */
};

/* Moves `options` past the next one; false at the end. Quotes and backslashes keep blanks in it. */
bool clc_build_option_next(const char **options, struct clc_build_option *option);
/* Without its quoting: what follows the letter, or else the whole word. Quotes in a macro's value
 * stay. This and the next return NULL when memory runs out. */
char *clc_build_option_value(const struct clc_build_option *option, struct clc_arena *arena);
/* What a -D means: the name, `separator` (' ' for #define, '=' for an argument), and the body. */
char *clc_build_option_definition(const struct clc_build_option *option, char separator,
                                  struct clc_arena *arena);
/* Moves `options` past the next option with this letter, and returns its value; else NULL. */
char *clc_build_option_next_value(const char **options, char letter, struct clc_arena *arena);
/* Appends the options less their -I, whose folders were another machine's. */
void clc_build_options_without_folders(const char *options, struct clc_buffer *out);

#endif
