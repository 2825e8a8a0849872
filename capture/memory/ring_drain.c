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

/* An entry that has arrived. */
struct arrival {
    struct flight *flight;
    struct track *track; /* NULL for a sweep's end */
    size_t chunk;
};

static const struct ring_entry *entry_of(const struct ring *ring, uint32_t ticket)
{
    const uint8_t *entries = ring->sweeper->memory + ring->plan.entries;
    return (const struct ring_entry *)(const void *)entries + (ticket & ring->plan.slot_mask);
}

static bool has_arrived(const struct ring *ring, uint32_t ticket)
{
    return (entry_of(ring, ticket)->tag & 0xffffff) == sweep_tag(ticket, 0, 0);
}

/* A wild kernel of the app's can write to the ring too. False: the entry means nothing. */
static bool read_entry(struct ring *ring, uint32_t ticket, struct arrival *arrival)
{
    uint64_t tag = entry_of(ring, ticket)->tag;
    uint32_t group = (uint32_t)(tag >> 36);
    struct flight *flight = flight_of(ring, tag >> 24);
    *arrival = (struct arrival){flight, NULL, 0};
    if (!has_arrived(ring, ticket) || !flight->serial)
        return false;
    for (uint32_t i = 0; group != SWEEP_END && i < flight->count; i++) {
        const struct flown *part = &flight->parts[i];
        if (group - part->first_group < clc_chunk_count(part->track->size))
            *arrival = (struct arrival){flight, part->track, group - part->first_group};
    }
    return group == SWEEP_END || arrival->track;
}

void ring_land(struct ring *ring, struct flight *flight)
{
    for (uint32_t i = 0; i < flight->count; i++)
        track_drop(flight->parts[i].track);
    pthread_mutex_lock(&ring->lock);
    ring->seen -= flight->is_seen;
    flight->is_seen = false;
    flight->held_ns = 0;
    if (!ring->is_broken)
        ring->head->saved[flight->serial % MAX_SWEEPS] = (uint32_t)flight->serial;
    flight->serial = 0;
    ring->flying--;
    pthread_mutex_unlock(&ring->lock);
}

static bool has_inputs(const struct job *job)
{
    for (size_t i = 0; i < job->count; i++)
        if (job->readings[i].track->ended != job->readings[i].sweeps)
            return false;
    return true;
}

static void take_content(struct reading *reading)
{
    reading->content = reading->track->content;
    reading->refusal = reading->track->refusal;
}

static void save_inputs(struct job *job, int error)
{
    if (job->has_inputs)
        return;
    job->has_inputs = true;
    for (size_t i = 0; i < job->count; i++)
        take_content(&job->readings[i]);
    job->save(job, CLC_RECORD_INPUTS, has_inputs(job) || !error ? 0 : error);
}

/* For a kernel that hangs, or that is the last thing the app does. */
static void save_known_inputs(struct ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    for (struct job *job = ring->jobs; job; job = job->next) {
        if (job->has_id && !job->has_inputs && has_inputs(job)) {
            pthread_mutex_unlock(&ring->lock);
            save_inputs(job, 0);
            pthread_mutex_lock(&ring->lock);
        }
    }
    pthread_mutex_unlock(&ring->lock);
}

static void finish_job(struct job *job, int error)
{
    struct ring *ring = job->ring;
    if (job->has_id) {
        save_inputs(job, error);
        job->save(job, CLC_RECORD_OUTPUTS, error);
    }
    job->is_over = true;
    pthread_mutex_lock(&ring->lock);
    DL_DELETE(ring->jobs, job);
    DL_APPEND(ring->over, job);
    pthread_mutex_unlock(&ring->lock);
}

void ring_end_job(struct job *job, int error)
{
    for (size_t i = 0; i < MAX_SWEEPS; i++)
        if (job->ring->flights[i].serial && job->ring->flights[i].job == job)
            job->ring->flights[i].job = NULL;
    if (!job->is_over)
        finish_job(job, error);
}

static void end_sweep(struct ring *ring, struct flight *flight)
{
    struct job *job = flight->kind == CLC_RECORD_OUTPUTS ? flight->job : NULL;
    if (job)
        save_inputs(job, 0);
    for (uint32_t i = 0; i < flight->count; i++) {
        struct track *track = flight->parts[i].track;
        struct clc_content content = track->content;
        if (track->has_changed && !track->refusal)
            track->refusal = save_tree(track->chunks, track->size, ring->plan.slot_size, &content);
        save_hold(&track->content, content);
        if (job && !ring->plan.slot_size)
            job->take(job, flight->parts[i].reading,
                      &(struct aftermath){track->chunks, (const void *)track->replaced.data,
                                          track->replaced.size / sizeof(struct replaced)});
        clc_buffer_clear(&track->replaced);
        track->has_changed = false;
        track->ended++;
        if (job)
            take_content(&job->readings[flight->parts[i].reading]);
    }
    if (job && flight->is_last)
        finish_job(job, 0);
    ring_land(ring, flight);
}

