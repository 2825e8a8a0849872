/* Takes what sweeps have written out of a ring, and saves the jobs that it completes. */
#include "base/monotonic.h"
#include "capture/core/save.h"
#include "capture/memory/ring_state.h"

#include <utlist.h>

enum {
    BATCH = 256,
    /* The thread polls, since no kernel can wake it, and less often once the ring has been quiet.
     */
    BUSY_POLL_NS = 50000,
    QUIET_POLL_NS = 1000000,
    QUIET_NS = 20000000
};

/* How long a queue is held behind another that does not move. */
#define FORGIVE_NS UINT64_C(5000000000)

static const char *store_tree(struct ledger *ledger, const struct clc_chunk *chunks, uint64_t size,
                              bool store, struct clc_content *content)
{
    (void)ledger;
    return save_tree(chunks, size, store, content);
}

static void save_job(struct ledger *ledger, struct ledger_job *kept, enum clc_kind kind, int error)
{
    (void)ledger;
    struct job *job = kept->block.owner;
    for (size_t i = 0; i < job->count; i++) {
        job->readings[i].content = kept->readings[i].content;
        job->readings[i].refusal = kept->readings[i].refusal;
    }
    job->save(job, kind, error);
}

void ring_open_ledger(struct ring *ring, void *memory)
{
    ring->ledger =
        (struct ledger){.writer = recorder_writer(), .save_tree = store_tree, .save = save_job};
    ledger_begin(&ring->ledger, memory, &ring->plan);
    ring->ledger.head->checks_values = recorder_settings()->stop_on;
}

/* Its tracks outlast it, for whoever reads the ledger after a death. */
void ring_land(struct ring *ring, struct flight *flight)
{
    struct track *tracks[SWEEP_PARTS];
    uint32_t count = flight->count;
    for (uint32_t i = 0; i < count; i++)
        tracks[i] =
            ((struct ledger_track *)ledger_at(&ring->ledger, flight->parts[i].track))->block.owner;
    pthread_mutex_lock(&ring->lock);
    ring->seen -= flight->is_seen;
    flight->is_seen = false;
    flight->held_ns = 0;
    if (!ring->is_broken)
        ring->head->saved[flight->serial % MAX_SWEEPS] = (uint32_t)flight->serial;
    flight->serial = 0;
    ring->flying--;
    pthread_mutex_unlock(&ring->lock);
    for (uint32_t i = 0; i < count; i++)
        track_drop(tracks[i]);
}

/* For a kernel that hangs, or that is the last thing the app does. */
static void save_known_inputs(struct ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    for (struct job *job = ring->jobs; job; job = job->next) {
        struct ledger_job *kept = job->kept;
        if (kept->launch && !kept->has_inputs && ledger_knows_inputs(&ring->ledger, kept)) {
            pthread_mutex_unlock(&ring->lock);
            ledger_save_inputs(&ring->ledger, kept, 0);
            pthread_mutex_lock(&ring->lock);
        }
    }
    pthread_mutex_unlock(&ring->lock);
}

/* No flight may name it any more. */
static void retire(struct job *job)
{
    struct ring *ring = job->ring;
    pthread_mutex_lock(&ring->lock);
    DL_DELETE(ring->jobs, job);
    DL_APPEND(ring->over, job);
    pthread_mutex_unlock(&ring->lock);
}

void ring_end_job(struct job *job, int error)
{
    struct ring *ring = job->ring;
    for (size_t i = 0; i < MAX_SWEEPS; i++) {
        struct flight *flight = flight_of(ring, i);
        if (flight->serial && flight->job == ledger_offset(&ring->ledger, job->kept))
            flight->job = 0;
    }
    if (job->kept->is_over)
        return;
    ledger_end_job(&ring->ledger, job->kept, error);
    retire(job);
}

static void take(struct ring *ring, const struct arrival *arrival)
{
    struct flight *flight = ledger_take(&ring->ledger, arrival);
    if (!flight)
        return;
    struct job *job = flight->is_last ? job_of(ring, flight) : NULL;
    flight->job = 0;
    if (job)
        retire(job);
    ring_land(ring, flight);
}

/* Chunks are stored on all cores, and then take their places in the order of their tickets. */
static void take_batch(struct ring *ring, uint32_t first, uint32_t count)
{
    struct arrival arrivals[BATCH];
    struct clc_bytes pieces[BATCH];
    struct clc_chunk chunks[BATCH] = {0};
    size_t piece_count = 0;
    bool moves_oldest = false;
    pthread_mutex_lock(&ring->lock);
    const struct job *oldest = ring->jobs;
    pthread_mutex_unlock(&ring->lock);
    for (uint32_t i = 0; i < count; i++) {
        arrivals[i] = ledger_read(&ring->ledger, first + i);
        moves_oldest |= arrivals[i].flight && job_of(ring, arrivals[i].flight) == oldest;
        if (arrivals[i].bytes.size)
            pieces[piece_count++] = arrivals[i].bytes;
    }
    struct clc_lease lease = {0};
    save_lease(&lease);
    const char *refusal = save_pieces(pieces, piece_count, chunks);
    for (uint32_t i = 0, piece = 0; i < count; i++) {
        if (arrivals[i].bytes.size) {
            arrivals[i].chunk = chunks[piece++];
            arrivals[i].refusal = refusal;
        }
        take(ring, &arrivals[i]);
    }
    save_end_lease(&lease);
    ring->drained_ns = recorder_now();
    if (moves_oldest)
        ring->progress_ns = ring->drained_ns;
}

