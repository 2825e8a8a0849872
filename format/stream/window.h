/* Decides which records of a stream lie in its window. It is shown the stream's frames in three
 * rounds, and then judges each. One thread at a time. */
#ifndef CLC_FORMAT_STREAM_WINDOW_H
#define CLC_FORMAT_STREAM_WINDOW_H

#include "base/dictionary.h"
#include "format/stream/catalog.h"
#include "format/stream/frame.h"

/* Set the catalog, and zero the rest. */
struct stream_window {
    struct catalog *catalog;
    struct clc_window bounds;
    bool failed; /* memory ran out */
    /* Private. */
    struct clc_stop_point stop;
    uint64_t stop_ns; /* 0: it has none */
    bool saves_memory, has_fault;
    bool could_save; /* it has a launch of an API whose memory is ever saved */
    uint64_t stuck; /* the first launch that began and never ended, in a process that has; plus 1 */
    uint64_t first_entry_ns;
    struct clc_dictionary launches, objects;
    struct clc_buffer links;
    struct clc_arena arena;
};

struct window_round {
    uint64_t kinds; /* a bit for each that it needs to see */
    void (*see)(struct stream_window *window, const struct frame *frame, bool in_slot);
    void (*end)(struct stream_window *window);
};
extern const struct window_round stream_window_rounds[3];

/* The catalog's `keep` hears of those that stay. */
bool stream_window_holds(struct stream_window *window, const struct frame *frame);
void stream_window_free(struct stream_window *window);

#endif
