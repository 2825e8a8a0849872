/* Cheap bounds, which spare most blocks the full arithmetic. */
#include "analysis/compare/measure.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define WIDTH 16
#define VECTOR(type) __attribute__((vector_size(WIDTH))) type
#define CHOOSE(mask, a, b) (((a) & (mask)) | ((b) & ~(mask)))

typedef VECTOR(uint8_t) bytes;
typedef VECTOR(int16_t) shorts;
typedef VECTOR(int32_t) ints;
typedef VECTOR(float) floats;

_Static_assert(CLC_MEASURE_BLOCK / WIDTH <= UINT8_MAX, "a lane's count must fit in a byte");

/* Over the scalars that differ, in stored units. */
struct bounds {
    uint64_t count;
    int most_steps, least_expected, most_value;
};

static void widen(struct bounds *bounds, int count, int steps, int expected, int value)
{
    bounds->count += (uint64_t)count;
    bounds->most_steps = steps > bounds->most_steps ? steps : bounds->most_steps;
    bounds->least_expected = expected < bounds->least_expected ? expected : bounds->least_expected;
    bounds->most_value = value > bounds->most_value ? value : bounds->most_value;
}

static bool bound_bytes(const struct clc_block *block, struct bounds *bounds)
{
    bytes count = {0}, steps = {0}, least = ~count, e, a;
    for (size_t at = 0; at < block->count; at += WIDTH) {
        memcpy(&e, block->arrays[CLC_EXPECTED] + at, WIDTH);
        memcpy(&a, block->arrays[CLC_ACTUAL] + at, WIDTH);
        bytes differs = (bytes)(e != a), below = (bytes)(a < e);
        bytes step = ((a - e) ^ below) - below, expected = e | ~differs;
        count -= differs;
        steps = CHOOSE((bytes)(step > steps), step, steps);
        least = CHOOSE((bytes)(expected < least), expected, least);
    }
    for (size_t i = 0; i < WIDTH; i++)
        widen(bounds, count[i], steps[i], least[i], 0);
    return true;
}

/* Works on magnitudes, so it gives up where a sign changes. */
static bool bound_halves(const struct clc_block *block, struct bounds *bounds)
{
    shorts count = {0}, steps = {0}, most = {0}, signs = {0}, least = count + INT16_MAX, e, a;
    for (size_t at = 0; at < 2 * block->count; at += WIDTH) {
        memcpy(&e, block->arrays[CLC_EXPECTED] + at, WIDTH);
        memcpy(&a, block->arrays[CLC_ACTUAL] + at, WIDTH);
        shorts differs = e != a;
        signs |= e ^ a;
        e &= differs & INT16_MAX;
        a &= differs & INT16_MAX;
        shorts below = a < e, step = ((a - e) ^ below) - below, larger = CHOOSE(below, e, a);
        shorts expected = e | (~differs & INT16_MAX);
        count -= differs;
        steps = CHOOSE(step > steps, step, steps);
        least = CHOOSE(expected < least, expected, least);
        most = CHOOSE(larger > most, larger, most);
    }
    bool same_signs = true;
    for (size_t i = 0; i < WIDTH / 2; i++) {
        widen(bounds, count[i], steps[i], least[i], most[i]);
        same_signs &= signs[i] >= 0;
    }
    return same_signs && bounds->most_value < 0x7c00;
}

static bool could_be_larger(const struct clc_member *member, const struct bounds *bounds,
                            const struct clc_difference *difference)
{
    /* Steps are widest at the top of the range. */
    int top = bounds->most_value > bounds->most_steps ? bounds->most_value : bounds->most_steps;
    double absolute = clc_member_number(member, (uint64_t)top) -
                      clc_member_number(member, (uint64_t)(top - bounds->most_steps));
    return (uint64_t)bounds->most_steps > difference->max_ulp ||
           absolute > difference->max_absolute ||
           absolute / clc_member_number(member, (uint64_t)bounds->least_expected) >
               difference->max_relative;
}

