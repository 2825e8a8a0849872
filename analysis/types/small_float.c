/* Floats of 16 bits or fewer, for which C has no type. */
#include "analysis/types/element.h"

#include <math.h>

struct layout {
    int fraction_bits, exponent_bits;
    bool finite; /* it has no infinity, and only its last value is NaN */
};

static const struct layout layouts[] = {
    [CLC_SCALAR_HALF] = {10, 5, false},
    [CLC_SCALAR_BFLOAT16] = {7, 8, false},
    [CLC_SCALAR_FLOAT8_E4M3] = {3, 4, true},
    [CLC_SCALAR_FLOAT8_E5M2] = {2, 5, false},
};

static unsigned sign_of(const struct layout *layout)
{
    return 1u << (layout->fraction_bits + layout->exponent_bits);
}

/* The first stored value that is no number. */
static unsigned limit_of(const struct layout *layout)
{
    return sign_of(layout) - (layout->finite ? 1 : 1u << layout->fraction_bits);
}

/* That of the smallest normal value. */
static int least_exponent(const struct layout *layout)
{
    return 2 - (1 << (layout->exponent_bits - 1));
}

double clc_small_float_value(enum clc_scalar scalar, uint16_t bits)
{
    const struct layout *layout = &layouts[scalar];
    unsigned size = bits & (sign_of(layout) - 1), exponent = size >> layout->fraction_bits;
    unsigned above = exponent ? exponent - 1 : 0;
    union {
        uint64_t bits;
        double number;
    } step = {(uint64_t)(1023 + least_exponent(layout) - layout->fraction_bits + (int)above) << 52};
    double value = size < limit_of(layout) ? (size - (above << layout->fraction_bits)) * step.number
                   : size > limit_of(layout) || layout->finite ? NAN
                                                               : INFINITY;
    return bits & sign_of(layout) ? -value : value;
}

uint16_t clc_small_float_bits(enum clc_scalar scalar, double number)
{
    const struct layout *layout = &layouts[scalar];
    long bits = limit_of(layout);
    double size = fabs(number);
    if (isnan(size)) {
        bits |= 1 << (layout->fraction_bits - 1);
    } else if (isfinite(size)) {
        int least = least_exponent(layout), exponent = size < ldexp(1, least) ? least : ilogb(size);
        /* A fraction that rounds up to the next power of two carries into the exponent. */
        long rounded = ((long)(exponent - least) << layout->fraction_bits) +
                       lrint(ldexp(size, layout->fraction_bits - exponent));
        bits = rounded < bits ? rounded : bits;
    }
    return (uint16_t)((signbit(number) ? sign_of(layout) : 0) | (unsigned)bits);
}
