#include "base/text/terminal.h"

#include "base/text/escape.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *program_name = "clcapture";
static atomic_bool transient_shown;

bool clc_is_terminal(FILE *out)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(out)) && !(kind && strcmp(kind, "dumb") == 0);
}

/* 0 where `out` is not a terminal. */
static unsigned terminal_width(FILE *out)
{
    struct winsize size;
    if (!clc_is_terminal(out))
        return 0;
    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

const char *clc_style(FILE *out, enum clc_style style)
{
    static const char *const sequences[] = {
        [CLC_STYLE_PLAIN] = "\033[0m",    [CLC_STYLE_BOLD] = "\033[1m",
        [CLC_STYLE_DIM] = "\033[2m",      [CLC_STYLE_GOOD] = "\033[32m",
        [CLC_STYLE_WARNING] = "\033[33m", [CLC_STYLE_BAD] = "\033[1;31m",
    };
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && clc_is_terminal(out) ? sequences[style] : "";
}

void clc_set_program_name(const char *name)
{
    program_name = name;
}

void clc_show_transient(const char *line)
{
    unsigned width = terminal_width(stderr);
    if (!width)
        return;
    fprintf(stderr, "\r%.*s\033[K", (int)width - 1, line);
    transient_shown = true;
}

void clc_clear_transient(void)
{
    if (transient_shown && atomic_exchange(&transient_shown, false))
        fputs("\r\033[K", stderr);
}

void clc_print_message(enum clc_style style, const char *label, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    struct clc_buffer line = {0};
    clc_buffer_printf(&line, "%s: %s%s%s", program_name, clc_style(stderr, style), label,
                      clc_style(stderr, CLC_STYLE_PLAIN));
    clc_escape(&line, CLC_ESCAPE_TERMINAL, text ? text : format);
    clc_clear_transient();
    /* Results come before the message that follows them, where both go to one place. */
    fflush(stdout);
    fprintf(stderr, "%s\n", line.failed ? "out of memory" : clc_buffer_text(&line));
    clc_buffer_free(&line);
    free(text);
}
