/* The outline that --reduce cuts code by, and the comparison of printed lines. */
#include "analysis/compare/lines.h"
#include "replay/reduce/outline.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DECLARATIONS = 24
};

/* Each declares the name with the first number, and uses that with the second. */
static const char *const forms[] = {
    "int n%d(int x) { return n%d + '}' + sizeof \"{ n0\"; } /* n1 */",
    "#define n%d(x) \\\n  (n%d + x)\n",
    "typedef struct __attribute__((packed)) { int a; } n%d[n%d];",
    "constant int n%d[] = {1, (n%d)};  // n2 {\n",
    "\n#if A\nint n%1$d(float x) {\n#else\nint n%1$d(double x) {\n#endif\nreturn n%2$d; }\n",
    "__attribute__((always_inline))\nvoid n%d(void)\n{\n  n%d;\n}",
};

static void keeps_what_a_root_leads_to(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < 200; seed++) {
        unsigned random = seed;
        int uses[DECLARATIONS];
        struct clc_buffer source = {0}, rest = {0};
        for (int i = 0; i < DECLARATIONS; i++) {
            const char *form = forms[(size_t)rand_r(&random) % CLC_COUNT(forms)];
            uses[i] = i ? rand_r(&random) % i : 0;
            clc_buffer_printf(&source, *form == '#' ? "\n" : " ");
            clc_buffer_printf(&source, form, 100 + i, 100 + uses[i]);
        }
        struct clc_outline outline = {0};
        bool dropped[DECLARATIONS] = {0}, wanted[DECLARATIONS] = {0};
        assert_false(clc_failed(clc_outline_read(&outline, clc_buffer_text(&source))));
        assert_int_equal(clc_outline_count(&outline), DECLARATIONS);
        assert_false(clc_failed(clc_outline_drop_unused(&outline, "n123", false, dropped)));
        clc_outline_write(&outline, dropped, &rest);
        for (int i = DECLARATIONS - 1; !wanted[i]; i = uses[i])
            wanted[i] = true;
        for (int i = 0; i < DECLARATIONS; i++) {
            char name[16];
            snprintf(name, sizeof name, "n%d", 100 + i);
            assert_int_equal(!dropped[i], wanted[i]);
            assert_int_equal(strstr(clc_buffer_text(&rest), name) != NULL, wanted[i]);
        }
        clc_outline_free(&outline);
        clc_buffer_free(&source);
        clc_buffer_free(&rest);
    }
}

static struct clc_line_difference compare(const char *a, const char *b)
{
    struct clc_bytes texts[] = {{(const void *)a, strlen(a)}, {(const void *)b, strlen(b)}};
    struct clc_line_difference difference;
    assert_false(clc_failed(clc_compare_lines(texts, &difference)));
    return difference;
}

static void lines_count_but_not_their_order(void **state)
{
    (void)state;
    struct clc_line_difference found = compare("a\nb\nb\n", "b\na\nb\n");
    assert_int_equal(found.count[0] + found.count[1], 0);
    found = compare("a\nb\nb\nz\n", "b\na\ncc\n");
    assert_int_equal(found.count[0], 2);
    assert_int_equal(found.count[1], 1);
    assert_int_equal(found.first[1].size, 2);
    assert_memory_equal(found.first[0].data, "b", 1);
    assert_int_equal(compare("", "\n").count[1], 1);
    assert_int_equal(compare("a", "a\n").count[0], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_what_a_root_leads_to),
        cmocka_unit_test(lines_count_but_not_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
