#include "base/file.h"
#include "format/record/version.h"
#include "format/stream/layout.h"
#include "format/stream/reader_state.h"

#include <stdlib.h>

enum {
    MAX_TRIES = 8
};

static void open_pack(struct clc_reader *reader)
{
    struct catalog *catalog = &reader->catalog;
    char magic[PACK_MAGIC_SIZE];
    reader->pack.reused = catalog->running && catalog->counts[CLC_RECORD_WINDOW];
    reader->pack.path = catalog_file(catalog, PACK_FILE);
    reader->pack.directory = catalog->directory;
    reader->pack.name = PACK_FILE;
    clc_status status = clc_file_open(catalog->directory, PACK_FILE, reader->pack.path,
                                      &reader->pack.file, &reader->info.pack_bytes);
    uint64_t later = pack_later_size(catalog->directory, PACK_FILE);
    reader->info.pack_bytes += later;
    if (clc_failed(status))
        catalog_note_damage(catalog, status);
    else if (!clc_read_at(reader->pack.file, magic, sizeof magic, 0) ||
             memcmp(magic, PACK_MAGIC, sizeof magic) != 0)
        catalog_damaged(catalog, PACK_FILE, "it does not start as a pack does");
    else if (catalog->sealed && catalog->pack_size != reader->info.pack_bytes)
        catalog_damaged(catalog, PACK_FILE,
                        later ? "its size, with its numbered files, is not what the index says"
                              : "its size is not what the index says");
}

/* What it says of itself: why it is incomplete, its window and its stop. */
static clc_status find_terms(struct clc_reader *reader)
{
    const char *text = reader->catalog.failure;
    struct clc_cursor *cursor;
    struct clc_record record;
    CLC_TRY(clc_cursor_open(reader,
                            CLC_KIND_BIT(CLC_RECORD_NOTE) | CLC_KIND_BIT(CLC_RECORD_WINDOW) |
                                CLC_KIND_BIT(CLC_RECORD_STOP),
                            &cursor));
    while (clc_cursor_next(cursor, &record)) {
        const struct clc_note *note = record.data;
        if (record.kind == CLC_RECORD_WINDOW)
            clc_window_merge(&reader->info.window, record.data);
        else if (record.kind == CLC_RECORD_STOP)
            reader->info.stop = *(const struct clc_stop_point *)record.data;
        else if (!text && note->kind == CLC_NOTE_INCOMPLETE)
            text = clc_arena_copy(&reader->arena, note->text, strlen(note->text));
    }
    clc_cursor_close(cursor);
    reader->info.incomplete = text ? text : "";
    return clc_ok();
}

/* A launch may be older than the calls that stay. */
static uint64_t window_start(struct clc_reader *reader)
{
    uint64_t start = reader->info.window.first_ns, id;
    struct clc_command first;
    if (clc_reader_next_id(reader, CLC_RECORD_EXECUTION, 0, &id) &&
        !clc_failed(clc_reader_find(reader, CLC_RECORD_EXECUTION, id, &reader->arena, &first)) &&
        first.host_ns < start)
        start = first.host_ns;
    return start < reader->info.last_ns ? start : reader->info.last_ns;
}

static clc_status gather_info(struct clc_reader *reader)
{
    const struct catalog *catalog = &reader->catalog;
    struct clc_stream_info *info = &reader->info;
    size_t count;
    const struct catalog_range *launches = catalog_ranges(catalog, CLC_RECORD_LAUNCH, &count);
    info->launch_limit = count ? launches[count - 1].reach + 1 : 0;
    const struct catalog_range *needs = catalog_ranges(catalog, CLC_RECORD_NEEDS, &count);
    uint64_t version = count ? needs[count - 1].reach : 1;
    CLC_TRY(clc_version_check(catalog->path, version));
    info->version = (unsigned)version;
    info->calls = catalog->counts[CLC_RECORD_ENTRY];
    info->launches = catalog->counts[CLC_RECORD_LAUNCH];
    info->first_ns = catalog->first_ns;
    info->last_ns = catalog->last_ns;
    info->record_bytes = catalog->records_size;
    info->ended = catalog->counts[CLC_RECORD_END] != 0;
    info->stopped = catalog->counts[CLC_RECORD_STOP] != 0;
    info->running = catalog->running;
    info->process = &reader->process;
    static const uint8_t empty[] = {0};
    if (clc_failed(
            clc_reader_find(reader, CLC_RECORD_PROCESS, 0, &reader->arena, &reader->process)))
        clc_record_decode(clc_schema_of(CLC_RECORD_PROCESS),
                          (struct clc_bytes){empty, sizeof empty}, &reader->arena,
                          &reader->process);
    CLC_TRY(find_terms(reader));
    reader->process.keeps_results &= !clc_stream_is_cut(info);
    if (info->window.first_ns)
        info->first_ns = window_start(reader);
    return clc_ok();
}

