/* The options by which the user gives memory a type. They hold until the command ends. */
#ifndef CLC_TOOLS_COMMON_TYPING_H
#define CLC_TOOLS_COMMON_TYPING_H

#include "analysis/compare/rules.h"
#include "tools/common/options.h"

#define CLC_TYPE_OPTION                                                                            \
    CLC_OPTION("type", "[[KERNEL:]ARG=]TYPE", CUSTOM, 0,                                           \
               "the element type of an argument's memory, such as out=float; a bare TYPE is for "  \
               "all memory that has none; may repeat",                                             \
               .parse = clc_parse_type_option)
CLC_CHECKED clc_status clc_parse_type_option(const struct clc_option *option, const char *text,
                                             void *member);

/* --type and --rules, for a command that compares nothing. It has no struct. */
extern const struct clc_option_group clc_typing_options;

/* Makes the types in some rules hold everywhere. NULL ends that. */
void clc_use_types_of(struct clc_rules *rules);
/* For a command that has asked for the type of all that it was meant to look at. */
void clc_warn_of_unused_types(void);

#endif
