/* The memory that a launch can reach, before it and after it. One thread at a time. */
#include "capture/launch/ways.h"

#include "capture/core/save.h"
#include "capture/launch/digests.h"
#include "capture/launch/stop.h"
#include "capture/memory/changes.h"
#include "capture/memory/turn.h"

#include <unistd.h>

/* A hash cannot tell bytes that nothing wrote from results, so --memory uploads stores so much of
 * the versions of an allocation that has such bytes. */
enum {
    MAX_BLANKS_STORED = 512 << 10
};

#define CAVEAT_DISTURBED "another thread enqueued a write to its memory at the same time"

/* How the host may write its memory while it runs, as a caveat, or NULL. */
static const char *sharing_with_host(const struct snapshot *snapshot)
{
    const char *caveat = NULL;
    state_lock();
    for (size_t i = 0; i < snapshot->count; i++) {
        const struct allocation *allocation = snapshot->readings[i].allocation;
        if (allocation->fine_grained)
            caveat = "a host thread ran beside it, and could write to its fine-grained memory";
        else if (allocation->mappings)
            caveat = "a host thread ran beside it, and could write to its memory through an open "
                     "mapping";
    }
    state_unlock();
    return caveat;
}

bool snapshot_begin(struct snapshot *snapshot, struct launch *launch, bool may_wait)
{
    *snapshot =
        (struct snapshot){.launch = launch, .may_wait = may_wait, .may_be_skipped = !may_wait};
    snapshot->digesting = digests_begin(launch);
    snapshot->outcome = stop_begin(launch);
    snapshot->readings = clc_arena_array(
        &launch->arena,
        launch->reach_count + (snapshot->digesting ? snapshot->digesting->sums.probe_count : 0),
        sizeof *snapshot->readings);
    snapshot->stamps =
        clc_arena_array(&launch->arena, launch->reach_count, sizeof *snapshot->stamps);
    snapshot->record.versions =
        clc_arena_array(&launch->arena, launch->reach_count, sizeof *snapshot->record.versions);
    if (!snapshot->readings || !snapshot->stamps || !snapshot->record.versions ||
        launch->memory.failed) {
        recorder_fail(clc_no_memory());
        launch->record.reason = recorder_memory_refusal(0);
        return false;
    }
    snapshot->count = launch->reach_count;
    state_lock();
    for (size_t i = 0; i < launch->reach_count; i++) {
        snapshot->readings[i].allocation = launch->reach[i];
        snapshot->stamps[i] = launch->reach[i]->stamp;
        snapshot->disturbed |= launch->reach[i]->writers != 0;
    }
    state_unlock();
    if (sharing_with_host(snapshot)) {
        snapshot->thread = gettid();
        snapshot->progress = host_threads_progress(launch->queue->device, snapshot->thread);
    }
    return true;
}

/* With the lock. */
static bool changes_unseen(const struct allocation *allocation)
{
    return allocation->unwatched || allocation->mappings || !turn_sees_all_commands();
}

/* With the lock. Whether its last version is what it holds now. */
static bool is_unchanged(const struct allocation *allocation, bool in_ring)
{
    if (allocation->exposed || allocation->clean_stamp != allocation->stamp ||
        allocation->clean_in_ring != in_ring)
        return false;
    if (allocation->needs_calls)
        return allocation->clean_strays == allocation->context->strays && !allocation->mappings &&
               turn_sees_all_commands();
    return !changes_unseen(allocation);
}

/* The search for addresses needs the bytes, and so does knowing which of them are junk. */
static bool is_searched_whole(const struct launch *launch, const struct allocation *allocation)
{
    return !(launch->pointer_uses & USES_UNSEEN) && addresses_may_be_in(launch, allocation);
}

/* With the lock. */
static bool may_hold_junk(const struct allocation *allocation)
{
    return allocation->blanks.spans.size && !allocation->last.size && !allocation->track &&
           allocation->record.size <= MAX_JUNK_SIZE;
}

/* The host's addresses are not among the junk in a device's own memory. */
bool snapshot_needs_bytes(const struct launch *launch)
{
    bool needs = false;
    state_lock();
    for (size_t i = 0; i < launch->reach_count; i++)
        needs |= is_searched_whole(launch, launch->reach[i]) ||
                 (launch->queue->device->shares_host_memory && may_hold_junk(launch->reach[i]));
    state_unlock();
    return needs;
}

