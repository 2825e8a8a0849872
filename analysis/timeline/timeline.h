/* Walks a capture as events on one clock, in bounded memory. Statistics and every export read this
 * walk, so a new source of records shows in all of them. Events come in the order in which they
 * were recorded, which for a command or a marker range is about when it ended. */
#ifndef CLC_ANALYSIS_TIMELINE_TIMELINE_H
#define CLC_ANALYSIS_TIMELINE_TIMELINE_H

#include "analysis/launches/selection.h"
#include "analysis/timeline/names.h"
#include "base/text/selector.h"
#include "format/record/profile.h"

enum event_kind {
    EVENT_CALL,
    EVENT_KERNEL,
    EVENT_COMMAND, /* any other work of a device: a copy, a fill, a map */
    EVENT_MARKER,
    EVENT_OVERHEAD,
    EVENT_SAMPLE,
    EVENT_MEMORY, /* the amount that is allocated has changed */
    EVENT_KIND_COUNT
};

#define EVENT_BIT(kind) (1U << (kind))
#define ALL_EVENTS (EVENT_BIT(EVENT_KIND_COUNT) - 1)

/* It lasts until the visitor returns. A pointer that does not apply is NULL. */
struct event {
    enum event_kind kind;
    const char *name;
    bool timed; /* else the duration is unknown, and both times are those of its call */
    uint64_t start_ns, end_ns;
    uint32_t thread;
    uint64_t call_id;
    uint64_t bytes;                    /* that a command moved, or that are now allocated */
    const struct clc_call *call;       /* a call, or the enqueue of a kernel or command */
    const struct clc_command *command; /* NULL also for a kernel that never finished */
    const struct clc_launch_view *launch;
    const struct clc_marker *marker;
    const struct clc_sample *sample;
};

/* All zero lets every event pass. Times are seconds from the start of the run. */
struct event_filter {
    const char *name;
    uint64_t thread;
    double from, to;
};

struct timeline {
    struct clc_capture *capture;
    const struct clc_selection *selection; /* of processes and kernels */
    struct event_filter filter;
    unsigned kinds;
    struct names *names;
    clc_status (*visit)(struct timeline *timeline, const struct event *event);
    clc_status (*begin_process)(struct timeline *timeline); /* both optional */
    clc_status (*end_process)(struct timeline *timeline);
    void *context;
    bool quiet; /* an earlier walk has warned of any damage */

    /* Set by the walk. Processes on other hosts are moved to the first one's clock. */
    uint64_t first_ns, last_ns;
    struct clc_reader *reader;
    const struct clc_stream_info *info;
    uint64_t shift_ns; /* add it to a time that is read from a record */
    struct clc_selector *selector;
    bool damaged;
};

/* Steps over damage with a warning, and sets `damaged`. It closes each process's reader after it.
 */
CLC_CHECKED clc_status timeline_walk(struct timeline *timeline);
/* What a command returns once it has written all that could be read. */
CLC_CHECKED clc_status timeline_status(const struct timeline *timeline);

/* Whether the selection, and whether the filter, lets it through. */
bool timeline_selects(const struct timeline *timeline, const struct clc_launch_view *view);
bool event_passes(const struct timeline *timeline, const struct event *event);

#endif
