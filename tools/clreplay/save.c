#include "tools/clreplay/save.h"

#include "base/file.h"
#include "base/spool.h"
#include "format/record/schema.h"
#include "tools/common/sharing.h"

#include <inttypes.h>

/* The launch's memory at one time, as the worker described it. */
struct spooled {
    struct save *save;
    const struct saved_memory **memory; /* one for each of the view's */
};

static clc_status garbled(void)
{
    return clc_fail(CLC_RUNTIME, "the worker process garbled the results to save");
}

static const struct saved_memory *saved_of(const struct spooled *spooled, uint64_t allocation)
{
    const struct clc_launch_view *view = &spooled->save->view;
    return spooled->memory[clc_launch_memory(view, allocation) - view->memory];
}

static clc_status spooled_chunks(void *context, uint64_t allocation,
                                 const struct clc_chunk **chunks)
{
    *chunks = (const void *)(saved_of(context, allocation) + 1);
    return clc_ok();
}

static clc_status spooled_read(void *context, uint64_t allocation, uint64_t offset, uint64_t size,
                               void *data)
{
    const struct spooled *spooled = context;
    const struct saved_memory *saved = saved_of(spooled, allocation);
    if (clc_content_stored(&saved->recorded))
        return clc_reader_content(spooled->save->reader, &saved->recorded, offset, size, data);
    if (!clc_read_at(fileno(spooled->save->spool), data, size, saved->position + offset))
        return clc_fail_errno("cannot read a temporary file");
    return clc_ok();
}

static clc_status index_memory(struct save *save, const struct clc_buffer *part,
                               struct spooled *spooled)
{
    struct clc_launch_view *view = &save->view;
    spooled->save = save;
    spooled->memory = (const struct saved_memory **)clc_arena_array(
        &view->arena, view->memory_count + 1, sizeof(void *));
    if (!spooled->memory)
        return clc_no_memory();
    size_t at = 0;
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        size_t count =
            allocation->kind == CLC_ALLOCATION_PIPE ? 0 : clc_chunk_count(allocation->size);
        size_t size = sizeof(struct saved_memory) + count * sizeof(struct clc_chunk);
        if (size > part->size - at)
            return garbled();
        spooled->memory[i] = (const void *)(part->data + at);
        at += size;
    }
    return clc_ok();
}

static bool decode(struct save *save, const struct outcome *outcome, enum outcome_part part,
                   enum clc_kind kind, void *record)
{
    return outcome->parts[part].size &&
           clc_record_decode(clc_schema_of(kind), clc_buffer_bytes(&outcome->parts[part]),
                             &save->view.arena, record);
}

static clc_status close_copier(struct save *save)
{
    struct clc_copier *copier = save->copier;
    save->copier = NULL;
    return clc_copier_close(copier);
}

static clc_status note_failure(struct save *save, uint64_t id, const struct outcome *outcome)
{
    const char *reason = outcome_text(outcome, OUTCOME_REASON);
    char text[512];
    snprintf(text, sizeof text, "the replay of launch %" PRIu64 " failed: %s", id,
             reason ? reason : "it did not run");
    return clc_copy_note_gap(save->copier, text);
}

clc_status save_launch(struct save *save, struct clc_reader *reader, uint64_t id,
                       const struct outcome *outcome)
{
    if (reader != save->reader) {
        CLC_TRY(close_copier(save));
        CLC_TRY(clc_copier_open(reader, save->output.temporary, &save->plan, &save->copier));
        save->reader = reader;
    }
    if (outcome->parts[OUTCOME_SAVED_LAUNCH].size == 0)
        return note_failure(save, id, outcome);
    CLC_TRY(clc_launch_load(reader, id, &save->view));
    if (!decode(save, outcome, OUTCOME_SAVED_LAUNCH, CLC_RECORD_LAUNCH, &save->view.launch))
        return garbled();
    struct spooled inputs, outputs;
    CLC_TRY(index_memory(save, &outcome->parts[OUTCOME_SAVED_INPUTS], &inputs));
    CLC_TRY(index_memory(save, &outcome->parts[OUTCOME_SAVED_OUTPUTS], &outputs));
    struct clc_memory_source before = {spooled_chunks, spooled_read, &inputs};
    struct clc_memory_source after = {spooled_chunks, spooled_read, &outputs};
    struct clc_platform platform;
    struct clc_device device;
    bool elsewhere =
        decode(save, outcome, OUTCOME_SAVED_PLATFORM, CLC_RECORD_PLATFORM, &platform) &&
        decode(save, outcome, OUTCOME_SAVED_DEVICE, CLC_RECORD_DEVICE, &device);
    struct clc_bytes printed = clc_buffer_bytes(&outcome->parts[OUTCOME_SAVED_PRINTED]);
    struct clc_copy_changes changes = {.before = &before,
                                       .after = &after,
                                       .platform = elsewhere ? &platform : NULL,
                                       .device = elsewhere ? &device : NULL,
                                       .duration_ns = &outcome->facts.duration_ns,
                                       .printed = &printed,
                                       .edits = save->edits};
    return clc_copy_launch(save->copier, &save->view, &changes);
}

clc_status save_open(struct save *save, struct clc_capture *capture, const char *path)
{
    CLC_TRY(clc_output_new_directory(&save->output, path));
    save->path = path;
    save->plan.derived = "replay";
    save->plan.report = &save->report;
    CLC_TRY(clc_copy_create(save->output.temporary, capture, &save->plan));
    return clc_spool_open(&save->spool);
}

clc_status save_commit(struct save *save)
{
    CLC_TRY(close_copier(save));
    CLC_TRY(clc_capture_finish(save->output.temporary, NULL));
    CLC_TRY(clc_output_commit(&save->output));
    clc_print_revealed(save->path, &save->plan);
    return clc_ok();
}

void save_close(struct save *save)
{
    clc_ignore(close_copier(save));
    if (save->spool)
        (void)fclose(save->spool);
    clc_launch_free(&save->view);
    clc_output_close(&save->output);
    *save = (struct save){0};
}
