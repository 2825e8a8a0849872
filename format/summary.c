#include "format/summary.h"

#include "base/yaml/emit.h"
#include "format/launch.h"

#include <string.h>

/* Well under what the loader accepts, with room for the item that crosses the line. */
#define SIZE_BUDGET (CLC_YAML_MAX_SIZE / 4)

struct summary {
    struct clc_emitter emitter;
    bool abridged; /* a list was cut short */
};

/* A list of distinct things, so that an app that makes one kernel again and again lists it once. */
struct listing {
    struct summary *writer;
    struct clc_emitter *out;
    struct clc_reader *reader;
    struct clc_arena arena;
    uint64_t seen[CLC_MANIFEST_MAX_ITEMS];
    size_t count;
    bool full;
};

static bool has_room(struct summary *writer, size_t count)
{
    bool room = count < CLC_MANIFEST_MAX_ITEMS && clc_emit_size(&writer->emitter) < SIZE_BUDGET;
    writer->abridged |= !room;
    return room;
}

static void emit_texts(struct summary *writer, const char *key, const char *const *texts,
                       size_t count)
{
    clc_emit_list(&writer->emitter, key);
    for (size_t i = 0; i < count && has_room(writer, i); i++)
        clc_emit_text(&writer->emitter, NULL, texts[i]);
    clc_emit_list_end(&writer->emitter);
}

static bool is_new(struct listing *list, const char *text, uint64_t salt)
{
    uint64_t hash = clc_hash_bytes(text, strlen(text)).low ^ salt;
    for (size_t i = 0; i < list->count; i++)
        if (list->seen[i] == hash)
            return false;
    list->full = !has_room(list->writer, list->count);
    if (!list->full)
        list->seen[list->count++] = hash;
    return !list->full;
}

static void list_device(struct listing *list, const void *record)
{
    const struct clc_device *device = record;
    struct clc_platform platform;
    if (!is_new(list, device->name, device->id))
        return;
    clc_emit_map(list->out, NULL);
    clc_emit_text(list->out, "name", device->name);
    clc_emit_text(list->out, "vendor", device->vendor);
    clc_emit_text(list->out, "version", device->version);
    clc_emit_text(list->out, "driver", device->driver);
    if (!clc_failed(clc_reader_find(list->reader, CLC_RECORD_PLATFORM, device->platform,
                                    &list->arena, &platform)))
        clc_emit_text(list->out, "platform", platform.name);
    clc_emit_map_end(list->out);
}

static void list_build(struct listing *list, const void *record)
{
    const struct clc_build *build = record;
    uint64_t code = build->source.hash.low ^ build->il.root.hash.low ^ build->origin;
    if (build->result_count)
        code ^= build->results[0].binary.root.hash.low;
    if (!is_new(list, build->options, code))
        return;
    clc_emit_map(list->out, NULL);
    clc_emit_text(list->out, "origin", clc_build_origin(build));
    const char *source = clc_reader_text_path(list->reader, &build->source, &list->arena);
    if (source)
        clc_emit_text(list->out, "source", source);
    clc_emit_text(list->out, "options", build->options);
    clc_emit_map_end(list->out);
}

static void list_kernel(struct listing *list, const void *record)
{
    const struct clc_kernel *kernel = record;
    if (is_new(list, kernel->name, 0))
        clc_emit_text(list->out, NULL, kernel->name);
}

static void list_unknown_function(struct listing *list, const void *record)
{
    const struct clc_note *note = record;
    if (note->kind == CLC_NOTE_UNKNOWN_FUNCTION && is_new(list, note->text, 0))
        clc_emit_text(list->out, NULL, note->text);
}

static void list_remark(struct listing *list, const void *record)
{
    const struct clc_note *note = record;
    if (note->kind != CLC_NOTE_UNKNOWN_FUNCTION && is_new(list, note->text, 0))
        clc_emit_text(list->out, NULL, note->text);
}

static void emit_records(struct summary *writer, struct clc_reader *reader, const char *key,
                         enum clc_kind kind, void (*add)(struct listing *list, const void *record))
{
    struct listing list = {.writer = writer, .out = &writer->emitter, .reader = reader};
    struct clc_cursor *cursor = NULL;
    clc_emit_list(list.out, key);
    if (clc_failed(clc_cursor_open(reader, CLC_KIND_BIT(kind), &cursor))) {
        writer->abridged = true;
    } else {
        for (struct clc_record record; !list.full && clc_cursor_next(cursor, &record);) {
            add(&list, record.data);
            clc_arena_reset(&list.arena);
        }
        clc_cursor_close(cursor);
    }
    clc_emit_list_end(list.out);
    clc_arena_free(&list.arena);
}

