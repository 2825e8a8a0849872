/* Chooses junk for memory that may turn out to be an input. It stays near the real values, so that
 * an index or a count seldom sends the kernel astray. */
#include "replay/workbench/junk.h"

#include <math.h>
#include <string.h>

/* A word of no known type that is below this would be a subnormal float, so it is an integer. */
#define LEAST_FLOAT_BITS 0x800000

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

static double magnitude(const struct clc_member *scalar, uint64_t bits)
{
    double number = fabs(clc_member_number(scalar, bits));
    double largest = scalar->scalar == CLC_SCALAR_FLOAT8_E4M3 ? 200
                     : scalar->size == 1                      ? 2e4
                     : scalar->scalar == CLC_SCALAR_HALF      ? 3e4
                                                              : 1e37;
    return number < largest ? number : 0;
}

static uint64_t float_junk(const struct clc_member *scalar, enum clc_junk_kind kind,
                           uint64_t before, uint64_t after)
{
    double beyond = 2 * fmax(magnitude(scalar, before), magnitude(scalar, after)) + 1;
    double number = kind == CLC_JUNK_SECOND ? -beyond : beyond;
    float narrow = (float)number;
    if (clc_scalar_is_small_float(scalar->scalar))
        return clc_small_float_bits(scalar->scalar, number);
    uint64_t bits = 0;
    memcpy(&bits, scalar->size == sizeof narrow ? (void *)&narrow : (void *)&number, scalar->size);
    return bits;
}

static uint64_t integer_junk(enum clc_junk_kind kind, uint64_t before, uint64_t after)
{
    uint64_t junk = kind == CLC_JUNK_SECOND ? after + 1 : 1;
    while (junk == before || junk == after || junk == 0)
        junk++;
    return junk;
}

void clc_junk_fill(const struct clc_type *type, enum clc_junk_kind kind, const uint8_t *before,
                   const uint8_t *after, size_t size, uint8_t *junk)
{
    struct clc_member scalar = {0};
    bool floating = false;
    memset(junk, kind == CLC_JUNK_ONES ? UINT8_MAX : 0, size);
    for (size_t at = 0; kind != CLC_JUNK_ONES && kind != CLC_JUNK_ZERO && at < size;
         at += scalar.size) {
        if (at == 0 || type->member_count > 1 || size - at < scalar.size) {
            scalar = clc_junk_scalar(type, at, size);
            floating = clc_scalar_info(scalar.scalar)->class == CLC_CLASS_FLOAT;
        }
        uint64_t old = clc_member_bits(&scalar, before + at, 0);
        uint64_t new = clc_member_bits(&scalar, after + at, 0);
        uint64_t bits =
            floating ? float_junk(&scalar, kind, old, new) : integer_junk(kind, old, new);
        if (kind == CLC_JUNK_FLOATS && !floating &&
            (clc_type_known(type) || old < LEAST_FLOAT_BITS))
            bits = old;
        memcpy(junk + at, &bits, scalar.size);
    }
}
