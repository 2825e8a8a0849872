#include "base/text/selector.h"
#include "tests/unit/support.h"

#include "base/buffer.h"

static bool matches(const char *text, uint64_t id, const char *name, uint64_t ordinal)
{
    struct clc_selector *selector;
    assert_ok(clc_selector_parse(text, &selector));
    bool result = clc_selector_matches(selector, id, name, ordinal);
    clc_selector_free(selector);
    return result;
}

static void each_form_selects(void **state)
{
    (void)state;
    assert_true(matches("42", 42, "k", 0));
    assert_false(matches("42", 4, "42", 42));
    assert_true(matches("1, 10-20", 20, "k", 0));
    assert_false(matches("1, 10-20", 21, "k", 0));
    assert_true(matches("100-", UINT64_MAX, "k", 0));
    assert_true(matches("gemm*", 0, "gemm_nt", 9));
    assert_false(matches("gemm", 0, "gemm_nt", 9));
    assert_true(matches("gemm#3", 7, "gemm", 3));
    assert_false(matches("gemm#3", 3, "gemm", 7));
    assert_true(matches("g*#2-", 0, "gemm", 3));
}

static void nonsense_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "", "1,,2", "-5", "1-2-3", "3x", "#1", "k#", "k#x", "18446744073709551616"};
    struct clc_selector *selector;
    for (size_t i = 0; i < CLC_COUNT(texts); i++)
        assert_fails(clc_selector_parse(texts[i], &selector), CLC_INVALID, "NAME#3");
    assert_fails(clc_selector_parse("9-3", &selector), CLC_INVALID, "backwards");
}

static void next_is_the_first_match(void **state)
{
    (void)state;
    for (uint64_t seed = 1, round = 0; round < 200; round++) {
        struct clc_buffer text = {0};
        for (int i = 0; i < 3; i++) {
            unsigned first = random_next(&seed) % 40;
            clc_buffer_printf(&text, "%s%u-%u", i ? "," : "", first,
                              first + (unsigned)(random_next(&seed) % 5));
        }
        struct clc_selector *selector;
        assert_ok(clc_selector_parse(clc_buffer_text(&text), &selector));
        uint64_t from = random_next(&seed) % 50, expected = from, next;
        while (expected < 50 && !clc_selector_matches(selector, expected, "k", 0))
            expected++;
        assert_int_equal(clc_selector_next(selector, from, &next) ? next : 50, expected);
        clc_selector_free(selector);
        clc_buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_selects),
        cmocka_unit_test(nonsense_is_refused),
        cmocka_unit_test(next_is_the_first_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
