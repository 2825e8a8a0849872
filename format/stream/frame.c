#include "format/stream/frame.h"

void frame_put(struct clc_buffer *out, struct frame_walk *end, const struct frame *frame)
{
    uint8_t call[WIRE_MAX_VARINT];
    size_t call_size = 0;
    if (frame->kind == CLC_RECORD_ENTRY || frame->kind == CLC_RECORD_RETURN) {
        uint64_t distance = wire_zigzag((int64_t)(frame->id - end->last_call));
        call_size = (size_t)(wire_store_varint(call, distance) - call);
        end->last_call = frame->id;
    }
    wire_put_varint(out, frame->kind);
    wire_put_varint(out, frame->time - end->time);
    wire_put_varint(out, call_size + frame->body.size);
    clc_buffer_append(out, call, call_size);
    clc_buffer_append(out, frame->body.data, frame->body.size);
    end->time = frame->time;
}

void frame_put_record(struct clc_buffer *out, enum clc_kind kind, uint64_t time, const void *record)
{
    struct clc_buffer body = {0};
    clc_record_encode(clc_schema_of(kind), record, &body);
    frame_put(out, &(struct frame_walk){0},
              &(struct frame){.kind = kind, .time = time, .body = clc_buffer_bytes(&body)});
    out->failed |= body.failed;
    clc_buffer_free(&body);
}
