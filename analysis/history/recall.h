/* Works out what memory held between two launches, from the commands that wrote it. */
#ifndef CLC_ANALYSIS_HISTORY_RECALL_H
#define CLC_ANALYSIS_HISTORY_RECALL_H

#include "analysis/history/events.h"

static inline const struct event *event_at(const struct memory *memory, size_t index)
{
    return (const struct event *)memory->events.data + index;
}

/* How many of its events come before a step of a call, or another event. `memory` may be NULL. */
size_t events_before(const struct memory *memory, uint64_t call, uint32_t step);
size_t events_before_event(const struct memory *memory, const struct event *moment);
/* The first bytes of `span` that a command wrote side by side, and which byte of its box they start
 * at. Size 0: it wrote none there. */
struct clc_span written_part(const struct event *event, struct clc_span span, uint64_t *byte);
/* The bytes of `span` after the first `count` events, if the capture has them all. */
CLC_CHECKED clc_status recall(struct clc_history *history, const struct memory *memory,
                              size_t count, struct clc_span span, uint8_t *bytes, bool *known);

#endif
