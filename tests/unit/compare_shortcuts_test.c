/* The shortcuts of the comparison must give what its full arithmetic gives. */
#include "analysis/compare/measure.h"
#include "tests/unit/support.h"

#include <math.h>
#include <string.h>

#define BYTES 20

struct pair {
    _Alignas(8) uint8_t expected[64], actual[64];
};

/* Neighbouring values, at distances of up to `bits` bits. */
static struct clc_block random_block(uint64_t *seed, const struct clc_member *member, unsigned bits,
                                     struct pair *pair)
{
    uint64_t base = random_next(seed), noise = ((uint64_t)1 << random_next(seed) % bits) - 1;
    *pair = (struct pair){0};
    for (size_t at = 0; at < BYTES; at += member->size) {
        uint64_t expected = base + random_next(seed) % 9,
                 actual = expected ^ (random_next(seed) & noise);
        memcpy(pair->expected + at, &expected, member->size);
        memcpy(pair->actual + at, &actual, member->size);
    }
    return (struct clc_block){member, BYTES / member->size, {pair->expected, pair->actual}};
}

static void counting_changes_no_result(void **state)
{
    (void)state;
    static const enum clc_scalar scalars[] = {CLC_SCALAR_BYTE, CLC_SCALAR_UCHAR, CLC_SCALAR_UNORM8,
                                              CLC_SCALAR_HALF, CLC_SCALAR_FLOAT};
    uint64_t seed = 3, shortcuts = 0;
    for (unsigned round = 0; round < 1000; round++) {
        struct clc_type type;
        struct clc_difference full = {0}, quick = {0};
        clc_type_of_scalar(scalars[round % CLC_COUNT(scalars)], 1, &type);
        for (size_t step = 0; step < 100; step++) {
            struct pair pair;
            double errors[32];
            struct clc_block block = random_block(&seed, type.members, round % 33 + 1, &pair);
            clc_measure_block(&block, &(struct clc_tolerance){0}, &full, errors);
            if (clc_count_only(&block, &quick))
                shortcuts++;
            else
                clc_measure_block(&block, &(struct clc_tolerance){0}, &quick, errors);
            assert_true(full.count == quick.count && full.not_finite == quick.not_finite &&
                        full.integers == quick.integers && full.opaque == quick.opaque);
            assert_true(full.max_ulp == quick.max_ulp && full.max_absolute == quick.max_absolute &&
                        full.max_relative == quick.max_relative);
        }
    }
    assert_true(shortcuts > 50000);
}

static void nothing_outside_the_tolerance_is_called_close(void **state)
{
    (void)state;
    struct clc_type type;
    uint64_t seed = 4, shortcuts = 0;
    clc_type_of_scalar(CLC_SCALAR_FLOAT, 1, &type);
    for (unsigned round = 0; round < 100000; round++) {
        struct pair pair;
        struct clc_difference exact = {0};
        double errors[32];
        struct clc_block block = random_block(&seed, type.members, 33, &pair);
        clc_measure_block(&block, &(struct clc_tolerance){0}, &exact, errors);
        if (exact.max_absolute == 0 || exact.not_finite) {
            assert_false(
                exact.not_finite &&
                clc_all_close(&block, &(struct clc_tolerance){.rtol = 1, .ulp = UINT64_MAX}));
            continue;
        }
        assert_false(clc_all_close(
            &block, &(struct clc_tolerance){.rtol = exact.max_relative * (1 - 1e-12)}));
        assert_false(clc_all_close(
            &block, &(struct clc_tolerance){.atol = nextafter(exact.max_absolute, 0)}));
        assert_false(clc_all_close(&block, &(struct clc_tolerance){.ulp = exact.max_ulp - 1}));
        shortcuts +=
            clc_all_close(&block, &(struct clc_tolerance){.rtol = exact.max_relative * 1.01});
    }
    assert_true(shortcuts > 30000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counting_changes_no_result),
        cmocka_unit_test(nothing_outside_the_tolerance_is_called_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
