/* Makes `-D NAME=VALUE` win over the definitions that a program already has. Libraries often write
 * their tuning parameters into the source, where they would override the option. Any thread.
 * Each of `defines` is "NAME" or "NAME=VALUE". */
#ifndef CLC_WORKBENCH_DEFINES_H
#define CLC_WORKBENCH_DEFINES_H

#include "format/base/buffer.h"

struct clc_words {
    const char *const *items;
    size_t count;
};

/* Blanks every #define and #undef of these names, keeping the lines. False: there was none. */
bool clc_defines_blank_source(struct clc_words defines, char *source);
/* Likewise for the -D options. */
bool clc_defines_blank_options(struct clc_words defines, char *options);
/* Appends them as build options. Runtimes do not agree on quoting, so one with a space or a quote
 * becomes a line of source instead. Of two with one name, the later counts. */
CLC_CHECKED clc_status clc_defines_format(struct clc_words defines, struct clc_buffer *options,
                                          struct clc_buffer *lines);

#endif
