/* Merges blocks by time. Each block is in order, and is unpacked only once the walk reaches it. */
#include "format/stream/layout.h"
#include "format/stream/reader_state.h"

#include <stdlib.h>

enum {
    MAX_OPEN_BYTES = 160 << 20
};

struct run {
    size_t block;
    uint64_t time; /* of `frame`, or of the block's first record until it is opened */
    struct clc_buffer records;
    struct frame_walk walk;
    struct frame frame;
};

struct clc_cursor {
    struct clc_reader *reader;
    uint64_t kinds;
    struct run *runs;
    struct run **heap; /* earliest first */
    size_t count, open_bytes;
    struct clc_arena arena;
};

static bool earlier(const struct run *a, const struct run *b)
{
    return a->time != b->time ? a->time < b->time : a->block < b->block;
}

static void sift_down(struct clc_cursor *cursor, size_t at)
{
    struct run **heap = cursor->heap;
    for (size_t child; (child = 2 * at + 1) < cursor->count; at = child) {
        child += child + 1 < cursor->count && earlier(heap[child + 1], heap[child]);
        if (!earlier(heap[child], heap[at]))
            return;
        struct run *parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

clc_status clc_cursor_open(struct clc_reader *reader, uint64_t kinds, struct clc_cursor **cursor)
{
    const struct catalog *catalog = &reader->catalog;
    size_t blocks = catalog_block_count(catalog);
    struct clc_cursor *made = *cursor = calloc(1, sizeof *made);
    if (!made || !(made->runs = calloc(blocks + 1, sizeof *made->runs)) ||
        !(made->heap = calloc(blocks + 1, sizeof(struct run *)))) {
        clc_cursor_close(made);
        *cursor = NULL;
        return clc_no_memory();
    }
    made->reader = reader;
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++)
        if (kind == CLC_RECORD_ENTRY || clc_schema_of(kind))
            made->kinds |= kinds & CLC_KIND_BIT(kind);
    for (size_t i = 0; i < blocks; i++) {
        if (!(catalog_block(catalog, i)->kinds & made->kinds))
            continue;
        struct run *run = made->heap[made->count] = &made->runs[made->count];
        *run = (struct run){.block = i, .time = catalog_block(catalog, i)->first_ns};
        made->count++;
    }
    for (size_t i = made->count / 2; i-- > 0;)
        sift_down(made, i);
    return clc_ok();
}

void clc_cursor_close(struct clc_cursor *cursor)
{
    if (!cursor)
        return;
    for (size_t i = 0; i < cursor->count; i++)
        clc_buffer_free(&cursor->heap[i]->records);
    clc_arena_free(&cursor->arena);
    free(cursor->heap);
    free(cursor->runs);
    free(cursor);
}

/* Moves the earliest run to its next wanted record, or drops it at its end. */
static void advance(struct clc_cursor *cursor)
{
    struct run *run = cursor->heap[0];
    bool more;
    do
        more = frame_next(&run->walk, &run->frame);
    while (more && !(cursor->kinds >> run->frame.kind & 1));
    run->time = run->walk.time;
    if (!more) {
        if (run->walk.rest.size)
            reader_malformed(cursor->reader);
        cursor->open_bytes -= run->records.size;
        clc_buffer_free(&run->records);
        cursor->heap[0] = cursor->heap[--cursor->count];
    }
    sift_down(cursor, 0);
}

static void open_run(struct clc_cursor *cursor, struct run *run)
{
    struct catalog *catalog = &cursor->reader->catalog;
    clc_status status =
        cursor->open_bytes < MAX_OPEN_BYTES
            ? catalog_read(catalog, run->block, &run->records)
            : clc_fail(CLC_UNSUPPORTED, "%s/" RECORDS_FILE " has too many threads at one time",
                       catalog->path);
    if (clc_failed(status))
        catalog_note_damage(catalog, status);
    run->walk.rest = clc_buffer_bytes(&run->records);
    cursor->open_bytes += run->records.size;
}

/* A call's return is nearly always a few records after its entry. */
static bool find_near_return(const struct run *run, struct frame *returned)
{
    struct frame_walk walk = run->walk;
    for (int i = 0; i < 32 && frame_next(&walk, returned); i++)
        if (returned->kind == CLC_RECORD_RETURN && returned->id == run->frame.id)
            return true;
    return false;
}

static clc_status decode(struct clc_cursor *cursor, const struct run *run,
                         struct clc_record *record)
{
    const struct frame *frame = &run->frame;
    const struct clc_schema *schema = clc_schema_of(frame->kind);
    clc_arena_reset(&cursor->arena);
    *record = (struct clc_record){
        frame->kind, catalog_block(&cursor->reader->catalog, run->block)->thread, frame->time,
        clc_arena_array(&cursor->arena, 1, schema ? schema->size : sizeof(struct clc_call))};
    if (!record->data)
        return clc_no_memory();
    if (schema)
        return reader_decode(cursor->reader, schema, frame->body, &cursor->arena, record->data);
    struct frame returned;
    return reader_decode_call(cursor->reader, frame,
                              find_near_return(run, &returned) ? &returned : NULL, record->thread,
                              &cursor->arena, record->data);
}

bool clc_cursor_next(struct clc_cursor *cursor, struct clc_record *record)
{
    while (cursor->count) {
        struct run *run = cursor->heap[0];
        if (!run->records.data) {
            open_run(cursor, run);
            advance(cursor);
            continue;
        }
        clc_status status = decode(cursor, run, record);
        if (clc_failed(status))
            catalog_note_damage(&cursor->reader->catalog, status);
        advance(cursor);
        if (!clc_failed(status))
            return true;
    }
    return false;
}
