#include "format/copy.h"

#include "format/copy_store.h"
#include "format/record/profile.h"
#include "format/stream/seal.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>

#define MAX_DEPTH 64

/* Which of 64 neighbouring ids of one kind have been written. */
struct written {
    struct place {
        uint64_t kind, group;
    } place;
    uint64_t ids;
    UT_hash_handle hh;
};

struct clc_copier {
    struct clc_store_copy store;
    struct clc_log *log;
    struct written *written;
    struct clc_arena lasting, scratch; /* the second is for one launch */
    uint64_t time;
    unsigned depth;
    const struct clc_copy_changes *changes;
    uint64_t build; /* the one that the changes apply to */
};

static clc_status copy_record(struct clc_copier *copier, enum clc_kind kind, uint64_t id);

static clc_status copy_text(struct clc_copier *copier, struct clc_text *text)
{
    const char *data;
    if (text->size == 0)
        return clc_ok();
    CLC_TRY(clc_reader_text(copier->store.reader, text, &copier->scratch, &data));
    return clc_writer_text(copier->store.writer, data, text->size, text);
}

static clc_status copy_field(const struct clc_field *field, void *value, void *context)
{
    struct clc_copier *copier = context;
    if (field->type == CLC_FIELD_CONTENT)
        return clc_copy_content(&copier->store, value);
    if (field->type == CLC_FIELD_TEXT)
        return copy_text(copier, value);
    if (field->refers_to && *(const uint64_t *)value)
        return copy_record(copier, field->refers_to, *(const uint64_t *)value);
    return clc_ok();
}

static clc_status write_record(struct clc_copier *copier, enum clc_kind kind, void *record)
{
    CLC_TRY(clc_record_visit(clc_schema_of(kind), record, copy_field, copier));
    return clc_log_record(copier->log, kind, copier->time, record);
}

/* Sets `first` unless the record has been claimed before. */
static clc_status claim(struct clc_copier *copier, enum clc_kind kind, uint64_t id, bool *first)
{
    struct place place = {kind, id / 64};
    struct written *entry;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): hashes its key by bytes
    HASH_FIND(hh, copier->written, &place, sizeof place, entry);
    if (!entry) {
        if (!(entry = clc_arena_array(&copier->lasting, 1, sizeof *entry)))
            return clc_no_memory();
        entry->place = place;
        HASH_ADD(hh, copier->written, place, sizeof place, entry);
    }
    *first = !(entry->ids >> id % 64 & 1);
    entry->ids |= (uint64_t)1 << id % 64;
    return clc_ok();
}

/* For a record that nothing refers to, and that may never have been written. */
static clc_status copy_optional(struct clc_copier *copier, enum clc_kind kind, uint64_t id)
{
    uint64_t next;
    bool exists = clc_reader_next_id(copier->store.reader, kind, id, &next) && next == id;
    return exists ? copy_record(copier, kind, id) : clc_ok();
}

static clc_status write_build(struct clc_copier *copier, struct clc_build *build)
{
    const struct clc_copy_changes *changes = copier->changes;
    const char *source = build->id == copier->build ? changes->source : NULL;
    const char *options = build->id == copier->build ? changes->options : NULL;
    if (source)
        *build = (struct clc_build){.id = build->id,
                                    .program = build->program,
                                    .call = build->call,
                                    .options = build->options,
                                    .directory = build->directory,
                                    .built_in_names = "",
                                    .includes = build->includes,
                                    .include_count = build->include_count};
    if (options)
        build->options = options;
    CLC_TRY(clc_record_visit(clc_schema_of(CLC_RECORD_BUILD), build, copy_field, copier));
    if (source)
        CLC_TRY(clc_writer_text(copier->store.writer, source, strlen(source), &build->source));
    CLC_TRY(clc_log_record(copier->log, CLC_RECORD_BUILD, copier->time, build));
    /* What the driver made of the program describes only the recorded build. */
    if (source || options || changes->device)
        return clc_ok();
    return copy_optional(copier, CLC_RECORD_BINARY, build->id);
}

/* A replay's device and platform take the ids of the recorded ones. */
static void substitute(const struct clc_copy_changes *changes, enum clc_kind kind, uint64_t id,
                       void *record)
{
    if (kind == CLC_RECORD_DEVICE && changes->device) {
        struct clc_device *device = record;
        uint64_t platform = device->platform;
        *device = *changes->device;
        device->id = id;
        device->platform = platform;
        device->parent = 0;
    } else if (kind == CLC_RECORD_PLATFORM && changes->platform) {
        struct clc_platform *platform = record;
        *platform = *changes->platform;
        platform->id = id;
    }
}

static clc_status copy_record(struct clc_copier *copier, enum clc_kind kind, uint64_t id)
{
    bool first;
    CLC_TRY(claim(copier, kind, id, &first));
    if (!first)
        return clc_ok();
    if (copier->depth == MAX_DEPTH)
        return clc_fail(CLC_UNSUPPORTED, "records refer to each other more than %d deep",
                        MAX_DEPTH);
    void *record = clc_arena_array(&copier->scratch, 1, clc_schema_of(kind)->size);
    if (!record)
        return clc_no_memory();
    CLC_TRY(clc_reader_find(copier->store.reader, kind, id, &copier->scratch, record));
    substitute(copier->changes, kind, id, record);
    copier->depth++;
    clc_status status =
        kind == CLC_RECORD_BUILD ? write_build(copier, record) : write_record(copier, kind, record);
    copier->depth--;
    CLC_TRY(status);
    return kind == CLC_RECORD_ALLOCATION ? copy_optional(copier, CLC_RECORD_NAME, id) : clc_ok();
}

