/* One loop serves every type. It is inlined for each, so its switches cost nothing, and it uses the
 * compiler's vector types, so its speed does not depend on an optimiser's mood. A comparison of
 * vectors gives -1 in the lanes where it holds. */
#include "analysis/compare/measure.h"

#include <math.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define VECTOR(type) __attribute__((vector_size(CLC_MEASURE_LANES * sizeof(type)))) type
#define CONVERT __builtin_convertvector
#define MAGNITUDE(x) ((reals)((masks)(x)&INT64_MAX))
#define CHOOSE(mask, a, b) (((a) & (mask)) | ((b) & ~(mask)))

typedef VECTOR(double) reals;
typedef VECTOR(int64_t) masks;
typedef VECTOR(uint64_t) words;
typedef VECTOR(int32_t) ints;
typedef VECTOR(float) floats;

struct lanes {
    masks bits;
    masks rank; /* neighbouring values are 1 apart, and both zeros have rank 0 */
    reals number;
};

struct sums {
    masks count, not_finite, tolerated;
    reals absolute, relative;
    words steps;
};

#define LOAD(type, data, into)                                                                     \
    do {                                                                                           \
        const type *at_ = (const type *)(const void *)(data);                                      \
        (into) = (ints){at_[0], at_[1], at_[2], at_[3]};                                           \
    } while (0)

INLINE size_t width(enum clc_scalar scalar)
{
    switch (scalar) {
    case CLC_SCALAR_CHAR:
    case CLC_SCALAR_UCHAR:
    case CLC_SCALAR_FLOAT8_E4M3:
    case CLC_SCALAR_FLOAT8_E5M2:
        return 1;
    case CLC_SCALAR_SHORT:
    case CLC_SCALAR_USHORT:
    case CLC_SCALAR_HALF:
    case CLC_SCALAR_BFLOAT16:
        return 2;
    case CLC_SCALAR_INT:
    case CLC_SCALAR_UINT:
    case CLC_SCALAR_FLOAT:
        return 4;
    default:
        return 8;
    }
}

INLINE bool is_real(enum clc_scalar scalar)
{
    return scalar >= CLC_SCALAR_HALF && scalar <= CLC_SCALAR_FLOAT8_E5M2;
}

/* As a float with the same fields, one with a shorter exponent is `scale` times too small. From
 * `limit` on it is no number. */
INLINE void widen(const ints *bits, const ints *size, int shift, int limit, double scale,
                  struct lanes *out)
{
    ints wide = *size << shift | (*bits & INT32_MIN) | ((*size >= limit) & 0x7f800000);
    out->number = CONVERT((floats)wide, reals) * scale;
}

INLINE void load_narrow(enum clc_scalar scalar, const uint8_t *data, struct lanes *out)
{
    ints bits;
    if (scalar == CLC_SCALAR_UCHAR)
        LOAD(uint8_t, data, bits);
    else if (scalar == CLC_SCALAR_USHORT)
        LOAD(uint16_t, data, bits);
    else if (width(scalar) == 1)
        LOAD(int8_t, data, bits);
    else if (width(scalar) == 2)
        LOAD(int16_t, data, bits);
    else
        memcpy(&bits, data, sizeof bits);

    ints sign = bits >> 31, size = bits & (INT32_MAX >> 8 * (4 - width(scalar)));
    out->bits = out->rank = CONVERT(bits, masks);
    out->number = CONVERT(bits, reals);
    if (is_real(scalar))
        out->rank = CONVERT((size ^ sign) - sign, masks);
    if (scalar == CLC_SCALAR_UINT) {
        out->rank &= UINT32_MAX;
        out->number = CONVERT(bits ^ INT32_MIN, reals) + 0x1p31;
    } else if (scalar == CLC_SCALAR_FLOAT) {
        out->number = CONVERT((floats)bits, reals);
    } else if (scalar == CLC_SCALAR_HALF) {
        widen(&bits, &size, 13, 0x7c00, 0x1p112, out);
    } else if (scalar == CLC_SCALAR_BFLOAT16) {
        widen(&bits, &size, 16, 0x7f80, 1, out);
    } else if (scalar == CLC_SCALAR_FLOAT8_E4M3) {
        widen(&bits, &size, 20, 0x7f, 0x1p120, out);
    } else if (scalar == CLC_SCALAR_FLOAT8_E5M2) {
        widen(&bits, &size, 21, 0x7c, 0x1p112, out);
    }
}

