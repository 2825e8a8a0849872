/* All that it takes to turn what sweeps write to a ring into launches' records, in shared memory.
 * The process that drains the ring may die at any instruction. Another then goes on from the same
 * ticket (rescue.h), so each step that a ticket causes can be repeated.
 *
 * Any thread may make and free blocks. The other functions are for one thread at a time. */
#ifndef CLC_FORMAT_RING_LEDGER_H
#define CLC_FORMAT_RING_LEDGER_H

#include "format/ring/sums.h"
#include "format/ring/sweep.h"

#include <pthread.h>

struct clc_writer;

/* Only the pages that are used take memory. */
#define LEDGER_SIZE ((size_t)512 << 20)
#define LEDGER_TEXT_SIZE 128

/* Tracks and entries start with this, and lie in a row behind the head. They are known by their
 * offsets. An `owner` or a `refusal` points into the first process. */
struct ledger_block {
    _Atomic enum ledger_use {
        LEDGER_FREE,
        LEDGER_TRACK,
        LEDGER_JOB
    } use;
    uint32_t order; /* its size is 2 to this */
    uint32_t next_free;
    void *owner;
};

/* An allocation's or a probe's chunks as its sweeps have left them. */
struct ledger_track {
    struct ledger_block block;
    uint64_t size;
    _Atomic uint64_t ended; /* sweeps */
    atomic_bool has_changed;
    _Atomic uint32_t replaced_count; /* without bytes: by the sweep that is arriving */
    const char *refusal;
    struct clc_content content; /* held, as are the chunks; see clc_writer_hold() */
    struct clc_content first;   /* held; as in a version, once `has_first` */
    atomic_bool has_first;
    struct clc_chunk chunks[]; /* without bytes, as many of struct replaced follow */
};

struct ledger_reading {
    uint32_t track;
    uint32_t unwritten_count;
    uint64_t allocation;
    uint64_t sweeps; /* so many of its track's make the inputs */
    struct clc_content content;
    const char *refusal;
};

/* A launch. Behind its readings lie their unwritten spans, and then what its sums point to. */
struct ledger_job {
    struct ledger_block block;
    _Atomic uint64_t launch; /* its id plus 1, once its record is written */
    uint32_t count, memory_count, array_count, unwritten_count;
    atomic_bool has_inputs, is_over;
    atomic_bool is_tangled; /* it may have run beside a command that shares its memory */
    char reason[LEDGER_TEXT_SIZE], caveat[LEDGER_TEXT_SIZE]; /* for a rescue */
    struct ledger_reading readings[];
};

#define CAVEAT_TANGLED "other commands may have written to its memory while it ran"

/* A sweep from its enqueue until it has been drained. */
struct flight {
    _Atomic uint64_t serial; /* 0: the place is free */
    _Atomic uint32_t job;    /* 0 once that is over */
    bool is_output, is_last; /* of its job */
    bool is_seen;            /* this and the next are its owner's; see ring_state.h */
    uint64_t held_ns;
    uint32_t count;
    struct flown {
        uint32_t track, first_group, reading;
        _Atomic uint64_t ended; /* what it makes that count of its track's, or 0 */
    } parts[SWEEP_PARTS];
};

struct ledger_head {
    struct sweep plan;      /* all but what differs between sweeps */
    _Atomic uint32_t taken; /* tickets */
    _Atomic uint32_t end;   /* of the blocks */
    atomic_bool is_broken;  /* tickets no longer mean anything */
    atomic_bool is_closed;  /* by a process that lives on */
    bool checks_values;     /* for --stop-on */
    struct flight flights[MAX_SWEEPS];
};

/* One process's way to it. */
struct ledger {
    struct ledger_head *head;
    const uint8_t *ring;
    struct clc_writer *writer; /* for holds; may be NULL */
    /* Stores a tree, or with `store` false only names it. Returns a refusal, or NULL. */
    const char *(*save_tree)(struct ledger *ledger, const struct clc_chunk *chunks, uint64_t size,
                             bool store, struct clc_content *content);
    /* Writes a job's inputs or outputs, from each reading's content or refusal. */
    void (*save)(struct ledger *ledger, struct ledger_job *job, enum clc_kind kind, int error);
    pthread_mutex_t lock; /* for the next */
    uint32_t free_blocks[32];
};

static inline void *ledger_at(const struct ledger *ledger, uint32_t offset)
{
    return offset ? (uint8_t *)ledger->head + offset : NULL;
}

static inline uint32_t ledger_offset(const struct ledger *ledger, const void *block)
{
    return (uint32_t)((const uint8_t *)block - (const uint8_t *)ledger->head);
}

static inline struct flight *ledger_flight(const struct ledger *ledger, uint64_t serial)
{
    return &ledger->head->flights[serial % MAX_SWEEPS];
}

/* ledger_blocks.c. The first is for zeroed memory of LEDGER_SIZE. */
void ledger_begin(struct ledger *ledger, void *memory, const struct sweep *plan);
/* NULL: there is no room. A job takes a copy of `sums`, of which a ring with bytes needs only the
 * first count. */
struct ledger_track *ledger_track_new(struct ledger *ledger, uint64_t size, void *owner);
struct ledger_job *ledger_job_new(struct ledger *ledger, const struct sums *sums,
                                  size_t unwritten_count, void *owner);
void ledger_free(struct ledger *ledger, struct ledger_block *block);
struct clc_span *ledger_unwritten(struct ledger_job *job);
struct sums ledger_sums(struct ledger_job *job);
struct replaced *ledger_replaced(struct ledger_track *track);
/* The next job that has an id and is not over. NULL starts, and ends, the row. */
struct ledger_job *ledger_next_job(const struct ledger *ledger, const struct ledger_job *job);
/* Whether it can be followed, after a process that may have written anywhere. */
bool ledger_is_sound(const struct ledger *ledger, size_t ring_size);

/* ledger.c. An entry of the ring: */
struct arrival {
    uint32_t ticket;
    struct flight *flight;      /* NULL: it means nothing */
    struct ledger_track *track; /* NULL for a sweep's end */
    size_t index;
    struct clc_bytes bytes; /* if it has any, the caller stores them and sets the next two */
    struct clc_chunk chunk;
    const char *refusal;
};

bool ledger_has_arrived(const struct ledger *ledger, uint32_t ticket);
/* The ticket after the last that has arrived. A fault or a death leaves some before it that were
 * taken and never filled, but no sweep that has an end has one. */
uint32_t ledger_arrivals_end(const struct ledger *ledger);
struct arrival ledger_read(const struct ledger *ledger, uint32_t ticket);
/* In the order of their tickets. Returns the flight of a sweep that has ended, or NULL. */
struct flight *ledger_take(struct ledger *ledger, const struct arrival *arrival);
void ledger_set_first(struct ledger *ledger, struct ledger_track *track, struct clc_content first);
/* Whether the job's inputs are there to save. */
bool ledger_knows_inputs(const struct ledger *ledger, const struct ledger_job *job);
/* Neither saves anything twice. `error` says why the job's sweeps did not all run. */
void ledger_save_inputs(struct ledger *ledger, struct ledger_job *job, int error);
void ledger_end_job(struct ledger *ledger, struct ledger_job *job, int error);

#endif
