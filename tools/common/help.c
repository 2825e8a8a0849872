#include "base/text/terminal.h"
#include "tools/common/describe.h"

#include <ctype.h>
#include <string.h>

enum {
    WIDTH = 80,
    TEXT_COLUMN = 28
};

/* The cursor is at `column` already. */
static void wrap(const char *text, int column)
{
    for (int at = column; *text;) {
        int length = (int)strcspn(text, " \n");
        if (at > column && at + 1 + length > WIDTH)
            at = printf("\n%*s", column, "") - 1;
        at += printf("%s%.*s", at > column ? " " : "", length, text);
        text += length;
        if (*text == '\n')
            at = printf("\n%*s", column, "") - 1;
        text += *text != '\0';
    }
    putchar('\n');
}

static void heading(const char *title)
{
    printf("\n%s%s:%s", clc_style(stdout, CLC_STYLE_BOLD), title,
           clc_style(stdout, CLC_STYLE_PLAIN));
    if (strcmp(title, "Examples") == 0)
        putchar('\n');
}

static void paragraphs(const char *text)
{
    putchar('\n');
    wrap(text, 0);
}

static void item(const char *term, const char *text)
{
    int at = printf("  %s%s", strncmp(term, "--", 2) == 0 ? "    " : "", term);
    if (at + 2 > TEXT_COLUMN)
        at = printf("\n") - 1;
    printf("%*s", TEXT_COLUMN - at, "");
    wrap(text, TEXT_COLUMN);
}

static void example(const struct clc_example *shown)
{
    printf("  %s\n      ", shown->command);
    wrap(shown->purpose, 6);
}

void clc_print_help(const struct clc_tool *root, const struct clc_tool *tool)
{
    static const struct clc_layout layout = {heading, paragraphs, "\n", item, example};
    printf("Usage: %s\n", clc_usage_line(root, tool).text);
    if (tool->subcommands)
        printf("       %s COMMAND [OPTIONS] %s\n", tool->name, tool->operands);
    printf("%c%s.\n", toupper((unsigned char)tool->summary[0]), tool->summary + 1);
    clc_lay_out(&layout, tool);
    if (tool->subcommands)
        printf("\n'%s COMMAND --help' shows a command's options.\n", tool->name);
}