void snapshot_plan_sweeps(struct snapshot *snapshot)
{
    state_lock();
    for (size_t i = 0; i < snapshot->count; i++) {
        struct reading *reading = &snapshot->readings[i];
        reading->way = is_unchanged(reading->allocation, true) ? WAY_NONE : WAY_RING;
    }
    state_unlock();
}

/* With the lock. */
static enum way choose_way(const struct snapshot *snapshot, const struct allocation *allocation,
                           enum clc_kind kind)
{
    bool is_searched = addresses_may_be_in(snapshot->launch, allocation);
    if (allocation->unsupported ||
        (kind == CLC_RECORD_INPUTS && snapshot->may_wait && !snapshot->digesting &&
         is_unchanged(allocation, false) && (allocation->has_no_addresses || !is_searched)))
        return WAY_NONE;
    enum way way = reading_choose(allocation, snapshot->launch->queue, snapshot->may_wait);
    bool needs_bytes = is_searched_whole(snapshot->launch, allocation) || may_hold_junk(allocation);
    if (way == WAY_CHANGES && snapshot->digesting)
        return allocation->host_readable ? WAY_DIRECT : WAY_COPY;
    return way == WAY_CHANGES && needs_bytes && !allocation->host_readable ? WAY_COPY : way;
}

bool snapshot_enqueue(struct snapshot *snapshot, struct chain *chain, enum clc_kind kind)
{
    bool waits = false;
    for (size_t i = 0; i < snapshot->count; i++) {
        struct reading *reading = &snapshot->readings[i];
        state_lock();
        reading->way = choose_way(snapshot, reading->allocation, kind);
        state_unlock();
        if (reading->way == WAY_CHANGES && !changes_ready(snapshot->launch->queue))
            reading->way = WAY_COPY;
        reading_enqueue(reading, chain, snapshot->may_wait);
        waits |= reading->way == WAY_MAP || reading->way == WAY_COPY;
    }
    return waits;
}

struct address_search {
    struct onlooker base;
    struct snapshot *snapshot;
    const struct reading *reading;
    bool is_input;
};

/* Where the host does not get all of the bytes, it looks at those that changed. */
static bool search_changes(struct onlooker *self, struct clc_bytes bytes)
{
    const struct address_search *search = (struct address_search *)self;
    const struct launch *launch = search->snapshot->launch;
    struct allocation *allocation = search->reading->allocation;
    bool found = !reading_bytes(search->reading) && addresses_may_be_in(launch, allocation) &&
                 addresses_check_memory(launch, allocation, bytes, search->is_input,
                                        &search->snapshot->record);
    allocation->has_no_addresses &= !found;
    return found;
}

static const char *save_reading(struct snapshot *snapshot, const struct reading *reading,
                                bool is_input, bool store, struct clc_content *content)
{
    struct allocation *allocation = reading->allocation;
    struct address_search search = {{search_changes}, snapshot, reading, is_input};
    if (reading->way == WAY_RING) {
        *content = reading->content;
        return reading->refusal;
    }
    if (reading->way == WAY_CHANGES)
        return changes_save(snapshot->launch->queue, allocation, store, &search.base, content);
    return save_content(reading_bytes(reading), allocation->record.size, store, content);
}

static void look_for_addresses(struct snapshot *snapshot, const struct reading *reading,
                               const struct blanks *blanks, bool is_first, bool is_input)
{
    struct allocation *allocation = reading->allocation;
    const void *bytes = reading_bytes(reading);
    if (bytes && is_first && !allocation->host_readable)
        pointers_note_junk(allocation, bytes, blanks);
    bool none =
        !bytes || (addresses_may_be_in(snapshot->launch, allocation) &&
                   !addresses_check_memory(snapshot->launch, allocation,
                                           (struct clc_bytes){bytes, allocation->record.size},
                                           is_input, &snapshot->record));
    allocation->has_no_addresses = none;
    if (bytes && snapshot->digesting)
        snapshot->pointer_sums[is_input] += addresses_sum(snapshot->launch, allocation, bytes);
}

static void remember(struct allocation *allocation, const struct blanks *blanks, bool is_input,
                     struct clc_version *version)
{
    state_lock();
    if (blanks->spans.size && !clc_content_equal(&allocation->last, &version->content))
        allocation->blanks_stored += version->content.size;
    save_hold(&allocation->last, version->content);
    if (is_input && blanks->spans.size && recorder_settings()->memory != CLC_MEMORY_DIGESTS) {
        if (!allocation->first.size)
            save_hold(&allocation->first, version->content);
        version->first = allocation->first;
        version->first_is_late = allocation->fine_grained && !allocation->first_is_birth;
        version->unwritten = clc_spans(&blanks->spans);
        /* Fresh pages hold nothing but what the host wrote. */
        if (!version->first_is_late || allocation->record.size <= MAX_JUNK_SIZE)
            version->unwritten_count = clc_span_count(&blanks->spans);
    }
    state_unlock();
}

