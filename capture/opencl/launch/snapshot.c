#include "capture/opencl/launch/snapshot.h"

#include "capture/core/save.h"
#include "capture/opencl/commands/turn.h"
#include "capture/opencl/launch/device_diff.h"

bool snapshot_begin(struct snapshot *snapshot, struct launch *launch, bool may_wait)
{
    *snapshot =
        (struct snapshot){.launch = launch, .may_wait = may_wait, .may_be_skipped = !may_wait};
    size_t count;
    struct allocation **memory = launch_memory(launch, &count);
    snapshot->readings = clc_arena_array(&launch->arena, count, sizeof *snapshot->readings);
    snapshot->stamps = clc_arena_array(&launch->arena, count, sizeof *snapshot->stamps);
    snapshot->record.versions =
        clc_arena_array(&launch->arena, count, sizeof *snapshot->record.versions);
    if (!snapshot->readings || !snapshot->stamps || !snapshot->record.versions ||
        launch->memory.failed) {
        recorder_fail(clc_no_memory());
        launch->record.reason = recorder_memory_refusal(0);
        return false;
    }
    snapshot->count = count;
    state_lock();
    for (size_t i = 0; i < count; i++) {
        snapshot->readings[i].allocation = memory[i];
        snapshot->stamps[i] = memory[i]->stamp;
        snapshot->disturbed |= memory[i]->writers != 0;
    }
    state_unlock();
    for (size_t i = 0; may_wait && i < count; i++)
        allocation_note_queue(memory[i], NULL);
    return true;
}

/* With the lock. */
static bool changes_unseen(const struct allocation *allocation)
{
    return allocation->unwatched || allocation->mappings || !turn_sees_all_commands();
}

bool snapshot_enqueue(struct snapshot *snapshot, struct chain *chain, enum clc_kind kind)
{
    const struct device *device = snapshot->launch->queue->device;
    bool waits = false;
    for (size_t i = 0; i < snapshot->count; i++) {
        struct reading *reading = &snapshot->readings[i];
        const struct allocation *allocation = reading->allocation;
        state_lock();
        bool known = kind == CLC_RECORD_INPUTS && snapshot->may_wait && !allocation->exposed &&
                     allocation->clean_stamp == allocation->stamp && !changes_unseen(allocation);
        reading->way = known ? WAY_NONE : reading_choose(allocation, device, snapshot->may_wait);
        state_unlock();
        if (reading->way == WAY_DIFF && !device_diff_ready(snapshot->launch->queue))
            reading->way = WAY_COPY;
        reading_enqueue(reading, chain, snapshot->may_wait);
        waits |= reading->way == WAY_MAP || reading->way == WAY_COPY;
    }
    return waits;
}

static const char *save_reading(const struct snapshot *snapshot, const struct reading *reading,
                                bool store, struct clc_content *content)
{
    struct allocation *allocation = reading->allocation;
    if (reading->way == WAY_DIFF)
        return device_diff_save(snapshot->launch->queue, allocation, store, content);
    if (reading->way != WAY_DIRECT)
        return save_content(reading->data, allocation->record.size, store, content);
    if (!allocation_begin_read(allocation))
        return "the app freed memory that it could reach";
    const char *refusal =
        save_content(allocation->object.handle, allocation->record.size, store, content);
    allocation_end_read(allocation);
    return refusal;
}

static void remember(struct launch *launch, struct allocation *allocation, bool is_input,
                     struct clc_version *version)
{
    state_lock();
    allocation->last = version->content;
    allocation->clean_stamp = 0;
    if (is_input && allocation->unwritten_count) {
        if (!allocation->first.size)
            allocation->first = version->content;
        version->first = allocation->first;
        version->unwritten = clc_arena_copy(&launch->arena, allocation->unwritten,
                                            allocation->unwritten_count * sizeof(struct clc_span));
        version->unwritten_count = version->unwritten ? allocation->unwritten_count : 0;
    }
    state_unlock();
}

