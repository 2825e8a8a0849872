#include "tools/common/tool.h"

#include "base/text/nearest.h"
#include "base/text/terminal.h"
#include "format/capture.h"
#include "tools/common/command_line.h"
#include "tools/common/describe.h"
#include "tools/common/guard.h"

#include <string.h>
#include <unistd.h>

bool clc_option_given(const struct clc_invocation *invocation, const char *name)
{
    for (size_t i = 0; i < invocation->given_count; i++)
        if (invocation->given[i]->name && strcmp(invocation->given[i]->name, name) == 0)
            return true;
    return false;
}

/* Leaves `*chosen` alone where the word is an operand of the command itself. */
static clc_status choose_subcommand(const struct clc_tool *tool, const char *word,
                                    const struct clc_tool **chosen)
{
    struct clc_nearest nearest = {.typed = word};
    for (const struct clc_tool *const *subcommand = tool->subcommands; *subcommand; subcommand++) {
        if (strcmp(word, (*subcommand)->name) == 0) {
            *chosen = *subcommand;
            return clc_ok();
        }
        clc_nearest_offer(&nearest, (*subcommand)->name);
    }
    if (nearest.best && access(word, F_OK) != 0)
        return clc_fail(CLC_INVALID, "there is no command or path '%s'. Did you mean '%s'?", word,
                        nearest.best);
    return clc_ok();
}

static clc_status check_operands(const struct clc_invocation *invocation)
{
    const struct clc_tool *tool = invocation->tool;
    if (invocation->operand_count < tool->min_operands)
        return clc_fail(CLC_INVALID, "missing operand: expected %s", tool->operands);
    if (invocation->operand_count <= tool->max_operands || tool->options_end_at_operand)
        return clc_ok();
    if (tool->subcommands && access(invocation->operands[0], F_OK) != 0)
        return clc_fail(CLC_INVALID, "unknown command '%s'", invocation->operands[0]);
    const char *extra = invocation->operands[tool->max_operands];
    for (size_t i = 0; tool->subcommands && tool->subcommands[i]; i++)
        if (strcmp(extra, tool->subcommands[i]->name) == 0)
            return clc_fail(CLC_INVALID, "the command comes first: %s %s %s", tool->name, extra,
                            invocation->operands[0]);
    return clc_fail(CLC_INVALID, "unexpected operand '%s'", extra);
}

static clc_status parse(int argc, char **argv, struct clc_invocation *invocation,
                        struct clc_standard_options *standard)
{
    const struct clc_tool *tool = invocation->tool;
    int first = tool->subcommands ? clc_first_operand(tool, argc, argv) : argc;
    if (first < argc)
        CLC_TRY(choose_subcommand(tool, argv[first], &invocation->tool));
    CLC_TRY(clc_parse_command_line(argc, argv, invocation->tool == tool ? 0 : first, invocation,
                                   standard));
    if (standard->help || standard->version || standard->describe)
        return clc_ok();
    return check_operands(invocation);
}

clc_status clc_with_capture(struct clc_invocation *invocation, clc_capture_work work)
{
    struct clc_capture *capture;
    CLC_TRY(clc_capture_open(invocation->operands[0], &capture));
    clc_status status = work(capture, invocation->options);
    clc_capture_close(capture);
    return status;
}

static clc_status run(const struct clc_tool *tool, struct clc_invocation *invocation,
                      const struct clc_standard_options *standard)
{
    if (standard->help)
        clc_print_help(tool, invocation->tool);
    else if (standard->version)
        printf("%s %s\n", tool->name, CLC_VERSION);
    else if (standard->describe)
        CLC_TRY(clc_describe(tool, standard->describe));
    else if (invocation->tool->read)
        CLC_TRY(clc_with_capture(invocation, invocation->tool->read));
    else
        CLC_TRY(invocation->tool->run(invocation));
    if (fflush(stdout) != 0 || ferror(stdout))
        return clc_fail_errno("cannot write the output");
    return clc_ok();
}

int clc_tool_main(const struct clc_tool *tool, int argc, char **argv)
{
    struct clc_invocation invocation = {.tool = tool};
    struct clc_standard_options standard = {0};
    clc_set_program_name(tool->name);

    clc_status status = parse(argc, argv, &invocation, &standard);
    if (clc_failed(status)) {
        bool nested = invocation.tool != tool;
        status = clc_fail(status.code, "%s\nTry '%s%s%s --help'.", status.message, tool->name,
                          nested ? " " : "", nested ? invocation.tool->name : "");
    } else {
        clc_guard_command(&invocation);
        status = run(tool, &invocation, &standard);
    }
    clc_clear_transient();
    if (clc_failed(status)) {
        clc_print_error("%s", status.message);
        if (tool->failed)
            tool->failed(status.message);
        clc_raise_exit(&invocation, tool->trouble_code ? tool->trouble_code : CLC_EXIT_TROUBLE);
    }
    clc_guard_command(NULL);
    clc_invocation_free(&invocation);
    return invocation.exit_code;
}
