#include "analysis/compare/tally.h"
#include "tests/unit/support.h"

#include <CL/cl.h>
#include <math.h>
#include <string.h>

static void every_half_survives_conversion(void **state)
{
    (void)state;
    assert_true(clc_half_to_double(0x7bff) == 65504 && clc_half_to_double(0x8001) == -0x1p-24);
    for (uint16_t half = 0; half < 0x7bff; half++) {
        double value = clc_half_to_double(half),
               middle = (value + clc_half_to_double(half + 1)) / 2;
        assert_int_equal(clc_half_from_double(-value), half | 0x8000);
        assert_int_equal(clc_half_from_double(middle), half + (half & 1));
    }
}

static void text_reads_back_the_same(void **state)
{
    (void)state;
    static const char *const names[] = {"char4", "ushort2", "int",     "long2",  "ulong",
                                        "half8", "float4",  "double2", "unorm8", "pointer"};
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
    static const char *const cases[][2] = {
        {"char", "128"}, {"char", "-129"},  {"uint", "-1"},    {"int", "1.5"},
        {"int", ""},     {"float", "1e39"}, {"half", "70000"}, {"ulong", "18446744073709551616"},
        {"int4", "1,2"}};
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
        cmocka_unit_test(every_half_survives_conversion),
        cmocka_unit_test(text_reads_back_the_same),
        cmocka_unit_test(refuses_numbers_that_do_not_fit),
        cmocka_unit_test(packed_pixels_compare_by_channel),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
