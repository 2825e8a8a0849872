/* Runs a command from its description: parses GNU-style options, answers --help and --version,
 * prints the error and gives the exit code. A main() is `return clc_tool_main(&tool, argc, argv)`.
 */
#ifndef CLC_TOOLS_COMMON_TOOL_H
#define CLC_TOOLS_COMMON_TOOL_H

#include "tools/common/options.h"

/* Where several apply, the highest wins. */
enum clc_exit {
    CLC_EXIT_OK = 0,
    CLC_EXIT_DIFFERS = 1,
    CLC_EXIT_TROUBLE = 2,
    CLC_EXIT_CRASHED = 3,
};

#define CLC_MAX_OPTIONS 128

struct clc_invocation {
    const struct clc_tool *tool;
    void *options;   /* the command's struct, filled in */
    char **operands; /* followed by NULL */
    size_t operand_count;
    int exit_code; /* for `run` to set; a failure that it returns raises it to the trouble code */
    const struct clc_option *given[CLC_MAX_OPTIONS]; /* each once, in order of first use */
    size_t given_count;
};

struct clc_capture;
typedef clc_status (*clc_capture_work)(struct clc_capture *capture, const void *options);

struct clc_example {
    const char *command, *purpose;
};

/* A command, or one of its subcommands. */
struct clc_tool {
    const char *name;
    const char *operands;               /* for the usage line: "EXPECTED ACTUAL" */
    const char *summary;                /* a phrase in lower case, with no full stop */
    const char *description;            /* optional paragraphs, with an empty line between them */
    const char *exit_status;            /* optional sentences on the exit codes */
    const struct clc_example *examples; /* ends with {0} */
    const struct clc_option_use *groups;
    size_t options_size;
    size_t min_operands, max_operands;
    bool options_end_at_operand;
    int trouble_code; /* 0 means CLC_EXIT_TROUBLE */
    clc_status (*run)(struct clc_invocation *invocation);
    clc_capture_work read; /* or this, which clc_with_capture() runs */
    /* Optional: told of a failure once it is printed, also of the command line's. */
    void (*failed)(const char *message);
    /* Ends with NULL. Where the first operand names none of them, the command itself runs. */
    const struct clc_tool *const *subcommands;
};

/* Members of that description: its examples, and the struct that its groups of options fill. */
#define CLC_EXAMPLES(...) .examples = ((const struct clc_example[]){__VA_ARGS__, {0}})
#define CLC_TAKES(type, ...)                                                                       \
    .options_size = sizeof(type), .groups = ((const struct clc_option_use[]){__VA_ARGS__, {0}})

int clc_tool_main(const struct clc_tool *tool, int argc, char **argv);
/* Runs `work` on the capture that the first operand names. */
CLC_CHECKED clc_status clc_with_capture(struct clc_invocation *invocation, clc_capture_work work);

/* Whether the user typed the option with this long name. */
bool clc_option_given(const struct clc_invocation *invocation, const char *name);

static inline void clc_raise_exit(struct clc_invocation *invocation, int code)
{
    if (code > invocation->exit_code)
        invocation->exit_code = code;
}

#endif
