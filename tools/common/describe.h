/* Turns a command's tables into --help, a manual and shell completions, on stdout. */
#ifndef CLC_TOOLS_COMMON_DESCRIBE_H
#define CLC_TOOLS_COMMON_DESCRIBE_H

#include "tools/common/command_line.h"

/* `tool` is `root` or one of its subcommands. */
void clc_print_help(const struct clc_tool *root, const struct clc_tool *tool);
void clc_print_man_page(const struct clc_tool *root);
void clc_print_markdown(const struct clc_tool *root);
void clc_print_bash_completion(const struct clc_tool *root);
void clc_print_zsh_completion(const struct clc_tool *root);

/* `format` is "man", "markdown", "bash" or "zsh". */
CLC_CHECKED clc_status clc_describe(const struct clc_tool *root, const char *format);

/* How one kind of document sets each part of a command's description. */
struct clc_layout {
    void (*heading)(const char *title);
    void (*paragraphs)(const char *text);
    const char *before_list;
    void (*item)(const char *term, const char *text);
    void (*example)(const struct clc_example *example); /* NULL sets it as an item */
};

/* All that follows the usage line: description, subcommands, options, exit status and examples. */
void clc_lay_out(const struct clc_layout *layout, const struct clc_tool *tool);

struct clc_usage_line {
    char text[160];
};

struct clc_usage_line clc_usage_line(const struct clc_tool *root, const struct clc_tool *tool);

#endif
