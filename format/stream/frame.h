/* The frame around each record in a block: kind, time since the last record, length, body. */
#ifndef CLC_FORMAT_STREAM_FRAME_H
#define CLC_FORMAT_STREAM_FRAME_H

#include "base/wire.h"
#include "format/record/schema.h"

struct frame {
    unsigned kind;
    uint64_t time;
    bool keyed;
    uint64_t id;
    struct clc_bytes body; /* of an entry or a return: what follows the call's id */
};

/* Times and call ids are differences, which start from 0 in every block. */
struct frame_walk {
    struct clc_bytes rest;
    uint64_t time, last_call;
};

/* False at the end, or at a malformed frame, which stays in `rest`. */
static inline bool frame_next(struct frame_walk *walk, struct frame *frame)
{
    struct clc_bytes rest = walk->rest;
    uint64_t kind, elapsed;
    if (!wire_take_varint(&rest, &kind) || !wire_take_varint(&rest, &elapsed) ||
        !wire_take_sized(&rest, &frame->body))
        return false;
    frame->kind = kind < CLC_KIND_LIMIT ? (unsigned)kind : 0;
    frame->time = walk->time + elapsed;
    frame->id = 0;
    if (kind == CLC_RECORD_ENTRY || kind == CLC_RECORD_RETURN) {
        if (!wire_take_varint(&frame->body, &frame->id))
            return false;
        frame->keyed = true;
        frame->id = walk->last_call + (uint64_t)wire_unzigzag(frame->id);
        walk->last_call = frame->id;
    } else {
        const struct clc_schema *schema = clc_schema_of(frame->kind);
        struct clc_bytes body = frame->body;
        frame->keyed = schema && schema->keyed;
        if (frame->keyed && !wire_take_varint(&body, &frame->id))
            return false;
    }
    walk->time = frame->time;
    walk->rest = rest;
    return true;
}

/* Appends a frame that a walk gave. `end` has the time and the call that `out` ends with. */
void frame_put(struct clc_buffer *out, struct frame_walk *end, const struct frame *frame);
/* Makes a record the only frame of an empty buffer. */
void frame_put_record(struct clc_buffer *out, enum clc_kind kind, uint64_t time,
                      const void *record);

#endif
