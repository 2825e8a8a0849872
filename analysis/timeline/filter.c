#include "analysis/timeline/timeline.h"

bool timeline_selects(const struct timeline *timeline, const struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    return clc_launch_selected(timeline->selector, launch, &view->kernel) &&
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
    return !filter->name || clc_name_matches(filter->name, event->name) ||
           (event->launch && clc_name_matches(filter->name, event->launch->kernel.name));
}