/* A slot is free only once the ledger has taken its ticket. */
bool ring_drain_some(struct ring *ring)
{
    if (!ring->flying || ring->is_broken)
        return false;
    uint32_t first = ring->ledger.head->taken, count = 0;
    while (count < BATCH && ledger_has_arrived(&ring->ledger, first + count))
        count++;
    if (!count)
        return false;
    take_batch(ring, first, count);
    ring->head->consumed = first + count;
    return true;
}

void ring_drain(struct ring *ring)
{
    for (uint32_t i = 0; i <= ring->plan.slot_mask / BATCH && ring_drain_some(ring); i++)
        continue;
    save_known_inputs(ring);
}

void ring_break(struct ring *ring, int error)
{
    if (ring->is_broken)
        return;
    ring_drain(ring);
    for (uint32_t end = ledger_arrivals_end(&ring->ledger); ring->ledger.head->taken != end;)
        take_batch(ring, ring->ledger.head->taken, 1);
    ring->ledger.head->is_broken = true;
    /* Whatever still runs must wait for nothing. */
    ring->head->consumed += INT32_MAX / 2;
    ring->is_broken = true;
    for (size_t i = 0; i < MAX_SWEEPS; i++) {
        struct flight *flight = flight_of(ring, i);
        if (!flight->serial)
            continue;
        ring->head->ended[i] = ring->head->saved[i] = (uint32_t)flight->serial;
        ring_land(ring, flight);
    }
    /* One with no id is still being enqueued, and its next sweep is refused. */
    pthread_mutex_lock(&ring->lock);
    for (struct job *job = ring->jobs; job;) {
        if (!job->kept->launch) {
            job = job->next;
            continue;
        }
        pthread_mutex_unlock(&ring->lock);
        if (error == FENCE_LOST)
            job->kept->launch = 0;
        ledger_end_job(&ring->ledger, job->kept, error);
        retire(job);
        pthread_mutex_lock(&ring->lock);
        job = ring->jobs;
    }
    pthread_mutex_unlock(&ring->lock);
}

void ring_overrun(struct ring *ring, uint64_t serial)
{
    ring->era++;
    ring->overrun = serial;
    for (struct job *job = ring->jobs; job; job = job->next)
        job->kept->is_tangled = true;
}

/* The kernel that does not end may be waiting for a command that we hold back. */
static void forgive(struct ring *ring, uint64_t now)
{
    pthread_mutex_lock(&ring->lock);
    for (size_t i = 0; i < MAX_SWEEPS; i++) {
        struct flight *flight = flight_of(ring, i);
        if (flight->held_ns && now > flight->held_ns + FORGIVE_NS) {
            flight->held_ns = 0;
            ring_overrun(ring, flight->serial);
            ring->head->ended[i] = ring->head->saved[i] = (uint32_t)flight->serial;
        }
    }
    pthread_mutex_unlock(&ring->lock);
}

static void rest(struct ring *ring, bool is_quiet)
{
    struct timespec pause = clc_timespec_of(is_quiet ? QUIET_POLL_NS : BUSY_POLL_NS);
    pthread_mutex_lock(&ring->lock);
    ring->sleeps = is_quiet && !ring->flying && !ring->is_closed;
    bool slept = ring->sleeps;
    if (slept)
        pthread_cond_wait(&ring->wake, &ring->lock);
    ring->sleeps = false;
    pthread_mutex_unlock(&ring->lock);
    if (slept)
        ring->drained_ns = recorder_now();
    else
        nanosleep(&pause, NULL);
}

void *ring_run(void *argument)
{
    struct ring *ring = argument;
    for (bool is_open = true; is_open;) {
        pthread_mutex_lock(&ring->draining);
        is_open = !ring->is_closed;
        bool drained = is_open && ring_drain_some(ring);
        uint64_t now = recorder_now();
        if (is_open && !drained)
            save_known_inputs(ring);
        if (is_open && ring->flying && now > ring->progress_ns + FORGIVE_NS)
            forgive(ring, now);
        pthread_mutex_unlock(&ring->draining);
        if (is_open && !drained)
            rest(ring, now > ring->drained_ns + QUIET_NS);
    }
    ring_drop(ring);
    return NULL;
}
