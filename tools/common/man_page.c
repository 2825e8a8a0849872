#include "tools/common/describe.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void roff_line(const char *before, const char *text, const char *after)
{
    printf("%s\\&", before);
    for (; *text; text++) {
        if (text[0] == '\n')
            fputs(text[1] == '\n' ? "\n.PP\n\\&" : "\n.br\n\\&", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            printf("%s%c", *text == '-' ? "\\" : "", *text);
        text += text[0] == '\n' && text[1] == '\n';
    }
    printf("%s\n", after);
}

static void section(const char *title)
{
    fputs(".SH ", stdout);
    for (; *title; title++)
        putchar(toupper((unsigned char)*title));
    putchar('\n');
}

static void subsection(const char *title)
{
    roff_line(".SS ", title, "");
}

static void paragraphs(const char *text)
{
    roff_line("", text, "");
}

static void item(const char *term, const char *text)
{
    roff_line(".TP\n\\fB", term, "\\fR");
    roff_line("", text, "");
}

static void print_see_also(const char *name)
{
    static const char *const commands[] = {"clcapture", "clreplay", "cldiff", "clinspect"};
    section("See also");
    for (size_t i = 0, shown = 0; i < CLC_COUNT(commands); i++)
        if (strcmp(commands[i], name) != 0)
            printf("%s\\fB%s\\fR(1)", shown++ ? ", " : "", commands[i]);
    putchar('\n');
}

void clc_print_man_page(const struct clc_tool *root)
{
    static const struct clc_layout outer = {section, paragraphs, "", item, NULL};
    static const struct clc_layout inner = {subsection, paragraphs, "", item, NULL};
    printf(".TH %s 1 \"\" \"clcapture %s\" \"User Commands\"\n.nh\n.ad l\n", root->name,
           CLC_VERSION);
    printf(".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n", root->name, root->summary);
    roff_line("\\fB", clc_usage_line(root, root).text, "\\fR");
    for (size_t i = 0; root->subcommands && root->subcommands[i]; i++)
        roff_line(".br\n\\fB", clc_usage_line(root, root->subcommands[i]).text, "\\fR");
    if (root->description)
        section("Description");
    clc_lay_out(&outer, root);
    for (size_t i = 0; root->subcommands && root->subcommands[i]; i++) {
        const struct clc_tool *tool = root->subcommands[i];
        section(clc_message("%s %s", root->name, tool->name));
        printf("%c", toupper((unsigned char)tool->summary[0]));
        roff_line("", tool->summary + 1, tool->description ? ".\n.PP" : ".");
        clc_lay_out(&inner, tool);
    }
    print_see_also(root->name);
}
