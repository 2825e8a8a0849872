#include "base/file.h"
#include "format/manifest/manifest.h"
#include "format/record/schema.h"
#include "format/run/roster.h"
#include "format/stream/block.h"
#include "format/stream/log_place.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

/* Kind, time and length, then a call's id and its function or status. */
#define MAX_FRAME (5 * WIRE_MAX_VARINT)

/* A record on its way into a log. `detail` is an entry's function or a return's status. */
struct pending {
    enum clc_kind kind;
    uint64_t time, call, detail;
    struct clc_bytes body;
};

int lock_writer(struct clc_writer *writer)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&writer->lock);
    return cancel_state;
}

void unlock_writer(struct clc_writer *writer, int cancel_state)
{
    pthread_mutex_unlock(&writer->lock);
    pthread_setcancelstate(cancel_state, NULL);
}

static void restart_slot(struct clc_log *log)
{
    live_publish(log->slot.memory + SLOT_STATE, 0);
    /* The old records must be disowned before their serial changes. */
    atomic_signal_fence(memory_order_seq_cst);
    log->slot.serial = atomic_fetch_add(&log->writer->serials, 1);
    wire_store64(log->slot.memory + SLOT_SERIAL, log->slot.serial);
    wire_store32(log->slot.memory + SLOT_THREAD, log->thread);
    log->slot.checksum = live_first_checksum(log->slot.serial, log->thread);
    log->slot.used = 0;
    log->slot.call = 0;
}

static clc_status append_block(struct clc_log *log, struct clc_bytes records, bool is_aside)
{
    struct clc_writer *writer = log->writer;
    size_t head_size;
    clc_buffer_clear(&log->block);
    CLC_TRY(block_pack(records, log->slot.serial, log->thread, &log->block, &head_size));
    int cancel_state = lock_writer(writer);
    uint64_t offset = atomic_load(&writer->records_size), end = offset + log->block.size;
    int file = is_aside ? guarded_descriptor_aside(&writer->records)
                        : guarded_descriptor(&writer->records);
    clc_status status;
    if (file < 0 || !clc_write_at(file, log->block.data, log->block.size, offset)) {
        status = clc_fail_errno("cannot write %s", writer->records.path);
    } else {
        atomic_store(&writer->records_size, end);
        live_publish(writer->live_head + LIVE_COMMITTED, live_checked_word(end));
        restart_slot(log);
        status = writer_drop_if_due(writer);
    }
    unlock_writer(writer, cancel_state);
    return status;
}

static clc_status flush(struct clc_log *log, bool is_aside)
{
    if (!log->slot.used)
        return clc_ok();
    return append_block(log, (struct clc_bytes){log->slot.memory + SLOT_RECORDS, log->slot.used},
                        is_aside);
}

void clc_log_share_packing(struct clc_log *log, bool (*take)(struct clc_log *full))
{
    log->take = take;
}

/* Leaves the log with an empty slot. Where it gets a second one, their blocks may be written in
 * either order, so no time may be in both. */
static clc_status make_room(struct clc_log *log)
{
    struct clc_log *full;
    /* Moving a window up opens files. */
    if (!log->take || log->writer->pack.reuses || !log->slot.used ||
        clc_failed(clc_log_open(log->writer, log->thread, &full)))
        return flush(log, false);
    struct slot empty = full->slot;
    full->slot = log->slot;
    log->slot = empty;
    log->last_ns++;
    return log->take(full) ? clc_ok() : clc_log_close(full);
}

static size_t store_frame(struct clc_log *log, const struct pending *record, uint8_t *start)
{
    uint8_t prefix[2 * WIRE_MAX_VARINT], *prefix_end = prefix;
    if (record->kind <= CLC_RECORD_RETURN) {
        prefix_end =
            wire_store_varint(prefix, wire_zigzag((int64_t)(record->call - log->slot.call)));
        prefix_end = wire_store_varint(prefix_end, record->detail);
        log->slot.call = record->call;
    }
    uint64_t since = log->slot.used ? log->last_ns : 0;
    log->last_ns = MAX(log->last_ns, record->time);
    uint8_t *end = wire_store_varint(start, record->kind);
    end = wire_store_varint(end, log->last_ns - since);
    end = wire_store_varint(end, (size_t)(prefix_end - prefix) + record->body.size);
    end = wire_store_bytes(end, prefix, (size_t)(prefix_end - prefix));
    return (size_t)(wire_store_bytes(end, record->body.data, record->body.size) - start);
}

/* A record too large for a slot is a block of its own. The slot is empty by now. */
static clc_status append_large(struct clc_log *log, const struct pending *record)
{
    if (record->body.size > BLOCK_MAX_SIZE - MAX_FRAME)
        return clc_fail(CLC_UNSUPPORTED, "a record is larger than the limit of 16 MiB");
    uint8_t *frame = malloc(MAX_FRAME + record->body.size);
    if (!frame)
        return clc_no_memory();
    size_t size = store_frame(log, record, frame);
    clc_status status = append_block(log, (struct clc_bytes){frame, size}, false);
    log->slot.call = 0;
    free(frame);
    clc_buffer_free(&log->block);
    return status;
}