static void place_chunk(struct track *track, size_t index, struct clc_chunk chunk)
{
    if (!track->ring->plan.slot_size)
        clc_buffer_append(&track->replaced, &(struct replaced){index, track->chunks[index]},
                          sizeof(struct replaced));
    if (track->replaced.failed)
        track->refusal = "capture had run out of memory";
    clc_writer_hold(recorder_writer(), &track->chunks[index], chunk);
    track->has_changed = true;
}

/* Chunks are stored on all cores, and then take their places in the order of their tickets. */
static void take_batch(struct ring *ring, uint32_t first, uint32_t count)
{
    struct arrival arrivals[BATCH];
    struct clc_bytes pieces[BATCH];
    struct clc_chunk chunks[BATCH] = {0};
    size_t arrived = 0, piece_count = 0;
    bool moves_oldest = false;
    pthread_mutex_lock(&ring->lock);
    const struct job *oldest = ring->jobs;
    pthread_mutex_unlock(&ring->lock);
    for (uint32_t ticket = first; ticket != first + count; ticket++) {
        struct arrival *arrival = &arrivals[arrived];
        if (!read_entry(ring, ticket, arrival))
            continue;
        arrived++;
        moves_oldest |= arrival->flight->job == oldest;
        if (arrival->track && !ring->plan.slot_size)
            chunks[piece_count++] =
                (struct clc_chunk){entry_of(ring, ticket)->digest, entry_of(ring, ticket)->counts};
        else if (arrival->track)
            pieces[piece_count++] =
                (struct clc_bytes){ring->sweeper->memory + ring->plan.slots +
                                       (size_t)(ticket & ring->plan.slot_mask) * CLC_CHUNK_SIZE,
                                   clc_chunk_size(arrival->track->size, arrival->chunk)};
    }
    struct clc_lease lease = {0};
    save_lease(&lease);
    const char *refusal = ring->plan.slot_size ? save_pieces(pieces, piece_count, chunks) : NULL;
    if (first == ring->head->consumed)
        ring->head->consumed = first + count;
    for (size_t i = 0, piece = 0; i < arrived; i++) {
        struct track *track = arrivals[i].track;
        if (!arrivals[i].flight->serial) {
            piece += track != NULL;
        } else if (!track) {
            end_sweep(ring, arrivals[i].flight);
        } else {
            place_chunk(track, arrivals[i].chunk, chunks[piece++]);
            track->refusal = track->refusal ? track->refusal : refusal;
        }
    }
    save_end_lease(&lease);
    ring->drained_ns = recorder_now();
    if (moves_oldest)
        ring->progress_ns = ring->drained_ns;
}

bool ring_drain_some(struct ring *ring)
{
    if (!ring->flying || ring->is_broken)
        return false;
    uint32_t first = ring->head->consumed, count = 0;
    while (count < BATCH && has_arrived(ring, first + count))
        count++;
    if (count)
        take_batch(ring, first, count);
    return count;
}

void ring_drain(struct ring *ring)
{
    for (uint32_t i = 0; i <= ring->plan.slot_mask / BATCH && ring_drain_some(ring); i++)
        continue;
    save_known_inputs(ring);
}

/* A fault leaves tickets that were taken and never filled. No sweep that has an end has one. */
static void drain_past_gaps(struct ring *ring)
{
    uint32_t first = ring->head->consumed, end = first + ring->plan.slot_mask + 1;
    while (end != first && !has_arrived(ring, end - 1))
        end--;
    for (uint32_t ticket = first + 1; ticket - first < end - first; ticket++)
        take_batch(ring, ticket, 1);
}

void ring_break(struct ring *ring, int error)
{
    if (ring->is_broken)
        return;
    ring_drain(ring);
    drain_past_gaps(ring);
    /* Whatever still runs must wait for nothing. */
    ring->head->consumed += INT32_MAX / 2;
    ring->is_broken = true;
    for (size_t i = 0; i < MAX_SWEEPS; i++) {
        struct flight *flight = &ring->flights[i];
        if (!flight->serial)
            continue;
        ring->head->ended[i] = ring->head->saved[i] = (uint32_t)flight->serial;
        ring_land(ring, flight);
    }
    /* One with no id is still being enqueued, and its next sweep is refused. */
    pthread_mutex_lock(&ring->lock);
    for (struct job *job = ring->jobs; job;) {
        if (!job->has_id) {
            job = job->next;
            continue;
        }
        pthread_mutex_unlock(&ring->lock);
        job->has_id = error != FENCE_LOST;
        finish_job(job, error);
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
        job->is_tangled = true;
}

/* The kernel that does not end may be waiting for a command that we hold back. */
static void forgive(struct ring *ring, uint64_t now)
{
    pthread_mutex_lock(&ring->lock);
    for (size_t i = 0; i < MAX_SWEEPS; i++) {
        struct flight *flight = &ring->flights[i];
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