/* With the lock. With --memory uploads, most versions are left to be made again by the commands. */
static bool must_store(const struct snapshot *snapshot, const struct allocation *allocation,
                       const struct blanks *blanks, bool is_input)
{
    return recorder_settings()->memory == CLC_MEMORY_FULL || snapshot->launch->record.caveat ||
           snapshot->record.caveat ||
           (is_input && (blanks->unexplained || (blanks->spans.size && !allocation->last.size))) ||
           (blanks->spans.size &&
            allocation->blanks_stored + allocation->record.size <= MAX_BLANKS_STORED);
}

/* An app frees no memory that a queued kernel uses, so the word that led there was no pointer. */
static const char *save_freed(struct allocation *allocation, bool is_input,
                              struct clc_version *version)
{
    if (!is_input)
        return NULL;
    void *zeros = calloc(1, allocation->record.size);
    const char *refusal =
        zeros ? save_content(zeros, allocation->record.size,
                             recorder_settings()->memory != CLC_MEMORY_DIGESTS, &version->content)
              : "the app freed memory that it could reach";
    free(zeros);
    if (!refusal)
        remember(allocation, &(struct blanks){0}, is_input, version);
    return refusal;
}

static const char *save_version(struct snapshot *snapshot, size_t index, bool is_input,
                                struct clc_version *version)
{
    const struct reading *reading = &snapshot->readings[index];
    struct allocation *allocation = reading->allocation;
    state_lock();
    struct blanks blanks =
        reading->way == WAY_RING ? reading->blanks : order_blanks(snapshot->launch->ticket, index);
    *version = (struct clc_version){allocation->record.id, .content = allocation->last};
    bool store = must_store(snapshot, allocation, &blanks, is_input);
    /* While a kernel runs, the host may write to memory that only a stray word led to, or through
     * the mapping of another sub-buffer. */
    bool is_guessed = index + snapshot->launch->guessed_count >= snapshot->launch->reach_count;
    bool is_raced = is_guessed || (!snapshot->may_wait && !allocation_is_pointer(allocation));
    bool store_if_changed = (is_input || is_raced) && !store && !snapshot->digesting &&
                            (changes_unseen(allocation) || allocation->exposed);
    /* A ring's launches have moved on since, and said what is clean. */
    if (reading->way != WAY_RING)
        allocation->clean_stamp = 0;
    state_unlock();
    struct clc_content last = version->content;
    bool follows = reading->way == WAY_DIRECT || reading->way == WAY_CHANGES;
    if (allocation->unsupported)
        return allocation->unsupported;
    if (follows && !allocation_begin_read(allocation))
        return is_guessed && !snapshot->launch->record.caveat
                   ? save_freed(allocation, is_input, version)
                   : "the app freed memory that it could reach";
    const char *refusal = NULL;
    if (reading->way != WAY_NONE) {
        look_for_addresses(snapshot, reading, &blanks, is_input && !last.size, is_input);
        refusal = snapshot->digesting && reading->way != WAY_RING
                      ? digests_save(snapshot->digesting, index, reading_bytes(reading), &blanks,
                                     is_input, &version->content)
                      : save_reading(snapshot, reading, is_input, store, &version->content);
    }
    if (!refusal && store_if_changed && !clc_content_equal(&last, &version->content))
        refusal = save_reading(snapshot, reading, is_input, true, &version->content);
    if (follows)
        allocation_end_read(allocation);
    if (!refusal)
        remember(allocation, &blanks, is_input, version);
    return refusal ? refusal : snapshot->record.reason;
}

static void find_caveat(struct snapshot *snapshot)
{
    struct context *context = snapshot->launch->queue->context;
    if (!snapshot->may_wait && context->is_tangled)
        snapshot->record.caveat = CAVEAT_TANGLED;
    /* Intel's driver skips a command behind a failed event, and yet calls it complete. */
    if (context->failed_events && snapshot->may_be_skipped)
        snapshot->record.caveat = "the app failed a user event, so the driver may have skipped it";
}

