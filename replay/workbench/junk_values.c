/* Chooses junk for memory that may turn out to be an input. It stays near the real values, so that
 * an index or a count seldom sends the kernel astray. */
#include "replay/workbench/junk.h"

#include <string.h>
#include <sys/param.h>

struct clc_member clc_junk_scalar(const struct clc_type *type, uint64_t at, uint64_t size)
{
    struct clc_member scalar = {.scalar = CLC_SCALAR_UINT, .size = sizeof(uint32_t)};
    uint64_t inside = at % type->size, end = size - at;
    for (uint32_t i = 0; clc_type_known(type) && i < type->member_count; i++) {
        const struct clc_member *member = &type->members[i];
        uint64_t edge = member->offset > inside ? member->offset : type->size;
        end = edge - inside < end ? edge - inside : end;
        if (member->offset > inside)
            break;
        scalar.scalar = member->scalar;
        scalar.size = member->size;
    }
    if (scalar.size > end)
        return (struct clc_member){.scalar = CLC_SCALAR_UCHAR, .size = 1};
    return scalar;
}

/* Floats are handled by their bits, which is many times quicker. All 0 for any other scalar. */
struct format {
    uint64_t sign, one, step; /* adding `step` doubles a normal number */
};

static struct format format_of(const struct clc_member *scalar)
{
    static const uint8_t fraction_bits[CLC_SCALAR_POINTER + 1] = {
        [CLC_SCALAR_HALF] = 10,    [CLC_SCALAR_FLOAT] = 23,      [CLC_SCALAR_DOUBLE] = 52,
        [CLC_SCALAR_BFLOAT16] = 7, [CLC_SCALAR_FLOAT8_E4M3] = 3, [CLC_SCALAR_FLOAT8_E5M2] = 2};
    if (!fraction_bits[scalar->scalar])
        return (struct format){0};
    uint64_t sign = (uint64_t)1 << (8 * scalar->size - 1);
    uint64_t step = (uint64_t)1 << fraction_bits[scalar->scalar];
    return (struct format){sign, sign / 2 - step, step};
}

static inline uint64_t load(const uint8_t *bytes, size_t size)
{
    uint32_t word = 0;
    uint64_t bits = 0;
    if (size == sizeof word)
        memcpy(&word, bytes, sizeof word);
    else
        for (size_t i = 0; i < size; i++)
            bits |= (uint64_t)bytes[i] << 8 * i;
    return bits | word;
}

static inline void store(uint8_t *bytes, size_t size, uint64_t bits)
{
    if (size == sizeof(uint32_t))
        memcpy(bytes, &(uint32_t){(uint32_t)bits}, sizeof(uint32_t));
    else
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)(bits >> 8 * i);
}

/* 0 for what cannot be doubled. */
static inline uint64_t magnitude(struct format format, uint64_t bits)
{
    bits &= format.sign - 1;
    return bits < format.sign - 3 * format.step ? bits : 0;
}

/* Twice the larger of the two, and at least 3. */
static inline uint64_t float_junk(struct format format, enum clc_junk_kind kind, uint64_t before,
                                  uint64_t after)
{
    uint64_t larger = MAX(magnitude(format, before), magnitude(format, after));
    uint64_t beyond = MAX(larger, format.one + format.step / 2) + format.step;
    return kind == CLC_JUNK_SECOND ? beyond | format.sign : beyond;
}

static inline uint64_t integer_junk(size_t size, enum clc_junk_kind kind, uint64_t before,
                                    uint64_t after)
{
    uint64_t all = UINT64_MAX >> (64 - 8 * size);
    uint64_t junk = kind == CLC_JUNK_SECOND ? (after + 1) & all : 1;
    while (junk == before || junk == after || junk == 0)
        junk = (junk + 1) & all;
    return junk;
}

/* Where the scalars that are like the one at `at` end. */
static size_t run_end(const struct clc_type *type, const struct clc_member *scalar, size_t at,
                      size_t size)
{
    return type->member_count > 1 ? at + scalar->size : size - (size - at) % scalar->size;
}

