/* The options of the commands that walk a timeline. */
#include "analysis/timeline/timeline.h"
#include "tools/clinspect/clinspect.h"

static const struct clc_option rows[] = {
    {.name = "name",
     .value = "GLOB",
     .help = "only kernels, functions, copy directions and markers with this name",
     .type = CLC_OPTION_TEXT,
     .offset = offsetof(struct event_filter, name)},
    {.name = "thread",
     .value = "TID",
     .help = "only what this thread called or enqueued",
     .type = CLC_OPTION_UNSIGNED,
     .offset = offsetof(struct event_filter, thread),
     .min = 1},
    {.name = "from",
     .value = "TIME",
     .help = "only what starts this long into the run, or later: 2, 1.5s, 20ms",
     .type = CLC_OPTION_SECONDS,
     .offset = offsetof(struct event_filter, from)},
    {.name = "to",
     .value = "TIME",
     .help = "only what starts before this time",
     .type = CLC_OPTION_SECONDS,
     .offset = offsetof(struct event_filter, to),
     .min = 1e-9},
};
const struct clc_option_group event_filter_options = {"Selection", rows, CLC_COUNT(rows)};

static const struct clc_option name_rows[] = {
    {.name = "short-names",
     .help = "drop namespaces, template arguments and parameters from names"},
};
const struct clc_option_group short_names_option = {NULL, name_rows, CLC_COUNT(name_rows)};
