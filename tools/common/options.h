/* Describes a command's options in tables. The parser, --help, the man pages and the completions
 * all read the same tables. A group of options fills one struct, and a command nests the structs of
 * the groups that it takes. */
#ifndef CLC_TOOLS_COMMON_OPTIONS_H
#define CLC_TOOLS_COMMON_OPTIONS_H

#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

/* Each names the C type of the member at an option's `offset`. */
enum clc_option_type {
    CLC_OPTION_FLAG,     /* bool */
    CLC_OPTION_TEXT,     /* const char *, which points into argv */
    CLC_OPTION_PATH,     /* const char *, not empty; the shell completes file names */
    CLC_OPTION_LIST,     /* struct clc_option_list: text that may be given many times */
    CLC_OPTION_UNSIGNED, /* uint64_t */
    CLC_OPTION_SIZE,     /* uint64_t bytes, from 500M or 20G */
    CLC_OPTION_REAL,     /* double */
    CLC_OPTION_SECONDS,  /* double, from 2, 1.5s or 20ms */
    CLC_OPTION_CHOICE,   /* an enum or unsigned: the index in `choices` */
    CLC_OPTION_CUSTOM,   /* whatever `parse` writes */
};

/* The parser owns `items`, until the command returns. */
struct clc_option_list {
    const char **items;
    size_t count;
};

struct clc_option {
    const char *name;  /* without dashes; NULL where there is only a letter */
    char letter;       /* or 0 */
    const char *value; /* what --help calls the value, such as "FILE"; NULL where it takes none */
    const char *help;  /* a phrase in lower case, with no full stop */
    enum clc_option_type type;
    size_t offset;       /* in the group's struct */
    const char *initial; /* the default, as a user would type it; else the member starts as 0 */
    double min, max;     /* of a number; a `max` of 0 sets no upper limit */
    const char *const *choices; /* ends with NULL; with any type, the shell completes them */
    /* Makes the value optional: `--name` alone stands for this text. `--name=WORD` gives a value,
     * and so does `--name WORD` where `is_value` is set and accepts the word. */
    const char *implied;
    bool (*is_value)(const char *word);
    /* `text` is NULL where the option takes no value. The parser adds the option's name to errors.
     */
    clc_status (*parse)(const struct clc_option *option, const char *text, void *member);
    bool hidden; /* works, but is not listed */
};

/* A row of a table. Its help comes last, and other members may follow: `"help", .min = 1`. */
#define CLC_OPTION(word, shown, kind, at, ...)                                                     \
    {                                                                                              \
        .name = (word), .value = (shown), .type = CLC_OPTION_##kind, .offset = (at),               \
        .help = __VA_ARGS__                                                                        \
    }
#define CLC_FLAG(word, at, ...) CLC_OPTION(word, NULL, FLAG, at, __VA_ARGS__)

struct clc_option_group {
    const char *title; /* a heading in --help; NULL lists them under "Options" */
    const struct clc_option *options;
    size_t count;
};

/* A group, and where its struct lies in the command's. A list of these ends with {0}. */
struct clc_option_use {
    const struct clc_option_group *group;
    size_t offset;
};

/* The use of a table that fills the command's own struct. */
#define CLC_OWN_OPTIONS(rows)                                                                      \
    {                                                                                              \
        &(const struct clc_option_group){NULL, rows, CLC_COUNT(rows)}, 0                           \
    }

/* --json. Its struct is a bool. */
extern const struct clc_option_group clc_json_option;

/* Converts `text` by the option's type, and stores it in `values`, the struct of its group. */
CLC_CHECKED clc_status clc_option_set(const struct clc_option *option, const char *text,
                                      void *values);

#endif
