#include "base/source/text.h"
#include "base/text/build_options.h"
#include "tests/unit/support.h"

static void directives_are_read_as_a_compiler_would(void **state)
{
    (void)state;
    const char *text = "\xef\xbb\xbf#include \"a.h\" // why\r\n"
                       "/* not\n#include \"b.h\" */ char *s = \"/*\";\n"
                       " /* */ # inc\\\nlude <c//d.h> // why\r"
                       "// #include \"e.h\"\n"
                       "#define F(x) \\\r\nx/* */+ \"//\"";
    static const struct clc_directive expected[] = {
        {"include", "\"a.h\""}, {"include", "<c//d.h>"}, {"define", "F(x) x + \"//\""}};
    struct clc_arena arena = {0};
    struct clc_directive directive;
    for (size_t i = 0; i < CLC_COUNT(expected); i++) {
        assert_true(clc_directive_next(&text, &arena, &directive));
        assert_string_equal(directive.name, expected[i].name);
        assert_string_equal(directive.rest, expected[i].rest);
    }
    assert_false(clc_directive_next(&text, &arena, &directive));
    clc_arena_free(&arena);
}

static void capture_and_replay_split_options_alike(void **state)
{
    (void)state;
    const char *all = " -I \"a b\" -Ic\\ d -DH=\"e f.h\"\t-w ", *options = all;
    static const char *const expected[] = {"a b", "c d", "H=\"e f.h\"", "-w"};
    struct clc_arena arena = {0};
    struct clc_build_option option;
    for (size_t i = 0; i < CLC_COUNT(expected); i++) {
        assert_true(clc_build_option_next(&options, &option));
        assert_int_equal(option.letter, "IID"[i]);
        assert_string_equal(clc_build_option_value(&option, &arena), expected[i]);
    }
    assert_false(clc_build_option_next(&options, &option));

    options = "-D A \"-DB=1 + 2\" -DT=\"unsigned char\" -D S=\\\"x\\\" -DE= -D";
    static const char *const definitions[] = {"A=1",     "B=1 + 2", "T=unsigned char",
                                              "S=\"x\"", "E=",      "=1"};
    for (size_t i = 0; i < CLC_COUNT(definitions); i++) {
        assert_true(clc_build_option_next(&options, &option));
        assert_string_equal(clc_build_option_definition(&option, '=', &arena), definitions[i]);
    }
    clc_arena_free(&arena);

    struct clc_buffer kept = {0};
    clc_build_options_without_folders(all, &kept);
    assert_string_equal(clc_buffer_text(&kept), "-DH=\"e f.h\"\t-w ");
    clc_buffer_free(&kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(directives_are_read_as_a_compiler_would),
        cmocka_unit_test(capture_and_replay_split_options_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
