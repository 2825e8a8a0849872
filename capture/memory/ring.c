/* A ring's life, its table, and the sweeps that go into it. */
#include "base/file.h"
#include "capture/core/save.h"
#include "capture/memory/ring_state.h"
#include "capture/memory/turn.h"
#include "format/ring/rescue.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/random.h>
#include <utlist.h>

enum {
    SLOTS = 1 << 10,
    SLOTS_WITHOUT_BYTES = 1 << 16,
    ENTRIES_START = 64 << 10,
    TABLE_SIZE = 40 << 20 /* enough for 160 GiB */
};

static uint32_t table_start(const struct sweep *plan)
{
    return plan->slots + (plan->slot_mask + 1) * plan->slot_size;
}

/* With a key that is random, no data is unlucky twice. */
static void make_plan(struct sweep *plan)
{
    (void)!getrandom(&plan->key, sizeof plan->key, 0);
    plan->key.step[0] |= 1;
    plan->key.step[1] |= 1;
    plan->slot_mask = SLOTS - 1;
    plan->slot_size = CLC_CHUNK_SIZE;
    if (recorder_settings()->memory == CLC_MEMORY_DIGESTS)
        *plan = (struct sweep){CLC_FORMAT_KEY, .slot_mask = SLOTS_WITHOUT_BYTES - 1};
    plan->entries = ENTRIES_START;
    plan->slots =
        ENTRIES_START + roundup((plan->slot_mask + 1) * sizeof(struct ring_entry), CLC_CHUNK_SIZE);
}

static void open_memory(struct ring *ring, struct queue *queue)
{
    int file;
    void *ledger = clc_rescue_memory(LEDGER_SIZE, &file);
    if (ledger) {
        ring_open_ledger(ring, ledger);
        ring->sweeper = ring->backend->sweeper_new(queue, table_start(&ring->plan) + TABLE_SIZE);
    }
    const struct sweeper *sweeper = ring->sweeper;
    if (sweeper && sweeper->memory) {
        ring->ledger.ring = memset(sweeper->memory, 0, ring->plan.slots);
        ring->head = (struct ring_head *)(void *)sweeper->memory;
        if (sweeper->is_ours) {
            clc_rescue_enlist(recorder_writer(), file, sweeper->file);
            clc_file_close(sweeper->file);
        }
    }
    clc_file_close(file);
}

/* One that could not be made stays in the list as a broken one, so that it is not tried again. */
static struct ring *ring_new(struct queue *queue)
{
    struct ring *ring = track_alloc(1, sizeof *ring);
    if (!ring)
        return NULL;
    make_plan(&ring->plan);
    clc_spans_add(&ring->spare, table_start(&ring->plan), TABLE_SIZE);
    ring->backend = queue->backend;
    ring->home = queue->home;
    open_memory(ring, queue);
    ring->holders = 2;
    ring_watch_exit();
    if (!ring->head || !recorder_spawn("clc-ring", ring_run, ring)) {
        ring->holders--;
        ring->is_broken = true;
        recorder_note(CLC_NOTE_INFO, "a device could not be given a ring, so its launches waited");
    }
    return ring;
}

void ring_drop(struct ring *ring)
{
    if (--ring->holders)
        return;
    clc_buffer_free(&ring->spare);
    if (ring->ledger.head)
        munmap(ring->ledger.head, LEDGER_SIZE);
    free(ring);
}

struct ring *ring_take(struct queue *queue, bool opens, bool *is_tried)
{
    struct ring *ring;
    state_lock();
    LL_SEARCH_SCALAR(queue->context->rings, ring, home, queue->home);
    if (!ring && opens) {
        state_unlock();
        ring = ring_new(queue);
        state_lock();
        if (ring)
            LL_PREPEND(queue->context->rings, ring);
        queue->context->has_rings = true;
    }
    *is_tried = ring != NULL;
    if (ring && (ring->is_broken || ring->is_retired))
        ring = NULL;
    if (ring)
        ring->users++;
    state_unlock();
    return ring;
}

void ring_give_back(struct ring *ring)
{
    if (!ring)
        return;
    state_lock();
    ring->users--;
    state_unlock();
}

/* A thread that was cancelled in a drain would end with its lock. */
void ring_visit(struct context *context, void (*visit)(struct ring *, void *), void *argument)
{
    if (!context->has_rings)
        return;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    state_lock();
    for (struct ring *ring = context->rings; ring; ring = ring->next) {
        if (!ring->head)
            continue;
        ring->users++;
        state_unlock();
        visit(ring, argument);
        state_lock();
        ring->users--;
    }
    state_unlock();
    pthread_setcancelstate(cancel_state, NULL);
}

