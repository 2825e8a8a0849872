/* What the parts of the ring share. */
#ifndef CLC_CAPTURE_MEMORY_RING_STATE_H
#define CLC_CAPTURE_MEMORY_RING_STATE_H

#include "capture/memory/ring.h"

/* An allocation's chunks as its sweeps have left them. They are what the digests in its part of the
 * ring's table stand for, whatever else has read or written it since. */
struct track {
    atomic_uint holders;
    struct ring *ring; /* held */
    uint64_t era;
    uint32_t table;
    /* Under the state lock. */
    uint64_t issued, serial;   /* how many sweeps it was given, and the latest */
    const struct queue *queue; /* of that one; not held */
    struct ledger_track *kept; /* for whoever drains */
};

/* A flight holds its tracks. Under the ring's lock, its `is_seen` says that the app may know of its
 * launch's end, and `held_ns` since when another queue waits for it, or 0. */
struct ring {
    struct ledger ledger;
    atomic_uint holders; /* of this struct */
    const struct backend *backend;
    const void *home;
    struct sweeper *sweeper;
    struct ring_head *head;
    struct sweep plan;      /* all but what differs between sweeps */
    atomic_bool is_retired; /* it takes no more jobs */
    atomic_bool is_broken, is_closed;
    _Atomic uint64_t progress_ns; /* of the oldest job */
    _Atomic uint64_t drained_ns;  /* of any */
    atomic_uint flying, seen;     /* how many flights are in use, and are seen */
    /* Under the state lock. */
    struct ring *next;
    unsigned users; /* of its memory */

    pthread_mutex_t draining; /* before `lock` and the state lock */
    pthread_mutex_t lock;
    pthread_cond_t wake;
    /* Under `lock`. */
    bool sleeps;
    uint64_t serials;
    _Atomic uint64_t era;     /* grows when sweeps of one allocation may have overlapped */
    _Atomic uint64_t overrun; /* the sweep that others then did not wait for */
    struct clc_buffer spare;  /* spans of the table */
    struct job *jobs, *over;
};

static inline struct flight *flight_of(struct ring *ring, uint64_t serial)
{
    return ledger_flight(&ring->ledger, serial);
}

/* With `draining`. NULL once it is over. */
static inline struct job *job_of(struct ring *ring, const struct flight *flight)
{
    const struct ledger_job *kept = ledger_at(&ring->ledger, flight->job);
    return kept ? kept->block.owner : NULL;
}

static inline bool ring_is_flying(struct ring *ring, uint64_t serial)
{
    return serial && flight_of(ring, serial)->serial == serial;
}

/* ring.c */
void ring_drop(struct ring *ring);
/* With users. */
void ring_visit(struct context *context, void (*visit)(struct ring *, void *), void *argument);
/* Releases the jobs that are over. */
void ring_reap(struct ring *ring);

/* ring_drain.c. The second is a ring's thread. */
void ring_open_ledger(struct ring *ring, void *memory);
void *ring_run(void *argument);
/* With `draining`, as are the next four. Takes in a batch; false: nothing has arrived. */
bool ring_drain_some(struct ring *ring);
/* Takes in what has arrived, and saves all inputs that are known. */
void ring_drain(struct ring *ring);
/* The job is over. If it has an id, this saves what is known of it. */
void ring_end_job(struct job *job, int error);
void ring_land(struct ring *ring, struct flight *flight);
/* No more will arrive. With FENCE_LOST, its jobs get no more records. */
void ring_break(struct ring *ring, int error);
/* With `lock`: a command goes ahead although this sweep of its memory has not ended. */
void ring_overrun(struct ring *ring, uint64_t serial);

/* ring_wait.c. In place of a sweep's serial: */
#define WAIT_FOR_ALL UINT64_MAX
#define WAIT_FOR_SEEN (UINT64_MAX - 1)
#define WAIT_FOR_HALF (UINT64_MAX - 2) /* of the flights to be free */
/* False: the oldest job has not moved for `patience_ns`. */
bool ring_wait(struct ring *ring, uint64_t serial, uint64_t patience_ns);
void ring_watch_exit(void);

#endif
