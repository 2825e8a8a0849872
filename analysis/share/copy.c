#include "analysis/share/copy.h"

#include "analysis/history/results.h"
#include "analysis/share/memory.h"
#include "analysis/share/private.h"
#include "analysis/source/includes.h"
#include "analysis/source/units.h"
#include "format/fault.h"
#include "format/record/profile.h"
#include "format/stream/seal.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 64

struct clc_copier {
    struct clc_reader *reader;
    struct clc_writer *writer;
    struct clc_memory_copy memory;
    struct clc_copy_report unread; /* for a plan that has no report */
    bool ends;
    const struct clc_content *result_bytes; /* in the record being written, and copied already */
    struct clc_log *log;
    struct clc_dictionary written;     /* by kind and id / 64: a bit for each of those ids */
    struct clc_arena lasting, scratch; /* the second is for one launch */
    uint64_t time;
    unsigned depth;
    const struct clc_copy_changes *changes;
    struct clc_source_edits edits;
};

static const struct clc_copy_changes no_changes;

static clc_status copy_record(struct clc_copier *copier, enum clc_kind kind, uint64_t id);

static clc_status copy_text(struct clc_copier *copier, struct clc_text *text)
{
    const char *data;
    if (text->size == 0)
        return clc_ok();
    CLC_TRY(clc_reader_text(copier->reader, text, &copier->scratch, &data));
    return clc_writer_text(copier->writer, data, text->size, text);
}

static clc_status copy_reference(const struct clc_field *field, void *value, void *context)
{
    struct clc_copier *copier = context;
    if (field->type == CLC_FIELD_CONTENT && value == copier->result_bytes)
        return clc_ok();
    if (field->type == CLC_FIELD_CONTENT)
        return clc_copy_content(&copier->memory.store, value);
    /* How many calls come before depends on such things as how long the app polled. */
    if (copier->memory.golden && strcmp(field->name, "call") == 0)
        *(uint64_t *)value = 0;
    if (field->refers_to && *(const uint64_t *)value)
        return copy_record(copier, field->refers_to, *(const uint64_t *)value);
    return clc_ok();
}

static clc_status copy_field(const struct clc_field *field, void *value, void *context)
{
    struct clc_copier *copier = context;
    const char **string = value;
    if (field->type == CLC_FIELD_STRING && *string && !copier->memory.plan.verbatim)
        *string =
            clc_public_text(clc_reader_info(copier->reader)->process, *string, &copier->scratch);
    return field->type == CLC_FIELD_TEXT ? copy_text(copier, value)
                                         : copy_reference(field, value, copier);
}

static clc_status write_record(struct clc_copier *copier, enum clc_kind kind, void *record)
{
    CLC_TRY(clc_record_visit(clc_schema_of(kind), record, copy_field, copier));
    return clc_log_record(copier->log, kind, copier->time, record);
}

static bool is_written(const struct clc_copier *copier, enum clc_kind kind, uint64_t id)
{
    const uint64_t key[] = {kind, id / 64};
    const uint64_t *ids = clc_dictionary_find(&copier->written, key, sizeof key);
    return ids && *ids >> id % 64 & 1;
}

/* Sets `first` unless the record has been claimed before. */
static clc_status claim(struct clc_copier *copier, enum clc_kind kind, uint64_t id, bool *first)
{
    const uint64_t key[] = {kind, id / 64};
    uint64_t *ids = clc_dictionary_add(&copier->written, key, sizeof key);
    if (!ids)
        return clc_no_memory();
    *first = !(*ids >> id % 64 & 1);
    *ids |= (uint64_t)1 << id % 64;
    return clc_ok();
}

/* For a record that nothing refers to, and that may never have been written. */
static clc_status copy_optional(struct clc_copier *copier, enum clc_kind kind, uint64_t id)
{
    uint64_t next;
    bool exists = clc_reader_next_id(copier->reader, kind, id, &next) && next == id;
    return exists ? copy_record(copier, kind, id) : clc_ok();
}

