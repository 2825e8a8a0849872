/* Takes the tickets that a dead process left, and appends what they complete to its stream. */
#include "format/ring/rescue.h"

#include "format/ring/ledger.h"
#include "format/stream/frame.h"
#include "format/stream/layout.h"
#include "format/stream/reader_state.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>

#define NO_ROOM "the capture had reached --max-size, or the disk was nearly full"

enum {
    BLOCK_SIZE = 128 << 10
};

struct rescue {
    struct ledger ledger; /* first, so that a ledger is its rescue */
    struct clc_reader *reader;
    struct pack_writer pack;
    uint64_t pack_limit;
    struct clc_arena arena; /* for one record */
    struct clc_buffer records;
    struct frame_walk end;
    uint64_t finished; /* launches */
    clc_status status;
    char problem[512];
};

/* Returns a refusal for a failure, of which the first is kept. */
static const char *check(struct rescue *rescue, clc_status status)
{
    if (clc_failed(status) && !clc_failed(rescue->status)) {
        (void)snprintf(rescue->problem, sizeof rescue->problem, "%s", status.message);
        rescue->status = (clc_status){status.code, rescue->problem};
    }
    return clc_failed(status) ? "capture could no longer write to the disk" : NULL;
}

static void flush(struct rescue *rescue)
{
    check(rescue, clc_buffer_status(&rescue->records));
    if (rescue->records.size && !rescue->records.failed)
        check(rescue, catalog_append(&rescue->reader->catalog, clc_buffer_bytes(&rescue->records)));
    clc_buffer_clear(&rescue->records);
    rescue->end = (struct frame_walk){0};
}

static void write_record(struct rescue *rescue, enum clc_kind kind, const void *record)
{
    struct clc_buffer body = {0};
    clc_record_encode(clc_schema_of(kind), record, &body);
    frame_put(&rescue->records, &rescue->end,
              &(struct frame){kind, clc_reader_info(rescue->reader)->last_ns,
                              .body = clc_buffer_bytes(&body)});
    rescue->records.failed |= body.failed;
    clc_buffer_free(&body);
    if (rescue->records.size >= BLOCK_SIZE)
        flush(rescue);
}

static bool has_record(struct rescue *rescue, enum clc_kind kind, uint64_t launch)
{
    bool found = false;
    void *record = clc_arena_array(&rescue->arena, 1, clc_schema_of(kind)->size);
    check(rescue, record ? clc_reader_find_optional(rescue->reader, kind, launch, &rescue->arena,
                                                    record, &found)
                         : clc_no_memory());
    return found;
}

static const char *save_tree(struct ledger *ledger, const struct clc_chunk *chunks, uint64_t size,
                             bool store, struct clc_content *content)
{
    struct rescue *rescue = (struct rescue *)ledger;
    return check(rescue,
                 pack_put_content(store ? &rescue->pack : NULL, chunks, NULL, size, content));
}

static void list_versions(struct rescue *rescue, struct ledger_job *job, bool is_input,
                          struct clc_snapshot *snapshot)
{
    struct clc_span *unwritten = ledger_unwritten(job);
    for (size_t i = 0; i < job->memory_count; i++) {
        const struct ledger_reading *reading = &job->readings[i];
        const struct ledger_track *track = ledger_at(&rescue->ledger, reading->track);
        struct clc_version *version = &snapshot->versions[i];
        *version = (struct clc_version){reading->allocation, .content = reading->content};
        if (is_input && reading->unwritten_count) {
            version->first = track->first;
            version->unwritten = unwritten;
            version->unwritten_count = reading->unwritten_count;
        }
        unwritten += reading->unwritten_count;
        if (reading->refusal && !*snapshot->reason)
            snapshot->reason = NO_ROOM;
    }
    snapshot->version_count = *snapshot->reason ? 0 : job->memory_count;
}

static void save_digests(struct rescue *rescue, struct ledger_job *job)
{
    struct sums sums = ledger_sums(job);
    struct clc_digests record;
    struct clc_change_digest *changes =
        clc_arena_array(&rescue->arena, sums.memory_count, sizeof *changes);
    if (!changes)
        check(rescue, clc_no_memory());
    else if (!has_record(rescue, CLC_RECORD_DIGESTS, job->launch - 1) &&
             sums_record(&sums, job->launch - 1, changes, &record))
        write_record(rescue, CLC_RECORD_DIGESTS, &record);
}

/* The process may have died between writing a record and noting that it had. */
static void save(struct ledger *ledger, struct ledger_job *job, enum clc_kind kind, int error)
{
    (void)error;
    struct rescue *rescue = (struct rescue *)ledger;
    clc_arena_reset(&rescue->arena);
    struct clc_snapshot snapshot = {
        .id = job->launch - 1,
        .versions = clc_arena_array(&rescue->arena, job->memory_count, sizeof *snapshot.versions),
        .reason = job->reason,
        .caveat = job->is_tangled ? CAVEAT_TANGLED : job->caveat};
    if (!snapshot.versions) {
        check(rescue, clc_no_memory());
        return;
    }
    rescue->finished += kind == CLC_RECORD_OUTPUTS;
    if (has_record(rescue, kind, snapshot.id))
        return;
    list_versions(rescue, job, kind == CLC_RECORD_INPUTS, &snapshot);
    if (kind == CLC_RECORD_OUTPUTS && !ledger->head->plan.slot_size && !*snapshot.reason)
        save_digests(rescue, job);
    write_record(rescue, kind, &snapshot);
}

