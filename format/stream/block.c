#include "format/stream/block.h"

#include "format/store/hash.h"
#include "format/stream/frame.h"

#include <lz4.h>

bool block_describe(struct clc_bytes records, struct block_head *head)
{
    struct frame_walk walk = {.rest = records};
    struct frame frame;
    head->raw_size = (uint32_t)records.size;
    head->kinds = head->first_ns = 0;
    while (frame_next(&walk, &frame)) {
        struct block_kind *of = &head->of[frame.kind];
        if (!head->kinds)
            head->first_ns = frame.time;
        if (!(head->kinds >> frame.kind & 1))
            *of = (struct block_kind){0, frame.id, frame.id};
        head->kinds |= (uint64_t)1 << frame.kind;
        of->count++;
        of->first_id = frame.id < of->first_id ? frame.id : of->first_id;
        of->last_id = frame.id > of->last_id ? frame.id : of->last_id;
    }
    head->last_ns = walk.time;
    return walk.rest.size == 0;
}

static void put_head(const struct block_head *head, struct clc_buffer *out)
{
    uint8_t fields[BLOCK_MAX_HEAD];
    const uint64_t numbers[] = {head->serial,   head->thread,   head->raw_size, head->stored_size,
                                head->checksum, head->first_ns, head->last_ns,  head->kinds};
    uint8_t *end = fields;
    for (size_t i = 0; i < CLC_COUNT(numbers); i++)
        end = wire_store_varint(end, numbers[i]);
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++) {
        if (!(head->kinds >> kind & 1))
            continue;
        end = wire_store_varint(end, head->of[kind].count);
        end = wire_store_varint(end, head->of[kind].first_id);
        end = wire_store_varint(end, head->of[kind].last_id);
    }
    size_t size = (size_t)(end - fields);
    clc_buffer_append(out, BLOCK_MAGIC, BLOCK_MAGIC_SIZE);
    wire_put_varint(out, size);
    clc_buffer_append(out, fields, size);
    wire_put64(out, hash_checksum(fields, size, 0));
}

clc_status block_pack(struct clc_bytes records, uint64_t serial, uint32_t thread,
                      struct clc_buffer *out, size_t *head_size)
{
    struct block_head head = {.serial = serial, .thread = thread};
    if (!block_describe(records, &head))
        return clc_fail(CLC_DAMAGED, "something wrote over the records of thread %u", thread);
    size_t bound = (size_t)LZ4_compressBound((int)records.size), start = out->size;
    uint8_t *room = clc_buffer_room(out, BLOCK_MAX_HEAD + bound);
    if (!room)
        return clc_no_memory();
    uint8_t *stored = room + BLOCK_MAX_HEAD;
    head.stored_size = (uint32_t)LZ4_compress_default((const char *)records.data, (char *)stored,
                                                      (int)records.size, (int)bound);
    head.checksum = hash_checksum(stored, head.stored_size, 0);
    put_head(&head, out);
    *head_size = out->size - start;
    memmove(out->data + out->size, stored, head.stored_size);
    out->size += head.stored_size;
    return clc_ok();
}

static bool take_fields(struct clc_bytes in, struct block_head *head)
{
    uint64_t thread, raw, stored;
    uint64_t *numbers[] = {&head->serial,   &thread,         &raw,           &stored,
                           &head->checksum, &head->first_ns, &head->last_ns, &head->kinds};
    for (size_t i = 0; i < CLC_COUNT(numbers); i++)
        if (!wire_take_varint(&in, numbers[i]))
            return false;
    if (!raw || raw > BLOCK_MAX_SIZE || stored > LZ4_COMPRESSBOUND(raw))
        return false;
    head->thread = (uint32_t)thread;
    head->raw_size = (uint32_t)raw;
    head->stored_size = (uint32_t)stored;
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++) {
        struct block_kind *of = &head->of[kind];
        if (head->kinds >> kind & 1 &&
            !(wire_take_varint(&in, &of->count) && wire_take_varint(&in, &of->first_id) &&
              wire_take_varint(&in, &of->last_id) && of->count <= raw &&
              of->first_id <= of->last_id && of->last_id < INT64_MAX))
            return false;
    }
    return true;
}

bool block_take_head(struct clc_bytes *in, struct block_head *head)
{
    struct clc_bytes rest = *in, magic, fields;
    uint64_t checksum;
    if (!wire_take_bytes(&rest, BLOCK_MAGIC_SIZE, &magic) ||
        memcmp(magic.data, BLOCK_MAGIC, BLOCK_MAGIC_SIZE) != 0 ||
        !wire_take_sized(&rest, &fields) || !wire_take64(&rest, &checksum) ||
        in->size - rest.size > BLOCK_MAX_HEAD ||
        checksum != hash_checksum(fields.data, fields.size, 0) || !take_fields(fields, head))
        return false;
    head->head_size = (uint32_t)(in->size - rest.size);
    *in = rest;
    return true;
}

bool block_unpack(struct clc_bytes stored, uint64_t checksum, uint8_t *records, size_t raw_size)
{
    return hash_checksum(stored.data, stored.size, 0) == checksum &&
           LZ4_decompress_safe((const char *)stored.data, (char *)records, (int)stored.size,
                               (int)raw_size) == (int)raw_size;
}
