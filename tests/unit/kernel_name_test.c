#include "base/text/demangle.h"
#include "base/text/kernel_name.h"
#include "base/text/selector.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void long_names_keep_what_tells_them_apart(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"demo::scale<float>", "demo::scale<float>"},
        {"lib::(anonymous namespace)::map_kernel<4, lib::Wrap<float, lib::detail::Multiply<float> "
         ">, "
         "std::array<char*, 2ul> >",
         "map_kernel<Wrap, Multiply, float, array, char...>"},
        {"lib::each<128, lib::copy_all(lib::Iterator&)::{lambda()#3}::operator()() "
         "const::{lambda(double)#1}>",
         "each<copy_all...>"},
        {"sm90_gemm_f32f32_f32f32_f32_tn_n_tilesize128x128x32_warpgroupsize1x1x1_execute_kernel",
         "sm90_gemm_f32f32_f32f32_f32_tn_n_tilesize128x128...1x1x1_execute_kernel"},
    };
    for (size_t i = 0; i < CLC_COUNT(cases); i++)
        assert_string_equal(clc_human_kernel(cases[i][0]).text, cases[i][1]);
}

static void any_name_fits(void **state)
{
    (void)state;
    static const char letters[] = "aaaaaaaaaaaB_1<>(){}:, ";
    uint64_t seed = 1;
    for (size_t round = 0; round < 5000; round++) {
        uint8_t name[300] = "";
        size_t size = 1 + round % (sizeof name - 1);
        random_fill(&seed, name, size);
        for (size_t i = 0; i < size; i++)
            name[i] = (uint8_t)letters[name[i] % (round % 2 ? 15 : sizeof letters - 1)];
        struct clc_human shown = clc_human_kernel((const char *)name);
        assert_true(size < sizeof shown.text ? strcmp(shown.text, (const char *)name) == 0
                                             : strstr(shown.text, "...") != NULL);
    }
}

static void a_selection_takes_any_form_of_a_name(void **state)
{
    (void)state;
    static const char name[] =
        "lib::detail::each<128, lib::copy_all(lib::Iterator&)::{lambda()#3}, "
        "std::array<char*, 2ul> >";
    const struct {
        const char *text;
        bool matches;
    } cases[] = {{name, true},
                 {"each", true},
                 {"ea*", true},
                 {"lib::detail::each", true},
                 {"x<1,2>,each#0", true},
                 {"each<copy_all, array, char...>", true},
                 {"each<128*,other", true},
                 {"each#1", false},
                 {"eac", false},
                 {"copy_all", false},
                 {"detail", false}};
    for (size_t i = 0; i < CLC_COUNT(cases); i++) {
        struct clc_selector *selector;
        assert_ok(clc_selector_parse(cases[i].text, &selector));
        assert_int_equal(clc_selector_matches(selector, 5, name, 0), cases[i].matches);
        clc_selector_free(selector);
    }
}

/* Each parameter is a template of two of the one before, so its text is twice as long. */
static char *demangle_doubling(int parameters)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    char symbol[512] = "_Z1f1AIiiE";
    for (int i = 0; i < parameters; i++)
        sprintf(symbol + strlen(symbol), "S_IS%c_S%c_E", digits[i], digits[i]);
    return clc_demangle(symbol, true);
}

static void a_symbol_that_stands_for_a_terabyte_stays_mangled(void **state)
{
    (void)state;
    char *name = demangle_doubling(1);
    assert_string_equal(name, "f(A<int, int>, A<A<int, int>, A<int, int> >)");
    free(name);
    assert_null(demangle_doubling(36));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_names_keep_what_tells_them_apart), cmocka_unit_test(any_name_fits),
        cmocka_unit_test(a_selection_takes_any_form_of_a_name),
        cmocka_unit_test(a_symbol_that_stands_for_a_terabyte_stays_mangled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
