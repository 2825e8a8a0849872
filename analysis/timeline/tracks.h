/* Gives each event a row of a timeline on which it overlaps no other, or nests. Zero-initialise. */
#ifndef CLC_ANALYSIS_TIMELINE_TRACKS_H
#define CLC_ANALYSIS_TIMELINE_TRACKS_H

#include "analysis/timeline/timeline.h"

/* In the order in which a timeline shows them. */
enum track_kind {
    TRACK_SPANS, /* marker ranges that belong to no thread */
    TRACK_MARKERS,
    TRACK_CALLS,
    TRACK_SAMPLES,
    TRACK_QUEUE,
    TRACK_OVERHEAD,
};

struct track {
    unsigned process;
    enum track_kind kind;
    uint64_t owner; /* a thread or a queue */
    unsigned lane;  /* commands of one queue, and spans, may overlap */
    const char *name;
    uint64_t events; /* 1: this is the first */
    uint64_t end_ns;
};

struct tracks {
    struct clc_dictionary all;
    struct clc_arena arena;
};

/* Its number is clc_dictionary_index(track). NULL: out of memory. Not for EVENT_MEMORY. */
struct track *tracks_place(struct tracks *tracks, const struct timeline *timeline,
                           const struct event *event);
void tracks_free(struct tracks *tracks);

/* "./app (rank 3)": what a timeline calls the current process. */
void timeline_process_name(const struct timeline *timeline, struct clc_buffer *out);

#endif