/* A process that has a window may replace its records file while it is being opened. */
static clc_status open_catalog(struct catalog *catalog, const char *capture, unsigned number)
{
    for (unsigned tries = 1;; tries++) {
        CLC_TRY(catalog_open(catalog, capture, number));
        if (!catalog->running || !catalog->damage || tries == MAX_TRIES)
            return clc_ok();
        catalog_close(catalog);
        *catalog = (struct catalog){0};
    }
}

clc_status clc_reader_open(const char *capture, unsigned number, struct clc_reader **reader)
{
    *reader = NULL;
    struct clc_reader *made = calloc(1, sizeof *made);
    if (!made)
        return clc_no_memory();
    made->pack.file = -1;
    made->lookup.catalog = &made->catalog;
    made->functions.value_size = sizeof(struct clc_function);
    made->info.number = number;
    clc_status status;
    CLC_TRY_CLEANUP(open_catalog(&made->catalog, capture, number));
    open_pack(made);
    CLC_TRY_CLEANUP(gather_info(made));
    *reader = made;
    made = NULL;
cleanup:
    clc_reader_close(made);
    return status;
}

void clc_reader_close(struct clc_reader *reader)
{
    if (!reader)
        return;
    clc_dictionary_free(&reader->functions);
    lookup_free(&reader->lookup);
    catalog_close(&reader->catalog);
    clc_file_close(reader->pack.file);
    clc_arena_free(&reader->arena);
    free(reader);
}

const struct clc_stream_info *clc_reader_info(const struct clc_reader *reader)
{
    return &reader->info;
}

clc_status clc_reader_damage(const struct clc_reader *reader)
{
    return reader->catalog.damage ? clc_fail(CLC_DAMAGED, "%s", reader->catalog.damage) : clc_ok();
}

clc_status clc_reader_understood(const struct clc_reader *reader)
{
    bool unknown = reader->met_unknown_field;
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++)
        unknown |= reader->catalog.counts[kind] && !clc_schema_of(kind) &&
                   kind != CLC_RECORD_ENTRY && kind != CLC_RECORD_RETURN;
    if (!unknown)
        return clc_ok();
    return clc_fail(CLC_UNSUPPORTED,
                    "%s holds something that this clcapture does not know, and that a copy would "
                    "lose; install a newer clcapture",
                    reader->catalog.path);
}

clc_status reader_decode(struct clc_reader *reader, const struct clc_schema *schema,
                         struct clc_bytes body, struct clc_arena *arena, void *record)
{
    return clc_record_decode_noting(schema, body, arena, record, &reader->met_unknown_field)
               ? clc_ok()
               : reader_malformed(reader);
}

clc_status clc_reader_find_optional(struct clc_reader *reader, enum clc_kind kind, uint64_t id,
                                    struct clc_arena *arena, void *record, bool *found)
{
    const struct clc_schema *schema = clc_schema_of(kind);
    *found = false;
    if (kind != CLC_RECORD_ENTRY && !(schema && schema->keyed))
        return clc_fail(CLC_INVALID, "records of kind %d have no ids", kind);
    struct frame frame;
    uint32_t thread;
    clc_status status = lookup_find(&reader->lookup, kind, id, &frame, &thread);
    if (clc_failed(status))
        return status.code == CLC_NOT_FOUND ? clc_ok() : status;
    CLC_TRY(schema ? reader_decode(reader, schema, frame.body, arena, record)
                   : reader_decode_call(reader, &frame, NULL, thread, arena, record));
    *found = true;
    return clc_ok();
}

clc_status clc_reader_find(struct clc_reader *reader, enum clc_kind kind, uint64_t id,
                           struct clc_arena *arena, void *record)
{
    bool found;
    CLC_TRY(clc_reader_find_optional(reader, kind, id, arena, record, &found));
    return found ? clc_ok()
                 : clc_fail(CLC_NOT_FOUND, "%s has no %s %" PRIu64, reader->catalog.path,
                            kind == CLC_RECORD_ENTRY ? "call" : clc_schema_of(kind)->name, id);
}

uint64_t clc_reader_count(const struct clc_reader *reader, enum clc_kind kind)
{
    return reader->catalog.counts[kind];
}

bool clc_reader_next_id(struct clc_reader *reader, enum clc_kind kind, uint64_t from, uint64_t *id)
{
    return kind < CLC_KIND_LIMIT && lookup_next_id(&reader->lookup, kind, from, id);
}

clc_status clc_reader_content(const struct clc_reader *reader, const struct clc_content *content,
                              uint64_t offset, uint64_t size, void *data)
{
    return pack_get_content(&reader->pack, content, offset, size, data);
}

clc_status clc_reader_chunks(const struct clc_reader *reader, const struct clc_content *content,
                             size_t first, size_t count, struct clc_chunk *chunks)
{
    return pack_list_chunks(&reader->pack, content, first, count, chunks);
}

clc_status clc_reader_chunk(const struct clc_reader *reader, const struct clc_chunk *chunk,
                            size_t size, void *data)
{
    return pack_get_chunk(&reader->pack, chunk, size, data);
}
