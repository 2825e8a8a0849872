/* How a file adds a subcommand or an export format to clinspect: it defines the description, and
 * names it in one of the macros below. `place` sorts the lists in --help, lowest first. */
#ifndef CLC_TOOLS_CLINSPECT_CLINSPECT_H
#define CLC_TOOLS_CLINSPECT_CLINSPECT_H

#include "analysis/timeline/timeline.h"
#include "tools/common/selection.h"
#include "tools/common/tool.h"
#include "tools/common/typing.h"

#define CLC_MOST_PLUG_INS 32

/* The options of a subcommand that has none of its own. */
struct clc_listing_options {
    bool json, short_names;
    struct clc_selection selection;
};

#define LISTING(member) offsetof(struct clc_listing_options, member)
#define ONE_CAPTURE .operands = "CAPTURE", .min_operands = 1, .max_operands = 1

struct clc_export {
    struct clc_capture *capture;
    struct clc_selection selection;
    const char *path;           /* of -o; write it through tools/common/output.h */
    struct event_filter filter; /* for the formats that show time */
    struct names *names;
};

/* The first members of a struct timeline that shows what an export asks for. */
#define CLC_EXPORTED(request)                                                                      \
    .capture = (request)->capture, .selection = &(request)->selection,                             \
    .filter = (request)->filter, .names = (request)->names

struct clc_export_format {
    const char *name;
    const char *help; /* a phrase in lower case */
    clc_status (*write)(const struct clc_export *request);
};

void clc_add_subcommand(const struct clc_tool *subcommand);
void clc_add_export_format(const struct clc_export_format *format);

/* Constructors run in the order of their priorities, of which the first hundred are reserved. */
#define CLC_PLUG_IN(add, name, place)                                                              \
    __attribute__((constructor(101 + (place)))) static void add_##name(void)                       \
    {                                                                                              \
        add(&(name));                                                                              \
    }
#define CLC_SUBCOMMAND(tool, place) CLC_PLUG_IN(clc_add_subcommand, tool, place)
#define CLC_EXPORT_FORMAT(format, place) CLC_PLUG_IN(clc_add_export_format, format, place)

/* --name, --thread, --from and --to. Its struct is a struct event_filter. */
extern const struct clc_option_group event_filter_options;
/* --short-names. Its struct is a bool. */
extern const struct clc_option_group short_names_option;

#endif
