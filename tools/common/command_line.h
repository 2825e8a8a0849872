/* Splits a command line into options and operands, for clc_tool_main(). */
#ifndef CLC_TOOLS_COMMON_COMMAND_LINE_H
#define CLC_TOOLS_COMMON_COMMAND_LINE_H

#include "tools/common/tool.h"

/* The options that every command takes. */
struct clc_standard_options {
    bool help, version;
    const char *describe;
};

/* Steps through a command's options, and then the standard ones. Start with `{.tool = tool}`. */
struct clc_option_cursor {
    const struct clc_tool *tool;
    const struct clc_option_group *group;
    const struct clc_option *option;
    size_t use, row;
};

bool clc_next_option(struct clc_option_cursor *cursor);

/* Where the first operand is in `argv`, whichever subcommand the options before it belong to.
 * `argc` if there is none. */
int clc_first_operand(const struct clc_tool *tool, int argc, char **argv);

/* Fills an invocation whose `tool` is set, leaving out argv[0] and argv[skipped]. It stops early at
 * a standard option. Free the invocation also after a failure. */
CLC_CHECKED clc_status clc_parse_command_line(int argc, char **argv, int skipped,
                                              struct clc_invocation *invocation,
                                              struct clc_standard_options *standard);
void clc_invocation_free(struct clc_invocation *invocation);

#endif
