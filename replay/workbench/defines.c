#include "replay/workbench/defines.h"

#include "replay/workbench/tune/expression.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t"
#define SPACES " \t\r\n"

static bool starts_with_one_of(const char *text, struct clc_words defines)
{
    size_t length = clc_identifier_length(text);
    for (size_t i = 0; length && i < defines.count; i++) {
        if (clc_identifier_length(defines.items[i]) == length &&
            strncmp(defines.items[i], text, length) == 0)
            return true;
    }
    return false;
}

static void blank(char *from, const char *to)
{
    for (; from < to; from++) {
        if (*from != '\n' && *from != '\r')
            *from = ' ';
    }
}

/* Past the comment that starts here, or `text` itself. */
static char *after_comment(char *text)
{
    if (strncmp(text, "/*", 2) == 0) {
        char *end = strstr(text + 2, "*/");
        return end ? end + 2 : text + strlen(text);
    }
    return strncmp(text, "//", 2) == 0 ? text + strcspn(text, "\r\n") : text;
}

/* A backslash or a comment carries a line over its newline. */
static char *end_of_line(char *text)
{
    for (bool in_string = false; *text && *text != '\n' && *text != '\r';) {
        char *after = in_string ? text : after_comment(text);
        if (after != text) {
            text = after;
        } else if (*text == '\\' && text[1]) {
            text += strncmp(text + 1, "\r\n", 2) == 0 ? 3 : 2;
        } else {
            in_string ^= *text++ == '"';
        }
    }
    return text;
}

static bool redefines(const char *line, struct clc_words defines)
{
    if (*line != '#')
        return false;
    line += 1 + strspn(line + 1, BLANKS);
    size_t length = clc_identifier_length(line);
    if (!(length == strlen("define") && strncmp(line, "define", length) == 0) &&
        !(length == strlen("undef") && strncmp(line, "undef", length) == 0))
        return false;
    return starts_with_one_of(line + length + strspn(line + length, BLANKS), defines);
}

bool clc_defines_blank_source(struct clc_words defines, char *source)
{
    bool found = false;
    while (*(source += strspn(source, SPACES))) {
        char *end = end_of_line(source);
        if (redefines(source, defines)) {
            blank(source, end);
            found = true;
        }
        source = end;
    }
    return found;
}

static char *end_of_word(char *text)
{
    for (bool quoted = false; *text && (quoted || !isspace((unsigned char)*text)); text++)
        quoted ^= *text == '"';
    return text;
}

bool clc_defines_blank_options(struct clc_words defines, char *options)
{
    bool found = false;
    while (*(options += strspn(options, SPACES))) {
        bool is_define = strncmp(options, "-D", 2) == 0;
        char *name = is_define ? options + 2 + strspn(options + 2, SPACES) : options;
        char *end = end_of_word(name);
        if (is_define && starts_with_one_of(name + (*name == '"'), defines)) {
            blank(options, end);
            found = true;
        }
        options = end;
    }
    return found;
}

clc_status clc_defines_format(struct clc_words defines, struct clc_buffer *out)
{
    for (size_t i = 0; i < defines.count; i++) {
        const char *define = defines.items[i];
        size_t length = clc_identifier_length(define);
        if (!length || (define[length] && define[length] != '='))
            return clc_fail(CLC_INVALID, "-D takes NAME or NAME=VALUE, not '%s'", define);
        struct clc_words later = {defines.items + i + 1, defines.count - i - 1};
        if (starts_with_one_of(define, later))
            continue;
        if (strpbrk(define, SPACES))
            clc_buffer_printf(out, " -D%.*s=\"%s\"", (int)length, define, define + length + 1);
        else
            clc_buffer_printf(out, " -D%s", define);
    }
    return clc_buffer_status(out);
}