INLINE void load(enum clc_scalar scalar, const uint8_t *array, size_t index, struct lanes *out)
{
    if (width(scalar) < 8) {
        load_narrow(scalar, array + index * width(scalar), out);
        return;
    }
    memcpy(&out->bits, array + index * 8, sizeof out->bits);
    masks sign = out->bits < 0;
    if (scalar == CLC_SCALAR_DOUBLE) {
        out->rank = ((out->bits & INT64_MAX) ^ sign) - sign;
        out->number = (reals)out->bits;
    } else if (scalar == CLC_SCALAR_LONG) {
        out->rank = out->bits;
        out->number = CONVERT(out->bits, reals);
    } else {
        out->rank = out->bits ^ INT64_MIN;
        out->number = CONVERT((words)out->bits, reals);
    }
}

/* The lowest stored value of a signed channel stands for -1, as the next one does. */
INLINE void clamp(double one, struct lanes *lanes)
{
    reals least = {-one, -one, -one, -one};
    lanes->number = (reals)CHOOSE(lanes->number < least, (masks)least, (masks)lanes->number);
}

INLINE void add_errors(struct sums *sums, const masks *counted, const reals *absolute,
                       const reals *expected, const words *steps)
{
    reals error = (reals)((masks)*absolute & *counted);
    /* Where there is no error this is 0 or NaN, and neither is larger than anything. */
    reals relative = error / MAGNITUDE(*expected);
    words distance = *steps & (words)*counted;
    sums->absolute = (reals)CHOOSE(error > sums->absolute, (masks)error, (masks)sums->absolute);
    sums->relative =
        (reals)CHOOSE(relative > sums->relative, (masks)relative, (masks)sums->relative);
    sums->steps = CHOOSE((words)(distance > sums->steps), distance, sums->steps);
}

/* `one` is the stored value of 1 in a normalized channel, and otherwise 0. */
INLINE void measure_as(enum clc_scalar scalar, double one, const struct clc_block *given,
                       const struct clc_tolerance *allowed, struct sums *out, double *errors)
{
    static const reals agrees = {CLC_AGREES, CLC_AGREES, CLC_AGREES, CLC_AGREES};
    const struct clc_block block = *given;
    const struct clc_tolerance tolerance = *allowed;
    struct sums sums = {0};
    for (size_t i = 0; i < block.count; i += CLC_MEASURE_LANES) {
        struct lanes e, a, e_first, a_first;
        load(scalar, block.arrays[CLC_EXPECTED], i, &e);
        load(scalar, block.arrays[CLC_ACTUAL], i, &a);
        masks differs = e.bits != a.bits;
        if (block.arrays[CLC_EXPECTED_FIRST]) {
            load(scalar, block.arrays[CLC_EXPECTED_FIRST], i, &e_first);
            load(scalar, block.arrays[CLC_ACTUAL_FIRST], i, &a_first);
            differs &= (e.bits != e_first.bits) | (a.bits != a_first.bits);
        }

        words below = (words)(a.rank < e.rank);
        words steps = (((words)a.rank - (words)e.rank) ^ below) - below;
        bool too_wide = scalar == CLC_SCALAR_LONG || scalar == CLC_SCALAR_ULONG;
        reals absolute = too_wide ? CONVERT(steps, reals) : MAGNITUDE(a.number - e.number);
        if (scalar < CLC_SCALAR_INT && one != 0) {
            clamp(one, &e);
            clamp(one, &a);
            absolute = MAGNITUDE(a.number - e.number) / one;
            e.number /= one;
        }
        reals e_size = MAGNITUDE(e.number), a_size = MAGNITUDE(a.number);
        masks finite = is_real(scalar) ? (e_size < INFINITY) & (a_size < INFINITY) : ~(masks){0};
        if (tolerance.numeric) {
            masks close =
                (absolute <= tolerance.atol + tolerance.rtol * e_size) | (steps <= tolerance.ulp);
            masks fine = (close & finite) | ~((e_size <= INFINITY) | (a_size <= INFINITY));
            sums.tolerated |= differs & fine;
            differs &= ~fine;
        }
        if (errors) {
            masks shown = CHOOSE(differs, (masks)absolute, (masks)agrees);
            memcpy(errors + i, &shown, sizeof shown);
        }
        masks counted = differs & finite;
        sums.count -= differs;
        sums.not_finite -= differs & ~finite;
        add_errors(&sums, &counted, &absolute, &e.number, &steps);
    }
    *out = sums;
}

