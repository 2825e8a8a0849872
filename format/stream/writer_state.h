/* What a writer and its logs share. */
#ifndef CLC_FORMAT_STREAM_WRITER_STATE_H
#define CLC_FORMAT_STREAM_WRITER_STATE_H

#include "base/dictionary.h"
#include "format/store/pack.h"
#include "format/stream/writer.h"

struct clc_writer {
    struct clc_arena names;
    const char *capture;
    unsigned number;
    struct guarded_file records, live, texts;
    struct pack_writer pack;
    uint8_t *live_head;
    _Atomic uint64_t serials, records_size;
    atomic_uint version; /* that the stream has said it needs */
    atomic_flag marked;
    pthread_mutex_t lock; /* for appending a block, and for the slots */
    uint64_t slot_count;
    struct clc_log *spare_logs;      /* closed, with their slots still mapped */
    _Atomic uint64_t drop_at;        /* with a window: the weight at which it is next moved up */
    struct clc_dictionary text_uses; /* with a window, by text; under the pack's lock */
};

struct clc_log {
    struct clc_writer *writer;
    struct clc_log *next_spare;
    struct slot {
        uint8_t *memory;
        uint64_t serial;
        uint32_t used, checksum;
        uint64_t call; /* that its next record is relative to */
    } slot;
    uint32_t thread;
    uint64_t last_ns;
    struct clc_buffer body, block;
    bool (*take)(struct clc_log *full);
};

/* Maps part of the live log, after reserving its disk space: a full disk is then an error here,
 * and not a SIGBUS later. */
CLC_CHECKED clc_status writer_map_live(struct clc_writer *writer, uint64_t offset, size_t size,
                                       uint8_t **memory);

/* Writing a file is a cancellation point, and a thread that ended there would keep the lock. */
int lock_writer(struct clc_writer *writer);
void unlock_writer(struct clc_writer *writer, int cancel_state);
/* With a window: keeps a text's file, which need not exist yet, until clc_writer_let_go(). */
CLC_CHECKED clc_status writer_hold_text(struct clc_writer *writer, const struct clc_text *text);
/* Drops what has left the stream's window, if it has one and enough has been written since.
 * The caller has the lock, so that slots only grow. */
CLC_CHECKED clc_status writer_drop_if_due(struct clc_writer *writer);

#endif