static clc_status write_build(struct clc_copier *copier, struct clc_build *build)
{
    const struct clc_source_edits *edits =
        copier->changes->edits || copier->changes->source ? &copier->edits : NULL;
    struct clc_copy_report *report = copier->memory.plan.report;
    bool elsewhere = copier->changes->device, as_recorded = copier->memory.plan.verbatim && !edits;
    if (!as_recorded) {
        report->doubtful_headers += clc_headers_in_doubt(copier->reader, build);
        CLC_TRY(clc_build_share(copier->reader, edits, elsewhere, copier->writer, &copier->scratch,
                                build));
    }
    report->sources += build->origin == CLC_ORIGIN_SOURCE || build->source.size;
    report->binaries += build->origin == CLC_ORIGIN_IL || build->origin == CLC_ORIGIN_BINARY;
    if (!(edits && edits->binary.size && edits->unit == build->id))
        CLC_TRY(clc_record_visit(clc_schema_of(CLC_RECORD_BUILD), build,
                                 as_recorded ? copy_field : copy_reference, copier));
    CLC_TRY(clc_log_record(copier->log, CLC_RECORD_BUILD, copier->time, build));
    /* What the driver made of the program describes only the recorded build, and may hold paths. */
    return as_recorded && !elsewhere ? copy_optional(copier, CLC_RECORD_BINARY, build->id)
                                     : clc_ok();
}

