/* The options of the commands that walk a timeline. */
#include "analysis/timeline/timeline.h"
#include "tools/clinspect/clinspect.h"

#define AT(member) offsetof(struct event_filter, member)

static const struct clc_option rows[] = {
    CLC_OPTION("name", "GLOB", TEXT, AT(name),
               "only kernels, functions, copy directions and markers with this name"),
    CLC_OPTION("thread", "TID", UNSIGNED, AT(thread), "only what this thread called or enqueued",
               .min = 1),
    CLC_OPTION("from", "TIME", SECONDS, AT(from),
               "only what starts this long into the run, or later: 2, 1.5s, 20ms"),
    CLC_OPTION("to", "TIME", SECONDS, AT(to), "only what starts before this time", .min = 1e-9),
};
const struct clc_option_group event_filter_options = {"Selection", rows, CLC_COUNT(rows)};

static const struct clc_option name_rows[] = {
    CLC_FLAG("short-names", 0, "drop namespaces, template arguments and parameters from names"),
};
const struct clc_option_group short_names_option = {NULL, name_rows, CLC_COUNT(name_rows)};
