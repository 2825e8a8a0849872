#include "analysis/compare/tally.h"
#include "tests/unit/support.h"

#include <CL/cl.h>
#include <math.h>
#include <string.h>

static const struct small_float {
    enum clc_scalar scalar;
    uint16_t sign, top;
    double least, most;
} small_floats[] = {
    {CLC_SCALAR_HALF, 0x8000, 0x7bff, 0x1p-24, 65504},
    {CLC_SCALAR_BFLOAT16, 0x8000, 0x7f7f, 0x1p-133, 0x1.fep127},
    {CLC_SCALAR_FLOAT8_E4M3, 0x80, 0x7e, 0x1p-9, 448},
    {CLC_SCALAR_FLOAT8_E5M2, 0x80, 0x7b, 0x1p-16, 57344},
};

static void every_small_float_survives_conversion(void **state)
{
    (void)state;
    for (size_t i = 0; i < CLC_COUNT(small_floats); i++) {
        const struct small_float *each = &small_floats[i];
        enum clc_scalar scalar = each->scalar;
        assert_true(clc_small_float_value(scalar, each->top) == each->most);
        assert_true(clc_small_float_value(scalar, each->sign | 1) == -each->least);
        assert_true(isnan(clc_small_float_value(scalar, clc_small_float_bits(scalar, NAN))));
        double beyond = clc_small_float_value(scalar, clc_small_float_bits(scalar, 1e300));
        assert_true(scalar == CLC_SCALAR_FLOAT8_E4M3 ? isnan(beyond) : beyond == INFINITY);
        for (uint16_t bits = 0; bits < each->top; bits++) {
            double value = clc_small_float_value(scalar, bits),
                   middle = (value + clc_small_float_value(scalar, bits + 1)) / 2;
            assert_int_equal(clc_small_float_bits(scalar, -value), bits | each->sign);
            assert_int_equal(clc_small_float_bits(scalar, middle), bits + (bits & 1));
        }
    }
}

static void small_floats_are_measured_by_their_values(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (size_t round = 0; round < 4000; round++) {
        struct clc_type type;
        clc_type_of_scalar(small_floats[round % CLC_COUNT(small_floats)].scalar, 1, &type);
        uint8_t items[2][64] = {0};
        double numbers[2], error[CLC_MEASURE_LANES];
        for (size_t i = 0; i < 2; i++) {
            random_fill(&seed, items[i], type.size);
            numbers[i] =
                clc_member_number(type.members, clc_member_bits(type.members, items[i], 0));
        }
        struct clc_difference difference = {0};
        clc_measure_block(&(struct clc_block){type.members, 1, {items[0], items[1]}},
                          &(struct clc_tolerance){0}, &difference, error);
        bool finite = isfinite(numbers[0]) && isfinite(numbers[1]);
        assert_int_equal(difference.not_finite, difference.count && !finite);
        assert_true(difference.max_absolute == (finite ? fabs(numbers[0] - numbers[1]) : 0));
    }
}

static void text_reads_back_the_same(void **state)
{
    (void)state;
    static const char *const names[] = {
        "char4",   "ushort2", "int",     "long2",     "ulong",         "half8",      "float4",
        "double2", "unorm8",  "pointer", "bfloat162", "float8_e4m3fn", "float8_e5m2"};
    uint64_t seed = 2;
    for (size_t round = 0; round < 2000; round++) {
        struct clc_type type;
        struct clc_buffer text = {0};
        uint8_t item[16], again[16];
        assert_true(clc_type_parse(names[round % CLC_COUNT(names)], &type));
        random_fill(&seed, item, sizeof item);
        clc_item_format(&type, item, &text);
        assert_ok(clc_item_parse(&type, clc_buffer_text(&text), again));
        if (!strstr(clc_buffer_text(&text), "nan"))
            assert_memory_equal(item, again, type.size);
        clc_buffer_free(&text);
    }
}

static void refuses_numbers_that_do_not_fit(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"char", "128"},
                                           {"char", "-129"},
                                           {"uint", "-1"},
                                           {"int", "1.5"},
                                           {"int", ""},
                                           {"float", "1e39"},
                                           {"half", "70000"},
                                           {"ulong", "18446744073709551616"},
                                           {"int4", "1,2"},
                                           {"float8_e4m3fn", "500"},
                                           {"float8_e4m3fn", "inf"}};
    for (size_t i = 0; i < CLC_COUNT(cases); i++) {
        struct clc_type type;
        uint8_t item[16];
        assert_true(clc_type_parse(cases[i][0], &type));
        assert_fails(clc_item_parse(&type, cases[i][1], item), CLC_INVALID, cases[i][0]);
    }
}

static void packed_pixels_compare_by_channel(void **state)
{
    (void)state;
    struct clc_type type;
    clc_type_of_image(&(struct clc_image){.channel_order = CL_RGB,
                                          .channel_type = CL_UNORM_SHORT_555,
                                          .pixel_size = 2},
                      &type);
    /* The first pixel differs only in its unused bit, and the second by 3 in green. */
    const uint16_t expected[] = {0x8000, 0x0020}, actual[] = {0x0000, 0x0080};
    struct clc_policy policy;
    struct clc_difference difference = {0};
    struct clc_buffer groups = {0};
    clc_rules_policy(NULL, &(struct clc_tolerance){0}, &(struct clc_aim){0}, &policy);
    clc_rules_divide(NULL, &policy.tolerance, &(struct clc_aim){0}, &type, &groups);
    clc_tally_add(&(struct clc_tally){.type = &type,
                                      .policy = &policy,
                                      .groups = (void *)groups.data,
                                      .group_count = 3,
                                      .difference = &difference},
                  &(struct clc_items){
                      .count = 2, .arrays = {(const uint8_t *)expected, (const uint8_t *)actual}});
    clc_buffer_free(&groups);
    assert_int_equal(difference.count, 1);
    assert_int_equal(difference.samples[0].index, 4);
    assert_int_equal(difference.max_ulp, 3);
    assert_true(fabs(difference.max_absolute - 3.0 / 31) < 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_float_survives_conversion),
        cmocka_unit_test(small_floats_are_measured_by_their_values),
        cmocka_unit_test(text_reads_back_the_same),
        cmocka_unit_test(refuses_numbers_that_do_not_fit),
        cmocka_unit_test(packed_pixels_compare_by_channel),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
