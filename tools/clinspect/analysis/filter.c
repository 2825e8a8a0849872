#include "tools/clinspect/analysis/timeline.h"

#include <fnmatch.h>
#include <string.h>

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

static bool name_matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

bool timeline_selects(const struct timeline *timeline, const struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    return clc_selector_matches(timeline->selector, launch->id, view->kernel.name,
                                launch->ordinal) &&
           clc_launch_in_range(launch, timeline->selection->range);
}

bool event_passes(const struct timeline *timeline, const struct event *event)
{
    const struct event_filter *filter = &timeline->filter;
    double seconds = (double)(int64_t)(event->start_ns - timeline->first_ns) / 1e9;
    if ((filter->from > 0 && seconds < filter->from) || (filter->to > 0 && seconds >= filter->to))
        return false;
    if (event->kind == EVENT_MEMORY)
        return true;
    if (filter->thread && event->thread != filter->thread)
        return false;
    return !filter->name || name_matches(filter->name, event->name) ||
           (event->launch && name_matches(filter->name, event->launch->kernel.name));
}