#define MEASURE_AS(scalar)                                                                         \
    case scalar:                                                                                   \
        measure_as(scalar, one, block, tolerance, sums, errors);                                   \
        break

INLINE void measure_any(enum clc_scalar scalar, double one, const struct clc_block *block,
                        const struct clc_tolerance *tolerance, struct sums *sums, double *errors)
{
    switch (scalar) {
        MEASURE_AS(CLC_SCALAR_CHAR);
        MEASURE_AS(CLC_SCALAR_UCHAR);
        MEASURE_AS(CLC_SCALAR_SHORT);
        MEASURE_AS(CLC_SCALAR_USHORT);
        MEASURE_AS(CLC_SCALAR_INT);
        MEASURE_AS(CLC_SCALAR_UINT);
        MEASURE_AS(CLC_SCALAR_LONG);
        MEASURE_AS(CLC_SCALAR_HALF);
        MEASURE_AS(CLC_SCALAR_FLOAT);
        MEASURE_AS(CLC_SCALAR_DOUBLE);
        MEASURE_AS(CLC_SCALAR_BFLOAT16);
        MEASURE_AS(CLC_SCALAR_FLOAT8_E4M3);
        MEASURE_AS(CLC_SCALAR_FLOAT8_E5M2);
    default:
        measure_as(CLC_SCALAR_ULONG, one, block, tolerance, sums, errors);
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void measure_avx2(enum clc_scalar scalar, double one,
                                                         const struct clc_block *block,
                                                         const struct clc_tolerance *tolerance,
                                                         struct sums *sums, double *errors)
{
    measure_any(scalar, one, block, tolerance, sums, errors);
}
#endif

static void measure(enum clc_scalar scalar, double one, const struct clc_block *block,
                    const struct clc_tolerance *tolerance, struct sums *sums, double *errors)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        measure_avx2(scalar, one, block, tolerance, sums, errors);
        return;
    }
#endif
    measure_any(scalar, one, block, tolerance, sums, errors);
}

static const enum clc_scalar stored_as[CLC_SCALAR_POINTER + 1] = {
    [CLC_SCALAR_BYTE] = CLC_SCALAR_UCHAR,     [CLC_SCALAR_UNORM8] = CLC_SCALAR_UCHAR,
    [CLC_SCALAR_SNORM8] = CLC_SCALAR_CHAR,    [CLC_SCALAR_SNORM16] = CLC_SCALAR_SHORT,
    [CLC_SCALAR_UNORM16] = CLC_SCALAR_USHORT, [CLC_SCALAR_UNORM_BITS] = CLC_SCALAR_USHORT};

bool clc_measure_block(const struct clc_block *block, const struct clc_tolerance *tolerance,
                       struct clc_difference *difference, double *errors)
{
    enum clc_scalar_class class = clc_scalar_info(block->member->scalar)->class;
    struct clc_tolerance allowed = *tolerance;
    if (class == CLC_CLASS_OPAQUE || (class == CLC_CLASS_INTEGER && !tolerance->integers))
        allowed.numeric = false;
    if (allowed.numeric && clc_all_close(block, &allowed))
        return memcmp(block->arrays[CLC_EXPECTED], block->arrays[CLC_ACTUAL],
                      block->count * sizeof(float)) != 0;
    if (!errors && !allowed.numeric && clc_count_only(block, difference))
        return false;
    double one = class == CLC_CLASS_NORMALIZED ? round(1 / clc_member_number(block->member, 1)) : 0;

    struct sums sums;
    enum clc_scalar scalar = block->member->scalar;
    measure(stored_as[scalar] ? stored_as[scalar] : scalar, one, block, &allowed, &sums, errors);
    bool tolerated = false;
    for (size_t lane = 0; lane < CLC_MEASURE_LANES; lane++) {
        uint64_t count = (uint64_t)sums.count[lane];
        tolerated |= sums.tolerated[lane] != 0;
        difference->count += count;
        difference->not_finite += (uint64_t)sums.not_finite[lane];
        difference->integers += class == CLC_CLASS_INTEGER ? count : 0;
        difference->opaque += class == CLC_CLASS_OPAQUE ? count : 0;
        if (class == CLC_CLASS_OPAQUE)
            continue;
        difference->max_absolute = fmax(difference->max_absolute, sums.absolute[lane]);
        difference->max_relative = fmax(difference->max_relative, sums.relative[lane]);
        if (sums.steps[lane] > difference->max_ulp)
            difference->max_ulp = sums.steps[lane];
    }
    return tolerated;
}
