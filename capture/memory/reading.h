/* Brings one allocation's bytes to where the host can hash them, by commands on the app's own
 * queue: there they are ordered with the kernel on every driver. One thread at a time. */
#ifndef CLC_CAPTURE_MEMORY_READING_H
#define CLC_CAPTURE_MEMORY_READING_H

#include "capture/memory/allocation.h"

#define REFUSED_SNAPSHOT "the driver refused the commands that save its memory"

/* Commands that run one after another, also on an out-of-order queue. */
struct chain {
    struct queue *queue;
    struct wait_list waits;   /* of the next command */
    bool keeps_fences;        /* without them, the queue must be in order */
    struct clc_buffer fences; /* of struct fence *, until chain_free() */
    struct fence *last, *held[2];
    int error; /* of the first command that the driver refused */
};

/* For a backend that has enqueued a command behind `waits`. It gives a fence if `keeps_fences`. */
void chain_add(struct chain *chain, int status, struct fence *event);
/* The next command waits for this fence, which the caller keeps alive. */
void chain_follow(struct chain *chain, struct fence *event);
/* The next command also waits for this gate, unless it is NULL. A driver may otherwise block
 * in a read to memory that it has not pinned. Only for a chain that has a `last`. */
void chain_hold(struct chain *chain, struct fence *gate);
/* Adds a marker, so that `last` tells when all before it and its wait list have been passed. */
void chain_mark(struct chain *chain);
void chain_free(struct chain *chain);

enum way {
    WAY_NONE,   /* there is nothing to read, or nothing has changed */
    WAY_DIRECT, /* through its pointer */
    WAY_MAP,
    WAY_COPY,
    WAY_CHANGES, /* see changes.h */
    WAY_RING,    /* see ring.h */
};

struct reading {
    struct allocation *allocation;
    enum way way;
    void *data;
    size_t size;
    bool is_mapped; /* `data` is pages of its own, which take no memory until they are written */
    /* For WAY_RING. */
    const struct probe *probe; /* NULL: all of the allocation */
    struct track *track;       /* held */
    struct clc_content content;
    const char *refusal;
    struct blanks blanks;
};

/* With the state lock. `may_wait` allows the ways that need the thread to wait for the device. */
enum way reading_choose(const struct allocation *allocation, const struct queue *queue,
                        bool may_wait);
void reading_enqueue(struct reading *reading, struct chain *chain, bool may_wait);
/* For one that was enqueued with `may_wait`, and will now end while the app goes on. */
void reading_defer(struct reading *reading, struct chain *chain);
/* WAY_COPY for any view, whose rows it packs. */
void reading_copy(struct reading *reading, struct chain *chain, const struct view *view,
                  bool may_wait);
/* Once the chain has ended. NULL where its way gives none. */
static inline const void *reading_bytes(const struct reading *reading)
{
    if (reading->way == WAY_DIRECT ||
        (reading->way == WAY_CHANGES && reading->allocation->host_readable))
        return reading->allocation->object.handle;
    return reading->way == WAY_MAP || reading->way == WAY_COPY ? reading->data : NULL;
}
/* Returns whether it enqueued a command. */
bool reading_end(struct reading *reading, struct queue *queue);

#endif
