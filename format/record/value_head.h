/* A value opens with one byte: its kind in the low half and a number in the high half. The number
 * is the value itself, a length or a count. From VALUE_SMALL_LIMIT up, it follows as a varint. */
#ifndef CLC_FORMAT_RECORD_VALUE_HEAD_H
#define CLC_FORMAT_RECORD_VALUE_HEAD_H

#include "base/hints.h"
#include "base/wire.h"
#include "format/record/call.h"

enum {
    VALUE_SMALL_LIMIT = 15,
    VALUE_MAX_HEAD = 1 + WIRE_MAX_VARINT
};

/* Returns the end of what it stored. */
static inline uint8_t *value_store_head(uint8_t *at, enum clc_value_kind kind, uint64_t number)
{
    if (USUALLY(number < VALUE_SMALL_LIMIT)) {
        *at = (uint8_t)(kind + (number << 4));
        return at + 1;
    }
    *at = (uint8_t)(kind | VALUE_SMALL_LIMIT << 4);
    return wire_store_varint(at + 1, number);
}

#endif