static void take_ticket(struct rescue *rescue, uint32_t ticket)
{
    struct arrival arrival = ledger_read(&rescue->ledger, ticket);
    struct clc_bytes bytes = arrival.bytes;
    if (bytes.size && rescue->pack.size + bytes.size > rescue->pack_limit) {
        arrival.refusal = NO_ROOM;
    } else if (bytes.size) {
        arrival.chunk.hash = clc_hash_bytes(bytes.data, bytes.size);
        arrival.refusal =
            check(rescue, pack_put_chunk(&rescue->pack, bytes.data, bytes.size, &arrival.chunk));
    }
    struct flight *ended = ledger_take(&rescue->ledger, &arrival);
    if (ended)
        ended->serial = 0;
}

/* Any of them may have made the first NaN, so the window grows by as many. */
static void note_unchecked(struct rescue *rescue)
{
    struct clc_window window = {.launches = clc_reader_info(rescue->reader)->window.launches};
    write_record(rescue, CLC_RECORD_NOTE,
                 &(struct clc_note){CLC_NOTE_INFO, "the app died before --stop-on had checked its "
                                                   "last launches; 'clinspect nans' checks them"});
    if (window.launches) {
        window.launches += rescue->finished;
        write_record(rescue, CLC_RECORD_WINDOW, &window);
    }
}

static void drain(struct rescue *rescue)
{
    struct ledger *ledger = &rescue->ledger;
    uint32_t end = ledger->head->is_broken ? ledger->head->taken : ledger_arrivals_end(ledger);
    while (ledger->head->taken != end)
        take_ticket(rescue, ledger->head->taken);
    for (struct ledger_job *job = NULL; (job = ledger_next_job(ledger, job));)
        if (ledger_knows_inputs(ledger, job))
            ledger_save_inputs(ledger, job, 0);
    if (ledger->head->checks_values && rescue->finished)
        note_unchecked(rescue);
    flush(rescue);
}

static uint64_t room_for(const struct clc_settings *settings, const char *capture,
                         const struct clc_stream_info *info)
{
    uint64_t kept = settings->keep_free == CLC_KEEP_FREE_DEFAULT ? clc_default_keep_free(capture)
                                                                 : settings->keep_free;
    uint64_t available = clc_free_space(capture), size = info->record_bytes + info->pack_bytes;
    uint64_t room = MIN(available - MIN(available, kept), UINT32_MAX);
    return settings->max_size ? MIN(room, settings->max_size - MIN(settings->max_size, size))
                              : room;
}

static clc_status append(struct rescue *rescue, const struct clc_settings *settings,
                         const char *capture, unsigned number)
{
    CLC_TRY(clc_reader_open(capture, number, &rescue->reader));
    const struct clc_stream_info *info = clc_reader_info(rescue->reader);
    struct catalog *catalog = &rescue->reader->catalog;
    /* The process would have saved no more either. */
    if (*info->incomplete || info->stopped || catalog->sealed)
        return clc_ok();
    CLC_TRY(clc_reader_damage(rescue->reader));
    CLC_TRY(pack_writer_open(&rescue->pack, catalog_file(catalog, PACK_FILE)));
    rescue->pack_limit = rescue->pack.size + room_for(settings, capture, info);
    drain(rescue);
    return rescue->status;
}

/* A device that still runs sees none of our changes. */
static void *map(int file, size_t *size)
{
    struct stat facts;
    *size = fstat(file, &facts) == 0 ? (size_t)facts.st_size : 0;
    void *memory = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

clc_status clc_rescue(const struct clc_settings *settings, const char *capture, unsigned number,
                      int ledger, int ring)
{
    size_t ledger_size, ring_size;
    struct rescue rescue = {.ledger = {.head = map(ledger, &ledger_size),
                                       .ring = map(ring, &ring_size),
                                       .save_tree = save_tree,
                                       .save = save}};
    const struct ledger_head *head = rescue.ledger.head;
    clc_status status = clc_ok();
    if (!head || !rescue.ledger.ring)
        status = clc_fail_errno("cannot map its ring");
    else if (ledger_size == LEDGER_SIZE && head->is_closed)
        status = clc_ok();
    else if (ledger_size != LEDGER_SIZE || !ledger_is_sound(&rescue.ledger, ring_size))
        status = clc_fail(CLC_DAMAGED, "the app has overwritten its ring");
    else if (ledger_next_job(&rescue.ledger, NULL))
        status = append(&rescue, settings, capture, number);
    if (clc_failed(status))
        status = clc_fail(status.code, "process %u may lack its last launches: %s", number,
                          status.message);
    pack_writer_close(&rescue.pack);
    clc_reader_close(rescue.reader);
    clc_buffer_free(&rescue.records);
    clc_arena_free(&rescue.arena);
    if (head)
        munmap(rescue.ledger.head, ledger_size);
    if (rescue.ledger.ring)
        munmap((void *)rescue.ledger.ring, ring_size);
    return status;
}
