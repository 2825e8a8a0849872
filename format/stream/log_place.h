/* The quick way to append a call's entry or return: its values are stored in the slot itself,
 * behind a frame that always has the same size because its varints are padded. It is inline, since
 * it is most of the cost of a cheap call. As ever, a log belongs to one thread at a time. */
#ifndef CLC_FORMAT_STREAM_LOG_PLACE_H
#define CLC_FORMAT_STREAM_LOG_PLACE_H

#include "base/hints.h"
#include "format/stream/live.h"
#include "format/stream/writer_state.h"

enum {
    CLC_LOG_PLACE_SIZE = 2048,
    /* Kind, two bytes of time, length and call; then three of function, or one of status. */
    PLACE_ENTRY_FRAME = 8,
    PLACE_RETURN_FRAME = 6,
    PLACE_BEFORE_BODY = 4,
    PLACE_ROOM = PLACE_ENTRY_FRAME + CLC_LOG_PLACE_SIZE
};

static inline size_t place_frame_size(enum clc_kind kind)
{
    return kind == CLC_RECORD_ENTRY ? PLACE_ENTRY_FRAME : PLACE_RETURN_FRAME;
}

/* For the record that follows those in use. From now on it survives a kill. */
static inline void slot_commit(struct slot *slot, const uint8_t *record, size_t size)
{
    slot->checksum = live_next_checksum(slot->checksum, record, size);
    slot->used += (uint32_t)size;
    live_publish(slot->memory + SLOT_STATE, (uint64_t)slot->checksum << 32 | slot->used);
}

/* Room for CLC_LOG_PLACE_SIZE bytes of the next record's values, until the log is next used. NULL:
 * that record must come through clc_log_entry() or clc_log_return(). */
static inline uint8_t *clc_log_place(const struct clc_log *log, enum clc_kind kind)
{
    uint32_t used = log->slot.used;
    bool fits = used && used <= SLOT_CAPACITY - PLACE_ROOM;
    return USUALLY(fits) ? log->slot.memory + SLOT_RECORDS + used + place_frame_size(kind) : NULL;
}

CLC_CHECKED clc_status log_append_moved(struct clc_log *log, enum clc_kind kind, uint64_t time,
                                        uint64_t call, uint64_t detail, size_t size);

/* Appends the record whose values are the first `size` bytes of that place. `detail` is an entry's
 * function or a return's status. */
CLC_CHECKED static inline clc_status clc_log_placed(struct clc_log *log, enum clc_kind kind,
                                                    uint64_t time, uint64_t call, int64_t detail,
                                                    size_t size)
{
    bool is_entry = kind == CLC_RECORD_ENTRY;
    uint64_t last = is_entry ? (uint64_t)detail : wire_zigzag(detail);
    uint64_t elapsed = time - log->last_ns, distance = 2 * (call - log->slot.call);
    size_t length = place_frame_size(kind) - PLACE_BEFORE_BODY + size;
    if (RARELY(elapsed >= 1 << 14 || (distance | length) >= 1 << 7 ||
               last >= (is_entry ? 1 << 21 : 1 << 7)))
        return log_append_moved(log, kind, time, call, last, size);
    log->last_ns = time;
    log->slot.call = call;
    uint8_t *start = log->slot.memory + SLOT_RECORDS + log->slot.used;
    uint64_t frame = kind | wire_padded_varint(elapsed, 2) << 8 | length << 24 | distance << 32 |
                     wire_padded_varint(last, is_entry ? 3 : 1) << 40;
    /* In one store where it can be, since the checksum reads it at once. A size that is known here
     * even keeps it in a register. */
    if (is_entry) {
        wire_store64(start, frame);
    } else if (!size) {
        wire_store64(start, frame);
        slot_commit(&log->slot, start, PLACE_RETURN_FRAME);
        return clc_ok();
    } else {
        wire_store32(start, (uint32_t)frame);
        wire_store32(start + 2, (uint32_t)(frame >> 16));
    }
    slot_commit(&log->slot, start, PLACE_BEFORE_BODY + length);
    return clc_ok();
}

#endif
