/* The integers of the file format: LEB128 varints, zigzag for signs, little-endian words.
 * A `take` moves its input past what it read, and returns false where the input ends early. */
#ifndef CLC_BASE_WIRE_H
#define CLC_BASE_WIRE_H

#include "base/buffer.h"
#include "base/hints.h"

#include <endian.h>
#include <string.h>

#define WIRE_MAX_VARINT ((size_t)10)

static inline uint64_t wire_zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
}

static inline int64_t wire_unzigzag(uint64_t value)
{
    return (int64_t)(value >> 1 ^ (0 - (value & 1)));
}

/* Returns the end of what it stored. */
static inline uint8_t *wire_store_varint(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

/* The varint of a value that fits in `size` bytes, drawn out to that many, as a little-endian word.
 */
static inline uint64_t wire_padded_varint(uint64_t value, unsigned size)
{
    uint64_t marks = 0;
    for (unsigned i = 1; i < size; i++) {
        value += value & UINT64_MAX << (8 * i - 1);
        marks = marks << 8 | 0x80;
    }
    return value | marks;
}

/* Most values and records are a few bytes, which two moves copy sooner than a call would. */
static inline uint8_t *wire_store_bytes(uint8_t *at, const uint8_t *data, size_t size)
{
    if (USUALLY(size - 4 <= 4)) {
        memcpy(at, data, 4);
        memcpy(at + size - 4, data + size - 4, 4);
    } else if (size) {
        memcpy(at, data, size);
    }
    return at + size;
}

static inline void wire_store32(uint8_t *at, uint32_t value)
{
    value = htole32(value);
    memcpy(at, &value, sizeof value);
}

static inline void wire_store64(uint8_t *at, uint64_t value)
{
    value = htole64(value);
    memcpy(at, &value, sizeof value);
}

static inline uint32_t wire_load32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return le32toh(value);
}

static inline uint64_t wire_load64(const uint8_t *at)
{
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return le64toh(value);
}

static inline void wire_put_varint(struct clc_buffer *out, uint64_t value)
{
    uint8_t *at = clc_buffer_room(out, WIRE_MAX_VARINT);
    if (at)
        out->size += (size_t)(wire_store_varint(at, value) - at);
}

static inline void wire_put64(struct clc_buffer *out, uint64_t value)
{
    value = htole64(value);
    clc_buffer_append(out, &value, sizeof value);
}

static inline bool wire_take_varint(struct clc_bytes *in, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; in->data && i < in->size && i < WIRE_MAX_VARINT; i++) {
        *value |= (uint64_t)(in->data[i] & 0x7f) << (7 * i);
        if (in->data[i] < 0x80) {
            in->data += i + 1;
            in->size -= i + 1;
            return true;
        }
    }
    return false;
}

static inline bool wire_take_bytes(struct clc_bytes *in, uint64_t size, struct clc_bytes *bytes)
{
    if (size > in->size)
        return false;
    *bytes = (struct clc_bytes){in->data, (size_t)size};
    in->data += size;
    in->size -= size;
    return true;
}

/* A varint length, then that many bytes. */
static inline bool wire_take_sized(struct clc_bytes *in, struct clc_bytes *bytes)
{
    uint64_t size;
    return wire_take_varint(in, &size) && wire_take_bytes(in, size, bytes);
}

static inline bool wire_take64(struct clc_bytes *in, uint64_t *value)
{
    struct clc_bytes word;
    if (!wire_take_bytes(in, sizeof *value, &word))
        return false;
    *value = wire_load64(word.data);
    return true;
}

#endif