static void end_jobs_of(struct ring *ring, void *home)
{
    if (home && ring->home == home) {
        pthread_mutex_lock(&ring->draining);
        ring_break(ring, STATUS_REFUSED);
        pthread_mutex_unlock(&ring->draining);
    }
    ring_reap(ring);
}

void ring_close(struct context *context, const void *home)
{
    struct ring *ring, *next, *closed = NULL;
    ring_visit(context, end_jobs_of, (void *)home);
    state_lock();
    LL_FOREACH_SAFE (context->rings, ring, next) {
        if (!ring->users && !ring->flying && (!home || ring->home == home)) {
            LL_DELETE(context->rings, ring);
            LL_PREPEND(closed, ring);
            ring->is_closed = true;
        }
    }
    state_unlock();
    LL_FOREACH_SAFE (closed, ring, next) {
        /* Its thread looks at `is_closed` with either of these. */
        pthread_mutex_lock(&ring->draining);
        pthread_mutex_lock(&ring->lock);
        pthread_cond_signal(&ring->wake);
        pthread_mutex_unlock(&ring->lock);
        pthread_mutex_unlock(&ring->draining);
        ring_reap(ring);
        if (ring->sweeper) {
            ring->ledger.head->is_closed = true;
            ring->backend->sweeper_free(ring->sweeper);
        }
        ring_drop(ring);
    }
}

static size_t table_size(uint64_t size)
{
    return clc_chunk_count(size) * sizeof(struct clc_hash);
}

/* Held. NULL: the table is full. */
static struct track *track_new(struct ring *ring, uint64_t size)
{
    struct track *track = table_size(size) <= TABLE_SIZE ? track_alloc(1, sizeof *track) : NULL;
    if (!track || !(track->kept = ledger_track_new(&ring->ledger, size, track))) {
        free(track);
        return NULL;
    }
    pthread_mutex_lock(&ring->lock);
    for (size_t i = 0; !track->table && i < clc_span_count(&ring->spare); i++) {
        struct clc_span *span = &clc_spans(&ring->spare)[i];
        if (span->size > table_size(size)) {
            span->size -= table_size(size);
            track->table = (uint32_t)(span->offset + span->size);
        }
    }
    pthread_mutex_unlock(&ring->lock);
    if (!track->table) {
        ledger_free(&ring->ledger, &track->kept->block);
        free(track);
        return NULL;
    }
    ring->holders++;
    track->holders = 1;
    track->ring = ring;
    track->era = ring->era;
    return track;
}

void track_drop(struct track *track)
{
    if (!track || --track->holders)
        return;
    struct ring *ring = track->ring;
    struct ledger_track *kept = track->kept;
    struct clc_span span = {track->table, table_size(kept->size)};
    pthread_mutex_lock(&ring->lock);
    clc_spans_join(&ring->spare, &(struct clc_buffer){.data = (void *)&span, .size = sizeof span});
    pthread_mutex_unlock(&ring->lock);
    for (size_t i = 0; recorder_settings()->keep_last && i < clc_chunk_count(kept->size); i++)
        clc_writer_hold(recorder_writer(), &kept->chunks[i], (struct clc_chunk){0});
    save_hold(&kept->content, (struct clc_content){0});
    save_hold(&kept->first, (struct clc_content){0});
    ledger_free(&ring->ledger, &kept->block);
    ring_drop(ring);
    free(track);
}

static void release_readings(struct job *job)
{
    if (job->kept)
        ledger_free(&job->ring->ledger, &job->kept->block);
    job->kept = NULL;
    for (size_t i = 0; i < job->count; i++) {
        track_drop(job->readings[i].track);
        job->readings[i].track = NULL;
    }
}

void ring_reap(struct ring *ring)
{
    struct job *job, *next, *reaped = NULL, *kept = NULL;
    pthread_mutex_lock(&ring->lock);
    DL_FOREACH_SAFE (ring->over, job, next) {
        struct job **list = job->is_let_go ? &reaped : &kept;
        DL_APPEND(*list, job);
    }
    ring->over = kept;
    pthread_mutex_unlock(&ring->lock);
    DL_FOREACH_SAFE (reaped, job, next) {
        release_readings(job);
        job->release(job);
    }
}