static void emit_process(struct summary *writer, struct clc_reader *reader)
{
    static const char *const modes[] = {[CLC_MEMORY_FULL] = "full",
                                        [CLC_MEMORY_UPLOADS] = "uploads",
                                        [CLC_MEMORY_NONE] = "none",
                                        [CLC_MEMORY_DIGESTS] = "digests"};
    const struct clc_stream_info *info = clc_reader_info(reader);
    const struct clc_process *process = info->process;
    struct clc_emitter *out = &writer->emitter;
    clc_emit_map(out, NULL);
    clc_emit_number(out, "process", info->number);
    clc_emit_number(out, "pid", process->pid);
    clc_emit_text(out, "host", process->host);
    if (*process->rank)
        clc_emit_text(out, "rank", process->rank);
    emit_texts(writer, "command", process->arguments, process->argument_count);
    emit_texts(writer, "environment", process->environment, process->environment_count);
    if (process->memory_mode < CLC_COUNT(modes))
        clc_emit_text(out, "memory", modes[process->memory_mode]);
    if (info->window.launches) {
        clc_emit_number(out, "keep_last", info->window.launches);
        clc_emit_number(out, "first_launch", info->window.first_launch);
    }
    if (info->stopped)
        clc_emit_number(out, "stopped_at", info->stop.launch);
    clc_emit_bool(out, "ended", info->ended);
    if (*info->incomplete)
        clc_emit_text(out, "incomplete", info->incomplete);
    clc_emit_number(out, "calls", info->calls);
    clc_emit_number(out, "launches", info->launches);
    emit_records(writer, reader, "devices", CLC_RECORD_DEVICE, list_device);
    emit_records(writer, reader, "programs", CLC_RECORD_BUILD, list_build);
    emit_records(writer, reader, "kernels", CLC_RECORD_KERNEL, list_kernel);
    emit_records(writer, reader, "unknown_functions", CLC_RECORD_NOTE, list_unknown_function);
    emit_records(writer, reader, "notes", CLC_RECORD_NOTE, list_remark);
    clc_emit_map_end(out);
}

static void emit_totals(struct clc_emitter *out, const struct clc_totals *totals)
{
    clc_emit_bool(out, "complete", totals->complete);
    clc_emit_map(out, "totals");
    clc_emit_number(out, "processes", totals->processes);
    clc_emit_number(out, "calls", totals->calls);
    clc_emit_number(out, "launches", totals->launches);
    clc_emit_number(out, "bytes", totals->bytes);
    clc_emit_map_end(out);
}

clc_status clc_summary_write(const char *path, struct clc_capture *capture,
                             const struct clc_run *run)
{
    struct clc_buffer body = {0};
    struct clc_totals totals =
        capture ? clc_capture_totals(capture) : (struct clc_totals){.version = 1};
    struct summary writer = {0};
    struct clc_emitter *out = &writer.emitter;
    clc_emit_start(out, &body, CLC_MANIFEST_MAX_TEXT);
    clc_emit_text(out, "written_by", "clcapture " CLC_VERSION);
    emit_texts(&writer, "command", run->command, run->command_count);
    clc_emit_text(out, "ending", run->ending ? run->ending : "");
    clc_emit_bool(out, "signalled", run->signalled);
    emit_totals(out, &totals);
    clc_emit_list(out, "processes");
    for (unsigned i = 0; i < totals.processes && has_room(&writer, i); i++) {
        struct clc_reader *reader;
        if (!clc_failed(clc_capture_process(capture, i, &reader)))
            emit_process(&writer, reader);
        clc_capture_release(capture, i);
    }
    clc_emit_list_end(out);
    clc_emit_bool(out, "abridged", writer.abridged);
    clc_status status = clc_emit_finish(out);
    if (!clc_failed(status))
        status = clc_manifest_write(path, totals.version, clc_buffer_text(&body));
    clc_buffer_free(&body);
    return status;
}
