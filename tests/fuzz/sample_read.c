#include "tests/fuzz/sample.h"

#include "format/launch.h"
#include "format/record/schema.h"

#include <stdio.h>
#include <string.h>

static void mix(uint64_t *digest, const void *data, size_t size)
{
    *digest = *digest * 31 + clc_hash_bytes(data, size).low;
}

static void mix_buffer(uint64_t *digest, struct clc_buffer *bytes)
{
    mix(digest, bytes->data, bytes->size);
    clc_buffer_free(bytes);
}

static void mix_record(uint64_t *digest, enum clc_kind kind, const void *record)
{
    struct clc_buffer bytes = {0};
    clc_record_encode(clc_schema_of(kind), record, &bytes);
    mix_buffer(digest, &bytes);
}

static bool note(struct reading *reading, clc_status status)
{
    if (clc_failed(status) && !*reading->problem)
        (void)snprintf(reading->problem, sizeof(reading->problem), "%s", status.message);
    return !clc_failed(status);
}

static void mix_call(uint64_t *digest, const struct clc_call *call)
{
    struct clc_buffer bytes = {0};
    clc_buffer_printf(&bytes, "%s %llu %d %lld", call->function->name, (unsigned long long)call->id,
                      call->returned, (long long)call->status);
    for (size_t i = 0; i < call->function->parameter_count; i++)
        clc_put_value(&bytes, &call->arguments[i]);
    mix_buffer(digest, &bytes);
}

static void read_records(struct clc_reader *reader, struct reading *reading)
{
    struct clc_cursor *cursor;
    if (!note(reading, clc_cursor_open(reader, CLC_ALL_KINDS, &cursor)))
        return;
    for (struct clc_record record; clc_cursor_next(cursor, &record);) {
        mix(&reading->digest, &record.time, sizeof(record.time));
        mix(&reading->digest, &record.thread, sizeof(record.thread));
        if (record.kind == CLC_RECORD_ENTRY)
            mix_call(&reading->digest, record.data);
        else
            mix_record(&reading->digest, record.kind, record.data);
    }
    clc_cursor_close(cursor);
}

static clc_status mix_content(struct clc_reader *reader, const struct clc_content *content,
                              uint64_t *digest)
{
    static uint8_t data[2 * CLC_CHUNK_SIZE];
    size_t size = content->size < sizeof(data) ? content->size : sizeof(data);
    CLC_TRY(clc_reader_content(reader, content, content->size - size, size, data));
    mix(digest, data, size);
    return clc_ok();
}

/* All that a replay would need. */
static clc_status read_launch(struct clc_reader *reader, uint64_t id, struct clc_launch_view *view,
                              uint64_t *digest)
{
    struct clc_build build;
    const char *source;
    CLC_TRY(clc_launch_load(reader, id, view));
    CLC_TRY(clc_reader_find(reader, CLC_RECORD_BUILD, view->kernel.build, &view->arena, &build));
    CLC_TRY(clc_reader_text(reader, &build.source, &view->arena, &source));
    mix(digest, source, strlen(source));
    mix_record(digest, CLC_RECORD_LAUNCH, &view->launch);
    for (size_t i = 0; i < view->memory_count; i++) {
        CLC_TRY(mix_content(reader, &view->memory[i].before.content, digest));
        CLC_TRY(mix_content(reader, &view->memory[i].after, digest));
    }
    return clc_ok();
}

/* A forged index may promise any number of launches. */
#define MAX_LAUNCHES 64

static void read_process(struct clc_reader *reader, struct reading *reading)
{
    struct clc_launch_view view = {0};
    uint64_t id = 0;
    for (int n = 0; n < MAX_LAUNCHES && clc_reader_next_id(reader, CLC_RECORD_LAUNCH, id, &id);
         n++, id++) {
        uint64_t digest = 1;
        if (note(reading, read_launch(reader, id, &view, &digest)) && id < SAMPLE_LAUNCHES)
            reading->launches[id] = digest;
    }
    clc_launch_free(&view);
    read_records(reader, reading);
    const struct clc_stream_info *info = clc_reader_info(reader);
    const uint64_t counts[] = {info->calls, info->launches, info->ended};
    mix(&reading->digest, counts, sizeof(counts));
    mix(&reading->digest, info->incomplete, strlen(info->incomplete));
    mix(&reading->digest, reading->launches, sizeof(reading->launches));
    note(reading, clc_reader_damage(reader));
}

void sample_read(const char *path, struct reading *reading)
{
    struct clc_capture *capture;
    *reading = (struct reading){0};
    if (!note(reading, clc_capture_open(path, &capture)))
        return;
    const struct clc_run *run = clc_capture_run(capture);
    for (size_t i = 0; i < run->command_count; i++)
        mix(&reading->digest, run->command[i], strlen(run->command[i]));
    mix(&reading->digest, run->ending, strlen(run->ending));
    for (unsigned i = 0; i < clc_capture_process_count(capture); i++) {
        struct clc_reader *reader;
        if (note(reading, clc_capture_process(capture, i, &reader)))
            read_process(reader, reading);
    }
    clc_capture_close(capture);
}