/* Gives the reading a hold on its allocation's track, which is new if the old one will not do. */
static bool find_track(struct job *job, struct reading *reading)
{
    struct ring *ring = job->ring;
    struct allocation *allocation = reading->allocation;
    struct track *old = allocation->track, *track = old;
    if (reading->probe) {
        reading->way = WAY_RING;
        return (reading->track = track_new(ring, reading->probe->span.size));
    }
    if (!old || old->ring != ring || old->era != ring->era) {
        if (!ring->backend->can_sweep(job->queue, allocation) ||
            !(track = track_new(ring, allocation->record.size)))
            return false;
        state_lock();
        allocation->track = track;
        ledger_set_first(&ring->ledger, track->kept, allocation->first);
        state_unlock();
        track_drop(old);
    }
    if (!track->issued)
        reading->way = WAY_RING;
    track->holders++;
    reading->track = track;
    return true;
}

/* Enters it in the ledger, once its readings have their tracks. */
static bool keep(struct job *job)
{
    struct ledger *ledger = &job->ring->ledger;
    size_t span_count = 0;
    for (size_t i = 0; i < job->count; i++)
        span_count += clc_span_count(&job->readings[i].blanks.spans);
    job->kept =
        ledger_job_new(ledger, job->sums ? job->sums : &(struct sums){.memory_count = job->count},
                       span_count, job);
    if (!job->kept)
        return false;
    struct clc_span *unwritten = ledger_unwritten(job->kept);
    for (size_t i = 0; i < job->count; i++) {
        const struct reading *reading = &job->readings[i];
        const struct clc_buffer *spans = &reading->blanks.spans;
        job->kept->readings[i] = (struct ledger_reading){
            ledger_offset(ledger, reading->track->kept), (uint32_t)clc_span_count(spans),
            .allocation = reading->allocation->record.id};
        if (spans->size)
            unwritten = mempcpy(unwritten, spans->data, spans->size);
    }
    return true;
}

static struct flight *take_off(struct ring *ring, uint64_t *serial)
{
    pthread_mutex_lock(&ring->lock);
    do
        *serial = ++ring->serials;
    while (flight_of(ring, *serial)->serial);
    ring->flying++;
    if (ring->sleeps)
        pthread_cond_signal(&ring->wake);
    pthread_mutex_unlock(&ring->lock);
    return flight_of(ring, *serial);
}

static void count_issued(const struct job *job, struct track *const *tracks, size_t count,
                         uint64_t serial)
{
    struct context *context = job->queue->context;
    state_lock();
    if (context->sweeper != job->queue->object.id)
        context->sweeper = context->sweeper ? UINT64_MAX : job->queue->object.id;
    for (size_t i = 0; i < count; i++) {
        struct track *track = tracks[i];
        track->issued++;
        track->serial = serial;
        track->queue = job->queue;
    }
    state_unlock();
}

/* Sweeps the readings from `*next` on that fit into one kernel. An image ends it. */
static int sweep_some(struct job *job, enum clc_kind kind, size_t *next)
{
    struct ring *ring = job->ring;
    struct allocation *parts[SWEEP_PARTS];
    struct sweep sweep = ring->plan;
    struct track *tracks[SWEEP_PARTS];
    struct flight made = {.count = 0};
    for (bool is_full = false; *next < job->count && !is_full; ++*next) {
        const struct reading *reading = &job->readings[*next];
        const struct clc_allocation *record = &reading->allocation->record;
        if (reading->way == WAY_NONE)
            continue;
        parts[made.count] = reading->allocation;
        struct probe all = {.span = {0, record->size}};
        const struct probe *probe = reading->probe ? reading->probe : &all;
        sweep.parts[made.count] =
            (struct sweep_part){record->address + probe->span.offset, probe->span.size,
                                reading->track->table | (reading->track->issued ? 0 : SWEEP_FRESH),
                                sweep.groups, probe->specials.inf};
        tracks[made.count] = reading->track;
        made.parts[made.count++] = (struct flown){job->kept->readings[*next].track, sweep.groups,
                                                  .reading = (uint32_t)*next};
        reading->track->holders++;
        sweep.groups += (uint32_t)clc_chunk_count(probe->span.size);
        is_full = made.count == SWEEP_PARTS || record->kind == CLC_ALLOCATION_IMAGE;
    }
    if (!made.count && kind == CLC_RECORD_INPUTS)
        return 0;
    uint64_t serial;
    struct flight *flight = take_off(ring, &serial);
    atomic_store_explicit(&flight->job, ledger_offset(&ring->ledger, job->kept),
                          memory_order_relaxed);
    flight->is_output = kind == CLC_RECORD_OUTPUTS;
    flight->is_last = flight->is_output && *next == job->count;
    flight->count = made.count;
    memcpy(flight->parts, made.parts, made.count * sizeof *made.parts);
    flight->serial = job->serial = serial;
    sweep.serial = (uint32_t)serial;
    sweep.part_count = made.count;
    sweep.groups = MAX(sweep.groups, 1);
    int status = ring->is_broken ? STATUS_REFUSED : 0;
    for (; status == 0 && sweep.first_group < sweep.groups;
         sweep.first_group += sweep_kernel_groups(ring->sweeper, &sweep))
        status = ring->backend->sweep(ring->sweeper, job->queue, &sweep, parts);
    if (status == 0) {
        count_issued(job, tracks, made.count, serial);
        return 0;
    }
    /* Its tracks may no longer be what the table says. */
    ring->is_retired = true;
    pthread_mutex_lock(&ring->draining);
    if (flight->serial == serial)
        ring_land(ring, flight);
    pthread_mutex_unlock(&ring->draining);
    return status;
}