/* Floats of one sign that are under 2^23 steps apart have an exact difference. */
static bool count_floats(const struct clc_block *block, struct clc_difference *difference)
{
    int32_t ulp = difference->max_ulp < 1 << 23 ? (int32_t)difference->max_ulp : (1 << 23) - 1;
    float absolute = (float)fmin(difference->max_absolute, 1e30);
    if (absolute > difference->max_absolute)
        absolute = nextafterf(absolute, 0);
    float relative = (float)(fmin(difference->max_relative, 1) * 0.999999);
    ints count = {0}, unusual = {0}, e, a;
    for (size_t at = 0; at < 4 * block->count; at += WIDTH) {
        memcpy(&e, block->arrays[CLC_EXPECTED] + at, WIDTH);
        memcpy(&a, block->arrays[CLC_ACTUAL] + at, WIDTH);
        ints differs = e != a, e_size = e & INT32_MAX, steps = (a & INT32_MAX) - e_size;
        floats error = (floats)((ints)((floats)a - (floats)e) & INT32_MAX);
        count -= differs;
        unusual |= differs & ((e ^ a) | (steps > ulp) | (steps < -ulp) | ~(error <= absolute) |
                              (error > relative * (floats)e_size - FLT_MIN));
    }
    if ((unusual[0] | unusual[1] | unusual[2] | unusual[3]) < 0)
        return false;
    difference->count += (uint64_t)(count[0] + count[1] + count[2] + count[3]);
    return true;
}

bool clc_count_only(const struct clc_block *block, struct clc_difference *difference)
{
    if (block->member->scalar == CLC_SCALAR_FLOAT && !block->arrays[CLC_EXPECTED_FIRST])
        return count_floats(block, difference);
    enum clc_scalar scalar = block->member->scalar;
    bool unsigned_bytes =
        scalar == CLC_SCALAR_BYTE || scalar == CLC_SCALAR_UCHAR || scalar == CLC_SCALAR_UNORM8;
    struct bounds bounds = {.least_expected = INT16_MAX};
    if (block->arrays[CLC_EXPECTED_FIRST] || (!unsigned_bytes && scalar != CLC_SCALAR_HALF) ||
        !(unsigned_bytes ? bound_bytes : bound_halves)(block, &bounds))
        return false;
    if (scalar != CLC_SCALAR_BYTE && bounds.count &&
        could_be_larger(block->member, &bounds, difference))
        return false;
    difference->count += bounds.count;
    difference->opaque += scalar == CLC_SCALAR_BYTE ? bounds.count : 0;
    difference->integers += scalar == CLC_SCALAR_UCHAR ? bounds.count : 0;
    return true;
}

bool clc_all_close(const struct clc_block *block, const struct clc_tolerance *tolerance)
{
    if (block->member->scalar != CLC_SCALAR_FLOAT || tolerance->rtol > 1 || tolerance->atol > 1e30)
        return false;
    /* Less than the tolerance, by more than single precision can round. */
    float rtol = tolerance->rtol < FLT_MIN ? 0 : (float)(tolerance->rtol * 0.999);
    float atol = (float)(tolerance->atol * 0.999) - FLT_MIN;
    int32_t ulp = tolerance->ulp < INT32_MAX ? (int32_t)tolerance->ulp : INT32_MAX;
    ints all = ~(ints){0}, e, a;
    for (size_t at = 0; at < 4 * block->count; at += WIDTH) {
        memcpy(&e, block->arrays[CLC_EXPECTED] + at, WIDTH);
        memcpy(&a, block->arrays[CLC_ACTUAL] + at, WIDTH);
        ints e_size = e & INT32_MAX, a_size = a & INT32_MAX, steps = a_size - e_size;
        floats error = (floats)((ints)((floats)a - (floats)e) & INT32_MAX);
        ints near = ((e ^ a) >= 0) & (steps <= ulp) & (steps >= -ulp);
        all &= (near | (error <= atol + rtol * (floats)e_size)) & (e_size < 0x7f000000) &
               (a_size < 0x7f000000);
    }
    return all[0] & all[1] & all[2] & all[3];
}
