/* Messages and colour. Messages go to stderr after the command's name, with control characters
 * escaped, and take the place of a progress line. Any thread may print one. */
#ifndef CLC_BASE_TEXT_TERMINAL_H
#define CLC_BASE_TEXT_TERMINAL_H

#include "base/status.h"

#include <stdio.h>

enum clc_style {
    CLC_STYLE_PLAIN, /* ends any other style */
    CLC_STYLE_BOLD,
    CLC_STYLE_DIM,
    CLC_STYLE_GOOD,
    CLC_STYLE_WARNING,
    CLC_STYLE_BAD,
};

/* The escape sequence, or "" unless `out` is a terminal and NO_COLOR is unset or empty. */
const char *clc_style(FILE *out, enum clc_style style);
bool clc_is_terminal(FILE *out);

/* clc_tool_main() sets it. */
void clc_set_program_name(const char *name);

void clc_print_message(enum clc_style style, const char *label, const char *format, ...)
    CLC_PRINTF(3, 4);
#define clc_print_error(...) clc_print_message(CLC_STYLE_BAD, "error: ", __VA_ARGS__)
#define clc_print_warning(...) clc_print_message(CLC_STYLE_WARNING, "warning: ", __VA_ARGS__)
#define clc_print_note(...) clc_print_message(CLC_STYLE_PLAIN, "", __VA_ARGS__)

/* Shows a line on a terminal's stderr that the next one, or a message, replaces. */
void clc_show_transient(const char *line);
/* Call it before writing results while progress is shown. */
void clc_clear_transient(void);

#endif
