#include "replay/workbench/defines.h"

#include "format/source/options.h"
#include "format/source/text.h"

#include <string.h>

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

static bool redefines(const char *line, struct clc_words defines)
{
    const char *name = clc_directive_operand(line, "define");
    if (!name)
        name = clc_directive_operand(line, "undef");
    return name && starts_with_one_of(name, defines);
}

bool clc_defines_blank_source(struct clc_words defines, char *source)
{
    bool found = false;
    while (*(source += strspn(source, SPACES))) {
        char *end = source + clc_source_line_length(source);
        if (redefines(source, defines)) {
            blank(source, end);
            found = true;
        }
        source = end;
    }
    return found;
}

bool clc_defines_blank_options(struct clc_words defines, char *options)
{
    bool found = false;
    while (*(options += strspn(options, SPACES))) {
        bool is_define = strncmp(options, "-D", 2) == 0;
        char *name = is_define ? options + 2 + strspn(options + 2, SPACES) : options;
        char *end = name + clc_option_word_length(name);
        if (is_define && starts_with_one_of(name + (*name == '"'), defines)) {
            blank(options, end);
            found = true;
        }
        options = end;
    }
    return found;
}

clc_status clc_defines_format(struct clc_words defines, struct clc_buffer *options,
                              struct clc_buffer *lines)
{
    for (size_t i = 0; i < defines.count; i++) {
        const char *define = defines.items[i];
        size_t length = clc_identifier_length(define);
        if (!length || (define[length] && define[length] != '='))
            return clc_fail(CLC_INVALID, "-D takes NAME or NAME=VALUE, not '%s'", define);
        struct clc_words later = {defines.items + i + 1, defines.count - i - 1};
        if (starts_with_one_of(define, later))
            continue;
        if (strpbrk(define, "\r\n"))
            return clc_fail(CLC_INVALID, "the value of -D %.*s must be one line", (int)length,
                            define);
        if (strpbrk(define, SPACES "\""))
            clc_buffer_printf(lines, "#define %.*s %s\n", (int)length, define, define + length + 1);
        else
            clc_buffer_printf(options, " -D%s", define);
    }
    CLC_TRY(clc_buffer_status(lines));
    return clc_buffer_status(options);
}
