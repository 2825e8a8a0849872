#include "tools/common/describe.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void line(const char *text)
{
    for (; *text; text++)
        printf("%s%c", strchr("\\*<[`", *text) ? "\\" : "", *text);
    putchar('\n');
}

static void heading(const char *title)
{
    printf("\n**%s**\n%s", title, strcmp(title, "Examples") == 0 ? "\n" : "");
}

static void paragraphs(const char *text)
{
    putchar('\n');
    line(text);
}

static void item(const char *term, const char *text)
{
    /* The page's introduction covers these two. */
    if (strcmp(term, "-h, --help") == 0 || strcmp(term, "--version") == 0)
        return;
    printf("- `%s`: ", term);
    line(text);
}

static void print_tool(const struct clc_tool *root, const struct clc_tool *tool)
{
    static const struct clc_layout layout = {heading, paragraphs, "\n", item, NULL};
    if (tool == root)
        printf("\n## %s\n", root->name);
    else
        printf("\n### %s %s\n", root->name, tool->name);
    printf("\n%c%s.\n\n`%s`\n", toupper((unsigned char)tool->summary[0]), tool->summary + 1,
           clc_usage_line(root, tool).text);
    clc_lay_out(&layout, tool);
}

void clc_print_markdown(const struct clc_tool *root)
{
    print_tool(root, root);
    for (size_t i = 0; root->subcommands && root->subcommands[i]; i++)
        print_tool(root, root->subcommands[i]);
}