void clc_junk_fill(const struct clc_type *type, enum clc_junk_kind kind, const uint8_t *before,
                   const uint8_t *after, size_t size, uint8_t *junk)
{
    bool known = clc_type_known(type);
    if (kind == CLC_JUNK_ONES || kind == CLC_JUNK_ZERO) {
        memset(junk, kind == CLC_JUNK_ONES ? UINT8_MAX : 0, size);
        return;
    }
    for (size_t at = 0; at < size;) {
        const struct clc_member scalar = clc_junk_scalar(type, at, size);
        const struct format format = format_of(&scalar);
        const size_t width = scalar.size;
        for (size_t end = run_end(type, &scalar, at, size); at < end; at += width) {
            uint64_t old = load(before + at, width), new = load(after + at, width);
            bool stays = kind == CLC_JUNK_FLOATS && (known || old < CLC_LEAST_FLOAT_BITS);
            store(junk + at, width,
                  format.sign ? float_junk(format, kind, old, new)
                  : stays     ? old
                              : integer_junk(width, kind, old, new));
        }
    }
}

static inline uint64_t scramble(uint64_t number)
{
    number = (number + 1) * 0x9e3779b97f4a7c15U;
    number = (number ^ number >> 32) * 0x9e3779b97f4a7c15U;
    return number ^ number >> 32;
}

/* To between a half and all of what it was, and a zero to between 1/16 and 1/8. What is subnormal
 * or not finite stays: it may be an integer in disguise. */
static inline uint64_t perturb_float(struct format format, enum clc_perturbation how,
                                     uint64_t random, uint64_t bits)
{
    uint64_t size = magnitude(format, bits), less = 1 + (random & (format.step - 1));
    if (bits == 0 && how == CLC_PERTURB_GENTLY)
        return format.one - 3 * format.step - less;
    if (size < 2 * format.step)
        return bits;
    if (how != CLC_PERTURB_WILDLY)
        return bits - less;
    return (bits - less + (random >> 62) % 3 * format.step) ^ (random >> 61 & 1 ? format.sign : 0);
}

enum step {
    HALVE,
    SWAP,
    RAISE
};

static bool change_integers(const struct clc_type *type, enum step step, uint8_t *items,
                            size_t size)
{
    bool changed = false;
    size_t stride = step == SWAP ? 2 * (size_t)type->size : type->size;
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
        for (size_t item = 0; info->class == CLC_CLASS_INTEGER && item + stride <= size;
             item += stride) {
            for (uint32_t lane = 0; lane < member->count; lane++) {
                uint8_t *at = items + item + member->offset + (size_t)lane * member->size;
                uint64_t old = clc_member_bits(member, items + item, lane), new = old + 1;
                if (step == SWAP) {
                    new = clc_member_bits(member, items + item + type->size, lane);
                    store(at + type->size, member->size, old);
                } else if (step == HALVE) {
                    new = info->is_signed ? (uint64_t)((int64_t)old / 2) : old / 2;
                }
                store(at, member->size, new);
                changed |= new != old;
            }
        }
    }
    return changed;
}

bool clc_perturb(const struct clc_type *type, enum clc_perturbation how, uint64_t seed,
                 uint8_t *items, size_t size)
{
    if (how >= CLC_PERTURB_HALVING)
        return change_integers(type, how == CLC_PERTURB_HALVING ? HALVE : SWAP, items, size) ||
               change_integers(type, RAISE, items, size);
    bool changed = false;
    for (size_t at = 0; at < size;) {
        const struct clc_member scalar = clc_junk_scalar(type, at, size);
        const struct format format = format_of(&scalar);
        const size_t width = scalar.size, end = run_end(type, &scalar, at, size);
        /* A kernel sees these channels as floats, and any bits are a number from -1 to 1. */
        bool channel = scalar.scalar >= CLC_SCALAR_SNORM8 && scalar.scalar <= CLC_SCALAR_UNORM16;
        for (; (format.sign || channel) && at < end; at += width) {
            uint64_t old = load(items + at, width), random = scramble(seed + at);
            uint64_t new = channel ? old ^ (random & ((1U << (8 * width - 3)) - 1))
                                   : perturb_float(format, how, random, old);
            store(items + at, width, new);
            changed |= new != old;
        }
        at = end;
    }
    return changed;
}
