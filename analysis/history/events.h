/* All that may have changed each allocation, in the order of the calls. */
#ifndef CLC_ANALYSIS_HISTORY_EVENTS_H
#define CLC_ANALYSIS_HISTORY_EVENTS_H

#include "analysis/clang/types.h"
#include "analysis/history/history.h"
#include "base/dictionary.h"

/* Something that may have changed bytes `start` to `end` of an allocation. */
struct event {
    uint64_t call, start, end;
    uint32_t step, order;
    enum clc_author by;
    /* The rest is of a launch. */
    int16_t argument;
    bool measured, read_only, unsaved;
    bool pooled, labelled; /* its allocation is a pool; its bytes are those of a label */
    uint32_t skip; /* if it changed nothing: neither did the events from this one up to it */
    uint64_t launch, base;
    union {
        struct {
            uint64_t low, high; /* what it changed */
        };
        const struct clc_move *move; /* of anything else */
    };
};

struct memory {
    uint64_t id, type; /* the second is a hash of the name that it was last given by */
    bool mixed;
    bool divided; /* some pointer or command starts inside it */
    struct clc_buffer events;
};

struct clc_history {
    struct clc_reader *reader;
    struct clc_dictionary memories;
    struct clc_arena arena, scratch;
    struct clc_kernel kernel; /* the last one met, in `scratch` */
    struct clc_launch_view view;
    struct clc_types types;
    struct clc_buffer tasks, stretches;
    uint8_t chunks[2][CLC_CHUNK_SIZE];
};

int clc_events_by_time(const void *left, const void *right);

#endif
