/* Splits the build options of an OpenCL program into words. Any thread may call these functions. */
#ifndef CLC_FORMAT_SOURCE_OPTIONS_H
#define CLC_FORMAT_SOURCE_OPTIONS_H

#include "format/source/pool.h"

/* The length of the word that starts the text. Quotes and backslashes keep spaces in it. */
size_t clc_option_word_length(const char *text);
/* Moves `options` past the next word, and returns it in the arena, unquoted. NULL at the end. */
const char *clc_option_next(const char **options, struct clc_arena *arena);
/* Moves `options` past the next -D or -I, as `letter` says, and returns its value; else NULL. */
const char *clc_option_next_value(const char **options, char letter, struct clc_arena *arena);
/* Turns the value of a -D into what would follow #define. */
const char *clc_option_as_definition(const char *value, struct clc_pool *pool);
/* Appends build options less their -I, whose folders were another machine's. */
void clc_options_without_folders(const char *options, struct clc_buffer *out);

#endif