static const char *save_version(struct snapshot *snapshot, const struct reading *reading,
                                bool is_input, struct clc_version *version)
{
    struct allocation *allocation = reading->allocation;
    state_lock();
    *version = (struct clc_version){allocation->record.id, .content = allocation->last};
    /* With --memory uploads, an input is stored only if no recorded command can make it again. */
    bool store = recorder_settings()->memory == CLC_MEMORY_FULL ||
                 (is_input && allocation->unwritten_count && !allocation->last.size);
    bool store_if_changed = is_input && !store && changes_unseen(allocation);
    state_unlock();
    struct clc_content last = version->content;
    const char *refusal = NULL;
    if (reading->way != WAY_NONE)
        refusal = save_reading(snapshot, reading, store, &version->content);
    if (!refusal && store_if_changed && !clc_content_equal(&last, &version->content))
        refusal = save_reading(snapshot, reading, true, &version->content);
    if (!refusal)
        remember(snapshot->launch, allocation, is_input, version);
    return refusal;
}

void snapshot_save(struct snapshot *snapshot, enum clc_kind kind, cl_int error)
{
    struct clc_snapshot *record = &snapshot->record;
    record->version_count = 0;
    record->reason = NULL;
    if (error != CL_SUCCESS) {
        const char *reason = clc_arena_printf(&snapshot->launch->arena,
                                              "it, or a command that it waited for, failed with %s",
                                              clc_api_error_name(error));
        record->reason = reason ? reason : "a command failed";
    }
    for (size_t i = 0; !record->reason && i < snapshot->count; i++)
        if (snapshot->readings[i].allocation->record.kind != CLC_ALLOCATION_PIPE)
            record->reason =
                save_version(snapshot, &snapshot->readings[i], kind == CLC_RECORD_INPUTS,
                             &record->versions[record->version_count++]);
    if (record->reason)
        record->version_count = 0;
}

void snapshot_check(struct snapshot *snapshot, unsigned own)
{
    state_lock();
    for (size_t i = 0; i < snapshot->count; i++)
        snapshot->disturbed |= snapshot->readings[i].allocation->stamp != snapshot->stamps[i] + own;
    /* Only a launch that waited knows that nothing else is queued to write. */
    bool clean = snapshot->may_wait && !snapshot->disturbed && !snapshot->record.reason;
    for (size_t i = 0; snapshot->may_wait && i < snapshot->count; i++) {
        struct allocation *allocation = snapshot->readings[i].allocation;
        allocation->clean_stamp = clean ? allocation->stamp : 0;
    }
    state_unlock();
}

static bool may_overlap(const struct snapshot *snapshot)
{
    bool found = false;
    state_lock();
    for (size_t i = 0; i < snapshot->count; i++)
        found |= snapshot->readings[i].allocation->several_queues;
    state_unlock();
    return found;
}

void snapshot_write(struct snapshot *snapshot, enum clc_kind kind)
{
    snapshot->record.id = snapshot->launch->record.id;
    if (!snapshot->may_wait && may_overlap(snapshot))
        snapshot->record.caveat = "other commands may have written to its memory while it ran";
    /* Intel's driver skips a command behind a failed event, and yet calls it complete. */
    if (snapshot->launch->queue->context->has_failed_event && snapshot->may_be_skipped)
        snapshot->record.caveat = "the app failed a user event, so the driver may have skipped it";
    if (snapshot->disturbed)
        snapshot->record.caveat = "another thread enqueued a write to its memory at the same time";
    recorder_write(kind, &snapshot->record);
}

void snapshot_release(struct snapshot *snapshot)
{
    bool enqueued = false;
    for (size_t i = 0; i < snapshot->count; i++)
        enqueued |= reading_end(&snapshot->readings[i], snapshot->launch->queue);
    if (enqueued)
        driver.clFinish(snapshot->launch->queue->object.handle);
}