void snapshot_save(struct snapshot *snapshot, enum clc_kind kind, int error)
{
    struct clc_snapshot *record = &snapshot->record;
    record->version_count = 0;
    /* Outputs say nothing without the inputs, and may hold the same addresses. */
    record->reason = kind == CLC_RECORD_OUTPUTS && record->caveat ? record->reason : NULL;
    find_caveat(snapshot);
    if (kind == CLC_RECORD_INPUTS)
        addresses_check_values(snapshot->launch, record);
    if (error == STATUS_REFUSED) {
        record->reason = REFUSED_SNAPSHOT;
    } else if (error != 0) {
        const char *reason = clc_arena_printf(&snapshot->launch->arena,
                                              "it, or a command that it waited for, failed with %s",
                                              snapshot->launch->queue->backend->status_name(error));
        record->reason = reason ? reason : "a command failed";
    }
    struct clc_lease lease = {0};
    save_lease(&lease);
    for (size_t i = 0; !record->reason && i < snapshot->count; i++)
        if (snapshot->readings[i].allocation->record.kind != CLC_ALLOCATION_PIPE)
            record->reason = save_version(snapshot, i, kind == CLC_RECORD_INPUTS,
                                          &record->versions[record->version_count++]);
    save_end_lease(&lease);
    if (kind == CLC_RECORD_OUTPUTS && snapshot->pointer_sums[0] != snapshot->pointer_sums[1])
        record->caveat = CAVEAT_ADDRESSES;
    if (record->reason)
        record->version_count = 0;
}

static void check(struct snapshot *snapshot, unsigned own, bool in_ring)
{
    state_lock();
    for (size_t i = 0; i < snapshot->count; i++)
        snapshot->disturbed |= snapshot->readings[i].allocation->stamp != snapshot->stamps[i] + own;
    /* Only a launch that waited knows that nothing else is queued to write. */
    bool clean = snapshot->may_wait && !snapshot->disturbed && !snapshot->record.reason;
    for (size_t i = 0; snapshot->may_wait && i < snapshot->count; i++) {
        struct allocation *allocation = snapshot->readings[i].allocation;
        allocation->clean_stamp = clean ? allocation->stamp : 0;
        allocation->clean_strays = snapshot->launch->strays;
        allocation->clean_in_ring = in_ring;
    }
    state_unlock();
}

void snapshot_check(struct snapshot *snapshot, unsigned own)
{
    check(snapshot, own, false);
}

void snapshot_note_sweeps(struct snapshot *snapshot)
{
    check(snapshot, 0, true);
}

void snapshot_check_host(struct snapshot *snapshot, bool ran_on)
{
    const struct device *device = snapshot->launch->queue->device;
    if (!ran_on && (!snapshot->thread ||
                    host_threads_progress(device, snapshot->thread) == snapshot->progress))
        return;
    const char *caveat = sharing_with_host(snapshot);
    if (caveat)
        snapshot->record.caveat = caveat;
    for (size_t i = 0; caveat && i < snapshot->count; i++)
        allocation_lose_track(snapshot->readings[i].allocation);
}

void snapshot_foresee(const struct snapshot *snapshot, struct clc_snapshot *record)
{
    record->caveat = snapshot->record.caveat;
    if (addresses_may_be_among_values(snapshot->launch))
        record->caveat = "the app died before its arguments were searched for system pointers";
    if (snapshot->thread)
        record->caveat = sharing_with_host(snapshot);
    if (snapshot->disturbed)
        record->caveat = CAVEAT_DISTURBED;
    for (size_t i = 0; !record->reason && i < snapshot->count; i++)
        record->reason = snapshot->readings[i].allocation->unsupported;
}

void snapshot_write(struct snapshot *snapshot, enum clc_kind kind)
{
    snapshot->record.id = snapshot->launch->record.id;
    if (snapshot->disturbed)
        snapshot->record.caveat = CAVEAT_DISTURBED;
    if (snapshot->outcome)
        stop_see(snapshot->outcome, kind, &snapshot->record);
    if (snapshot->digesting && kind == CLC_RECORD_OUTPUTS && !snapshot->record.reason)
        digests_write(snapshot->digesting);
    recorder_write(kind, &snapshot->record);
}

void snapshot_release(struct snapshot *snapshot)
{
    bool enqueued = false;
    for (size_t i = 0; i < snapshot->count; i++)
        enqueued |= reading_end(&snapshot->readings[i], snapshot->launch->queue);
    if (enqueued)
        queue_finish(snapshot->launch->queue);
}