/* A replay's device and platform take the ids of the recorded ones. */
static void substitute(struct clc_copier *copier, enum clc_kind kind, uint64_t id, void *record)
{
    const struct clc_copy_changes *changes = copier->changes;
    if (kind == CLC_RECORD_ALLOCATION) {
        struct clc_allocation *allocation = record;
        copier->memory.plan.report->allocations++;
        if (copier->memory.golden)
            allocation->address = clc_address_of(&copier->memory.addresses, id);
    } else if (kind == CLC_RECORD_DEVICE && changes->device) {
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
    CLC_TRY(clc_reader_find(copier->reader, kind, id, &copier->scratch, record));
    substitute(copier, kind, id, record);
    if (kind == CLC_RECORD_PRINTED && copier->memory.golden) {
        struct clc_printed *printed = record;
        CLC_TRY(clc_copy_printed(&copier->memory, &printed->text));
        return clc_log_record(copier->log, kind, copier->time, printed);
    }
    copier->depth++;
    clc_status status =
        kind == CLC_RECORD_BUILD ? write_build(copier, record) : write_record(copier, kind, record);
    copier->depth--;
    CLC_TRY(status);
    return kind == CLC_RECORD_ALLOCATION ? copy_optional(copier, CLC_RECORD_NAME, id) : clc_ok();
}

static clc_status write_snapshots(struct clc_copier *copier, const struct clc_launch_view *view)
{
    const struct clc_copy_changes *changes = copier->changes;
    const struct clc_process *process = clc_reader_info(copier->reader)->process;
    const char *missing[] = {changes->before || view->has_inputs ? "" : view->reason,
                             changes->after || view->has_outputs ? "" : view->unchecked};
    const char *caveat = view->caveat && !*view->launch.caveat ? view->caveat : "";
    struct clc_snapshot snapshots[2];
    for (size_t i = 0; i < 2; i++) {
        snapshots[i] =
            (struct clc_snapshot){.id = view->launch.id,
                                  .versions = clc_arena_array(&copier->scratch, view->memory_count,
                                                              sizeof(struct clc_version)),
                                  .reason = clc_public_text(process, missing[i], &copier->scratch),
                                  .caveat = clc_public_text(process, caveat, &copier->scratch)};
        if (!snapshots[i].versions)
            return clc_no_memory();
    }
    CLC_TRY(clc_copy_memory(&copier->memory, view, changes, &copier->scratch, snapshots));
    CLC_TRY(clc_log_record(copier->log, CLC_RECORD_INPUTS, copier->time, &snapshots[0]));
    CLC_TRY(copy_optional(copier, CLC_RECORD_DIGESTS, view->launch.id));
    return clc_log_record(copier->log, CLC_RECORD_OUTPUTS, copier->time, &snapshots[1]);
}

static clc_status write_printed(struct clc_copier *copier, uint64_t id)
{
    const struct clc_bytes *text = copier->changes->printed;
    if (!text)
        return copy_optional(copier, CLC_RECORD_PRINTED, id);
    struct clc_printed printed = {.id = id, .reason = ""};
    if (!text->size)
        return clc_ok();
    CLC_TRY(clc_writer_content(copier->writer, text->data, text->size, &printed.text));
    return clc_log_record(copier->log, CLC_RECORD_PRINTED, copier->time, &printed);
}

static clc_status copy_trouble(struct clc_copier *copier, const struct clc_launch_view *view)
{
    struct clc_fault fault;
    if (copier->changes->after || (view->finished && view->execution.status >= 0))
        return clc_ok();
    CLC_TRY(clc_fault_find(copier->reader, &copier->scratch, &fault));
    /* Alone in a copy, one of several suspects would seem to be guilty. */
    if (fault.count != 1 || fault.suspects[0].launch_count != 1 ||
        fault.suspects[0].first != view->launch.id)
        return clc_ok();
    struct clc_trouble trouble = {fault.what ? CLC_TROUBLE_FAULT : CLC_TROUBLE_SLOW,
                                  view->launch.call, view->launch.id + 1, fault.what};
    return write_record(copier, CLC_RECORD_TROUBLE, &trouble);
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
    uint64_t recorded;
    if (copier->memory.plan.keep_times && clc_launch_duration(view, &recorded))
        duration = &recorded;
    if (copier->memory.golden)
        execution = (struct clc_command){.id = launch->id,
                                         .queue = execution.queue,
                                         .device = execution.device,
                                         .kind = execution.kind,
                                         .status = execution.status,
                                         .host_ns = copier->time,
                                         .timed = duration != NULL};
    if (duration) {
        execution.queued_ns = execution.submit_ns = execution.start_ns = copier->time;
        execution.end_ns = copier->time += *duration;
    }
    return write_record(copier, CLC_RECORD_EXECUTION, &execution);
}

clc_status clc_copy_launch(struct clc_copier *copier, const struct clc_launch_view *view,
                           const struct clc_copy_changes *changes)
{
    bool first;
    CLC_TRY(claim(copier, CLC_RECORD_LAUNCH, view->launch.id, &first));
    if (!first)
        return clc_ok();
    clc_arena_reset(&copier->scratch);
    copier->changes = changes = changes ? changes : &no_changes;
    copier->edits =
        changes->edits ? *changes->edits : (struct clc_source_edits){.source = changes->source};
    if ((changes->edits || changes->source) &&
        !is_written(copier, CLC_RECORD_BUILD, view->kernel.build))
        CLC_TRY(clc_source_edits_aim(copier->reader, view->kernel.build, view->kernel.name,
                                     &copier->edits));
    copier->memory.plan.report->launches++;
    if (view->execution.host_ns > copier->time && !copier->memory.golden)
        copier->time = view->execution.host_ns;

    copier->memory.plan.report->modules +=
        view->launch.domain == CLC_DOMAIN_CUDA && view->kernel.build &&
        !is_written(copier, CLC_RECORD_BUILD, view->kernel.build);

    struct clc_launch launch = view->launch;
    launch.saved |= changes->before || changes->after;
    CLC_TRY(clc_copy_values(&copier->memory, view, &copier->scratch, &launch));
    CLC_TRY(write_record(copier, CLC_RECORD_LAUNCH, &launch));
    if (launch.saved)
        CLC_TRY(write_snapshots(copier, view));
    CLC_TRY(write_printed(copier, launch.id));
    if (!copier->memory.golden)
        CLC_TRY(copy_optional(copier, CLC_RECORD_CALLER, launch.call));
    CLC_TRY(copy_trouble(copier, view));
    return write_execution(copier, view);
}

static clc_status write_result(struct clc_copier *copier, struct clc_results *results, size_t index)
{
    struct clc_result result;
    bool golden = copier->memory.golden;
    clc_arena_reset(&copier->scratch);
    CLC_TRY(clc_results_get(results, index, &copier->scratch, &result));
    /* Of what other launches made, a hash is all that stays, without their programs. */
    bool own = true;
    for (struct clc_piece *piece = result.pieces;
         !golden && piece < result.pieces + result.piece_count; piece++) {
        if (piece->kernel && is_written(copier, CLC_RECORD_LAUNCH, piece->launch))
            continue;
        own = false;
        *piece = (struct clc_piece){piece->offset,           piece->size,    piece->by,
                                    .launch = piece->launch, .argument = -1, .name = ""};
    }
    if (golden || (own && clc_result_printed(&result)))
        CLC_TRY(clc_copy_result_bytes(&copier->memory, &result));
    else
        result.content.root.location = 0;
    copier->memory.plan.report->results += clc_content_stored(&result.content);
    copier->result_bytes = &result.content;
    clc_status status = write_record(copier, CLC_RECORD_RESULT, &result);
    copier->result_bytes = NULL;
    return status;
}

clc_status clc_copy_results(struct clc_copier *copier)
{
    struct clc_addresses *addresses = &copier->memory.addresses;
    copier->changes = &no_changes;
    /* A result may point to memory that no launch of the golden reaches. */
    for (uint64_t id = 1; addresses->all.count && id &&
                          clc_reader_next_id(copier->reader, CLC_RECORD_ALLOCATION, id, &id);
         id++) {
        clc_addresses_use(addresses, id);
        if (clc_address_of(addresses, id))
            CLC_TRY(copy_record(copier, CLC_RECORD_ALLOCATION, id));
    }
    struct clc_results *results;
    CLC_TRY(clc_results_open(copier->reader, false, &results));
    clc_status status = clc_ok();
    for (size_t i = 0; !clc_failed(status) && i < clc_results_count(results); i++)
        status = write_result(copier, results, i);
    clc_results_close(results);
    return status;
}

clc_status clc_copy_note_gap(struct clc_copier *copier, const char *reason)
{
    return write_record(copier, CLC_RECORD_NOTE, &(struct clc_note){CLC_NOTE_INCOMPLETE, reason});
}

static clc_status start_stream(struct clc_copier *copier, const char *capture,
                               const struct clc_process *process)
{
    CLC_TRY(clc_writer_open(capture, &copier->writer));
    CLC_TRY(clc_log_open(copier->writer, 0, &copier->log));
    copier->memory.store.writer = copier->writer;
    return clc_log_record(copier->log, CLC_RECORD_PROCESS, copier->time, process);
}

static clc_status end_stream(struct clc_copier *copier)
{
    clc_status status = clc_ok();
    if (copier->log && copier->ends)
        status = clc_log_record(copier->log, CLC_RECORD_END, copier->time, &(struct clc_end){0});
    clc_status closed = clc_log_close(copier->log);
    clc_status sealed = clc_writer_close(copier->writer);
    copier->log = NULL;
    copier->writer = NULL;
    return clc_failed(sealed) ? sealed : clc_failed(closed) ? closed : status;
}

static struct clc_process describe_process(struct clc_copier *copier)
{
    const struct clc_copy_plan *plan = &copier->memory.plan;
    struct clc_process process = *clc_reader_info(copier->reader)->process;
    process.derived = plan->derived;
    process.all_launches = plan->all_launches;
    process.keeps_results &= strcmp(plan->derived, "replay") != 0;
    if (!plan->verbatim)
        clc_public_process(&process, &copier->lasting);
    if (copier->memory.golden)
        process.start_ns = process.start_unix_ns = process.environment_count = 0;
    return process;
}

static clc_status start(struct clc_copier *copier, const char *capture)
{
    CLC_TRY(clc_reader_understood(copier->reader));
    const struct clc_stream_info *info = clc_reader_info(copier->reader);
    struct clc_process process = describe_process(copier), placeholder = process;
    placeholder.pid = placeholder.all_launches = 0;
    placeholder.rank = "";
    copier->time = process.start_ns;
    copier->ends = true;
    unsigned count;
    CLC_TRY(clc_count_streams(capture, &count));
    for (; count < info->number; count++) {
        CLC_TRY(start_stream(copier, capture, &placeholder));
        CLC_TRY(end_stream(copier));
    }
    CLC_TRY(start_stream(copier, capture, &process));
    if (!process.keeps_results && !copier->memory.golden)
        return clc_ok();
    /* It stands for the run, so it must not look whole where the run was not. */
    copier->ends = info->ended;
    if (*info->incomplete)
        CLC_TRY(clc_copy_note_gap(copier, info->incomplete));
    return copier->memory.golden ? clc_addresses_open(&copier->memory.addresses, copier->reader)
                                 : clc_ok();
}

clc_status clc_copy_create(const char *path, const struct clc_capture *original,
                           const struct clc_copy_plan *plan)
{
    struct clc_run run = *clc_capture_run(original);
    if (!plan->verbatim)
        run.command_count = 0;
    return clc_capture_create(path, &run);
}

clc_status clc_copier_open(struct clc_reader *reader, const char *capture,
                           const struct clc_copy_plan *plan, struct clc_copier **copier)
{
    if (!(*copier = calloc(1, sizeof **copier)))
        return clc_no_memory();
    bool golden = strcmp(plan->derived, "golden") == 0;
    **copier = (struct clc_copier){
        .reader = reader,
        .memory = {*plan, golden, .store.reader = reader, .finder = {reader, .decisive = golden}},
        .written.value_size = sizeof(uint64_t),
        .changes = &no_changes};
    if (!plan->report)
        (*copier)->memory.plan.report = &(*copier)->unread;
    clc_status status = start(*copier, capture);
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
    if (!clc_failed(status))
        status = clc_reader_understood(copier->reader);
    clc_dictionary_free(&copier->written);
    clc_memory_copy_free(&copier->memory);
    clc_arena_free(&copier->lasting);
    clc_arena_free(&copier->scratch);
    free(copier);
    return status;
}