static clc_status write_snapshot(struct clc_copier *copier, const struct clc_launch_view *view,
                                 enum clc_kind kind, const struct clc_live *live)
{
    bool before = kind == CLC_RECORD_INPUTS;
    bool present = live || (before ? view->has_inputs : view->has_outputs);
    struct clc_snapshot snapshot = {
        .id = view->launch.id,
        .versions =
            clc_arena_array(&copier->scratch, view->memory_count, sizeof(struct clc_version)),
        .reason = present  ? ""
                  : before ? view->reason
                           : view->unchecked,
        .caveat = view->caveat && !*view->launch.caveat ? view->caveat : "",
    };
    if (!snapshot.versions)
        return clc_no_memory();
    for (size_t i = 0; present && i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        if (memory->allocation.kind == CLC_ALLOCATION_PIPE)
            continue;
        struct clc_version *version = &snapshot.versions[snapshot.version_count++];
        *version = before ? memory->before : (struct clc_version){.content = memory->after};
        version->allocation = memory->allocation.id;
        CLC_TRY(clc_copy_content(&copier->store, &version->first));
        CLC_TRY(live ? clc_copy_live(&copier->store, live, &memory->allocation, &version->content)
                     : clc_copy_content(&copier->store, &version->content));
    }
    return clc_log_record(copier->log, kind, copier->time, &snapshot);
}

static clc_status write_execution(struct clc_copier *copier, const struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    const uint64_t *duration = copier->changes->duration_ns;
    struct clc_command execution = view->execution;
    if (duration || copier->changes->after)
        execution = (struct clc_command){.id = launch->id,
                                         .call = launch->call,
                                         .queue = launch->queue,
                                         .device = launch->device,
                                         .kind = CLC_COMMAND_KERNEL,
                                         .host_ns = copier->time,
                                         .timed = duration != NULL};
    else if (!view->finished)
        return clc_ok();
    if (duration) {
        execution.queued_ns = execution.submit_ns = execution.start_ns = copier->time;
        execution.end_ns = copier->time += *duration;
    }
    return write_record(copier, CLC_RECORD_EXECUTION, &execution);
}

clc_status clc_copy_launch(struct clc_copier *copier, const struct clc_launch_view *view,
                           const struct clc_copy_changes *changes)
{
    static const struct clc_copy_changes none;
    bool first;
    CLC_TRY(claim(copier, CLC_RECORD_LAUNCH, view->launch.id, &first));
    if (!first)
        return clc_ok();
    clc_arena_reset(&copier->scratch);
    copier->changes = changes = changes ? changes : &none;
    copier->build = view->kernel.build;
    if (view->execution.host_ns > copier->time)
        copier->time = view->execution.host_ns;

    struct clc_launch launch = view->launch;
    launch.saved |= changes->before || changes->after;
    CLC_TRY(write_record(copier, CLC_RECORD_LAUNCH, &launch));
    if (launch.saved) {
        CLC_TRY(write_snapshot(copier, view, CLC_RECORD_INPUTS, changes->before));
        CLC_TRY(write_snapshot(copier, view, CLC_RECORD_OUTPUTS, changes->after));
    }
    CLC_TRY(copy_optional(copier, CLC_RECORD_CALLER, launch.call));
    return write_execution(copier, view);
}

clc_status clc_copy_note_gap(struct clc_copier *copier, const char *reason)
{
    return clc_log_record(copier->log, CLC_RECORD_NOTE, copier->time,
                          &(struct clc_note){CLC_NOTE_INCOMPLETE, reason});
}

static clc_status start_stream(struct clc_copier *copier, const char *capture,
                               const struct clc_process *process)
{
    CLC_TRY(clc_writer_open(capture, &copier->store.writer));
    CLC_TRY(clc_log_open(copier->store.writer, 0, &copier->log));
    return clc_log_record(copier->log, CLC_RECORD_PROCESS, copier->time, process);
}

static clc_status end_stream(struct clc_copier *copier)
{
    clc_status status = clc_ok();
    if (copier->log)
        status = clc_log_record(copier->log, CLC_RECORD_END, copier->time, &(struct clc_end){0});
    clc_status closed = clc_log_close(copier->log);
    clc_status sealed = clc_writer_close(copier->store.writer);
    copier->log = NULL;
    copier->store.writer = NULL;
    return clc_failed(sealed) ? sealed : clc_failed(closed) ? closed : status;
}

static clc_status start(struct clc_copier *copier, const char *capture, const char *derived)
{
    const struct clc_stream_info *info = clc_reader_info(copier->store.reader);
    struct clc_process process = *info->process, placeholder = process;
    process.derived = placeholder.derived = derived;
    placeholder.pid = 0;
    placeholder.rank = "";
    copier->time = process.start_ns;
    unsigned count;
    CLC_TRY(clc_count_streams(capture, &count));
    for (; count < info->number; count++) {
        CLC_TRY(start_stream(copier, capture, &placeholder));
        CLC_TRY(end_stream(copier));
    }
    return start_stream(copier, capture, &process);
}

clc_status clc_copier_open(struct clc_reader *reader, const char *capture, const char *derived,
                           struct clc_copier **copier)
{
    if (!(*copier = calloc(1, sizeof **copier)))
        return clc_no_memory();
    (*copier)->store.reader = reader;
    clc_status status = start(*copier, capture, derived);
    if (clc_failed(status)) {
        clc_ignore(clc_copier_close(*copier));
        *copier = NULL;
    }
    return status;
}

clc_status clc_copier_close(struct clc_copier *copier)
{
    if (!copier)
        return clc_ok();
    clc_status status = end_stream(copier);
    HASH_CLEAR(hh, copier->written);
    clc_store_copy_free(&copier->store);
    clc_arena_free(&copier->lasting);
    clc_arena_free(&copier->scratch);
    free(copier);
    return status;
}