static clc_status append(struct clc_log *log, const struct pending *record)
{
    if (MAX(MAX_FRAME + record->body.size, PLACE_ROOM) > SLOT_CAPACITY - log->slot.used) {
        CLC_TRY(make_room(log));
        if (MAX_FRAME + record->body.size > SLOT_CAPACITY)
            return append_large(log, record);
    }
    uint8_t *start = log->slot.memory + SLOT_RECORDS + log->slot.used;
    slot_commit(&log->slot, start, store_frame(log, record, start));
    return clc_ok();
}

/* For values in their place whose frame has turned out to need more bytes. */
clc_status log_append_moved(struct clc_log *log, enum clc_kind kind, uint64_t time, uint64_t call,
                            uint64_t detail, size_t size)
{
    uint8_t values[CLC_LOG_PLACE_SIZE];
    wire_store_bytes(values, clc_log_place(log, kind), size);
    return append(log, &(struct pending){kind, time, call, detail, {values, size}});
}

clc_status clc_log_entry(struct clc_log *log, uint64_t time, uint64_t call, uint32_t function,
                         struct clc_bytes values)
{
    return append(log, &(struct pending){CLC_RECORD_ENTRY, time, call, function, values});
}

clc_status clc_log_return(struct clc_log *log, uint64_t time, uint64_t call, int64_t status,
                          struct clc_bytes values)
{
    return append(log,
                  &(struct pending){CLC_RECORD_RETURN, time, call, wire_zigzag(status), values});
}

/* The manifest follows at once, since the process may be killed. Whoever rewrites it holds the
 * roster, and so either sees this record or comes before this change. */
static clc_status require_version(struct clc_log *log, uint64_t time, unsigned version)
{
    struct clc_writer *writer = log->writer;
    struct clc_roster roster;
    int cancel_state;
    CLC_TRY(clc_log_record(log, CLC_RECORD_NEEDS, time, &(struct clc_needs){version}));
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    clc_ignore(clc_roster_open(writer->capture, false, &roster));
    clc_manifest_raise(writer->capture, version);
    clc_roster_close(&roster);
    pthread_setcancelstate(cancel_state, NULL);
    writer->version = version;
    return clc_ok();
}

clc_status clc_log_spread(struct clc_log *log, uint64_t time, unsigned threads)
{
    if (threads < 2)
        return clc_ok();
    if (log->writer->version < PACK_SPREAD_VERSION)
        CLC_TRY(require_version(log, time, PACK_SPREAD_VERSION));
    pack_spread(&log->writer->pack, threads);
    return clc_ok();
}

clc_status clc_log_record(struct clc_log *log, enum clc_kind kind, uint64_t time,
                          const void *record)
{
    const struct clc_schema *schema = clc_schema_of(kind);
    if (!schema)
        return clc_fail(CLC_INVALID, "record kind %d has no schema", kind);
    unsigned version = clc_version_needed(kind, record);
    if (version > log->writer->version)
        CLC_TRY(require_version(log, time, version));
    clc_buffer_clear(&log->body);
    clc_record_encode(schema, record, &log->body);
    CLC_TRY(clc_buffer_status(&log->body));
    return append(
        log, &(struct pending){.kind = kind, .time = time, .body = clc_buffer_bytes(&log->body)});
}

static clc_status add_slot(struct clc_writer *writer, struct clc_log **log)
{
    *log = calloc(1, sizeof **log);
    if (!*log)
        return clc_no_memory();
    clc_status status =
        writer_map_live(writer, LIVE_FIRST_SLOT + writer->slot_count * LIVE_SLOT_SIZE,
                        LIVE_SLOT_SIZE, &(*log)->slot.memory);
    if (clc_failed(status)) {
        free(*log);
        *log = NULL;
        return status;
    }
    live_publish(writer->live_head + LIVE_SLOT_COUNT, live_checked_word(++writer->slot_count));
    return clc_ok();
}

clc_status clc_log_open(struct clc_writer *writer, uint32_t thread, struct clc_log **log)
{
    clc_status status = clc_ok();
    int cancel_state = lock_writer(writer);
    *log = writer->spare_logs;
    if (*log)
        writer->spare_logs = (*log)->next_spare;
    else
        status = add_slot(writer, log);
    if (!clc_failed(status)) {
        **log = (struct clc_log){
            .writer = writer, .slot.memory = (*log)->slot.memory, .thread = thread};
        restart_slot(*log);
    }
    unlock_writer(writer, cancel_state);
    return status;
}

clc_status clc_log_close(struct clc_log *log)
{
    if (!log)
        return clc_ok();
    struct clc_writer *writer = log->writer;
    clc_status status = flush(log, false);
    clc_buffer_free(&log->body);
    clc_buffer_free(&log->block);
    if (clc_failed(status)) {
        /* The slot keeps its records for the reader, so it cannot be used again. */
        munmap(log->slot.memory, LIVE_SLOT_SIZE);
        free(log);
        return status;
    }
    pthread_mutex_lock(&writer->lock);
    log->next_spare = writer->spare_logs;
    writer->spare_logs = log;
    pthread_mutex_unlock(&writer->lock);
    return clc_ok();
}

bool clc_log_close_aside(struct clc_log *log)
{
    return guarded_descriptor_aside(&log->writer->records) >= 0 && !clc_failed(flush(log, true)) &&
           !clc_failed(clc_log_close(log));
}
