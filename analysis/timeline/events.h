/* Turns the records of the timeline's current process into events, for timeline_walk(). */
#ifndef CLC_ANALYSIS_TIMELINE_EVENTS_H
#define CLC_ANALYSIS_TIMELINE_EVENTS_H

#include "analysis/timeline/timeline.h"

struct event_maker {
    struct timeline *timeline;
    struct clc_dictionary clocks; /* by device id */
    uint64_t allocated;
    struct clc_launch_view view;
    struct clc_arena arena;
};

/* The kinds of record that these kinds of event are made from. */
uint64_t events_record_kinds(unsigned kinds);

CLC_CHECKED clc_status events_begin_process(struct event_maker *maker);
/* Calls the timeline's visitor if the record is an event that passes its filters. */
CLC_CHECKED clc_status events_visit(struct event_maker *maker, const struct clc_record *record);
void events_free(struct event_maker *maker);

#endif