static int sweep_all(struct job *job, enum clc_kind kind)
{
    int status;
    size_t next = 0;
    do
        status = sweep_some(job, kind, &next);
    while (status == 0 && next < job->count);
    if (job->serial)
        queue_flush(job->queue);
    return status;
}

/* A fault of the launch itself can be why its last sweep was refused, so its inputs may be there.
 */
static void give_up(struct job *job, int error)
{
    pthread_mutex_lock(&job->ring->draining);
    ring_drain(job->ring);
    ring_end_job(job, error);
    pthread_mutex_unlock(&job->ring->draining);
}

static bool make_room(struct ring *ring, const struct job *job)
{
    size_t needed = 2;
    for (size_t i = 0; i < job->count; i++)
        needed += job->readings[i].allocation->record.kind == CLC_ALLOCATION_IMAGE ? 2 : 0;
    needed += job->count / SWEEP_PARTS * 2;
    return needed <= MAX_SWEEPS / 2 &&
           (ring->flying + needed <= MAX_SWEEPS || ring_wait(ring, WAIT_FOR_HALF, PATIENCE_NS));
}

bool ring_begin(struct ring *ring, struct job *job)
{
    job->ring = ring;
    ring_reap(ring);
    bool fits = make_room(ring, job);
    for (size_t i = 0; fits && i < job->count; i++)
        if (!job->readings[i].probe)
            ring_make_way(job->queue, &job->readings[i].allocation, 1);
    for (size_t i = 0; fits && i < job->count; i++)
        fits = find_track(job, &job->readings[i]);
    if (!fits || !keep(job)) {
        release_readings(job);
        return false;
    }
    pthread_mutex_lock(&ring->lock);
    if (job->is_tangled || ring_is_flying(ring, ring->overrun))
        job->kept->is_tangled = true;
    if (!ring->jobs)
        ring->progress_ns = recorder_now();
    DL_APPEND(ring->jobs, job);
    pthread_mutex_unlock(&ring->lock);
    int status = sweep_all(job, CLC_RECORD_INPUTS);
    for (size_t i = 0; i < job->count; i++) {
        job->readings[i].way = WAY_RING;
        job->kept->readings[i].sweeps = job->readings[i].track->issued;
    }
    if (status == 0)
        return true;
    give_up(job, status);
    pthread_mutex_lock(&ring->lock);
    DL_DELETE(ring->over, job);
    pthread_mutex_unlock(&ring->lock);
    release_readings(job);
    return false;
}

static void keep_text(char place[LEDGER_TEXT_SIZE], const char *text)
{
    if (text)
        memcpy(place, text, strnlen(text, LEDGER_TEXT_SIZE - 1));
}

uint64_t ring_end(struct job *job, const struct clc_snapshot *foreseen)
{
    keep_text(job->kept->reason, foreseen->reason);
    keep_text(job->kept->caveat, foreseen->caveat);
    job->kept->launch = foreseen->id + 1;
    int status = sweep_all(job, CLC_RECORD_OUTPUTS);
    if (status == 0)
        return job->serial;
    give_up(job, status);
    return 0;
}

void ring_cancel(struct job *job)
{
    give_up(job, 0);
}

void ring_let_go(struct job *job)
{
    job->is_let_go = true;
}
