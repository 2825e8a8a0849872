/* How a file adds a subcommand or an export format to clinspect: it defines the description, and
 * names it in one of the macros below. `place` sorts the lists in --help, lowest first. */
#ifndef CLC_TOOLS_CLINSPECT_CLINSPECT_H
#define CLC_TOOLS_CLINSPECT_CLINSPECT_H

#include "analysis/timeline/timeline.h"
#include "tools/common/selection.h"
#include "tools/common/tool.h"

#define CLC_MOST_PLUG_INS 32

/* The options of a subcommand that has none of its own. */
struct clc_listing_options {
    bool json;
    struct clc_selection selection;
};

/* Runs `work` on the capture that the first operand names. */
typedef clc_status (*clc_capture_work)(struct clc_capture *capture, const void *options);
CLC_CHECKED clc_status clc_with_capture(struct clc_invocation *invocation, clc_capture_work work);

struct clc_export {
    struct clc_capture *capture;
    struct clc_selection selection;
    const char *path;           /* of -o; write it through tools/common/output.h */
    struct event_filter filter; /* for the formats that show time */
    bool short_names;
};

struct clc_export_format {
    const char *name;
    const char *help; /* a phrase in lower case */
    clc_status (*write)(const struct clc_export *request);
};

void clc_add_subcommand(const struct clc_tool *subcommand, unsigned place);
void clc_add_export_format(const struct clc_export_format *format, unsigned place);

#define CLC_SUBCOMMAND(tool, place)                                                                \
    __attribute__((constructor)) static void add_##tool(void)                                      \
    {                                                                                              \
        clc_add_subcommand(&(tool), (place));                                                      \
    }

#define CLC_EXPORT_FORMAT(format, place)                                                           \
    __attribute__((constructor)) static void add_##format(void)                                    \
    {                                                                                              \
        clc_add_export_format(&(format), (place));                                                 \
    }

/* --name, --thread, --from and --to. Its struct is a struct event_filter. */
extern const struct clc_option_group event_filter_options;
/* --short-names. Its struct is a bool. */
extern const struct clc_option_group short_names_option;

#endif
