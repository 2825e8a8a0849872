#include "base/text/escape.h"
#include "base/text/human.h"
#include "base/text/json.h"
#include "base/text/nearest.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void assert_escapes(enum clc_escape language, const char *text, const char *expected)
{
    struct clc_buffer out = {0};
    clc_escape(&out, language, text);
    assert_string_equal(clc_buffer_text(&out), expected);
    clc_buffer_free(&out);
}

static void each_language_keeps_text_as_text(void **state)
{
    (void)state;
    assert_escapes(CLC_ESCAPE_XML, "<a b=\"'&\">\1\xef\xbf\xbf",
                   "&lt;a b=&quot;&#39;&amp;&quot;&gt;\\x01\\xef\\xbf\\xbf");
    assert_escapes(CLC_ESCAPE_CSV, "a,\"b\"\n", "\"a,\"\"b\"\"\n\"");
    assert_escapes(CLC_ESCAPE_CSV, "=1+1", "\"'=1+1\"");
    assert_escapes(CLC_ESCAPE_SHELL, "./run-1", "./run-1");
    assert_escapes(CLC_ESCAPE_SHELL, "", "''");
    assert_escapes(CLC_ESCAPE_SHELL, "it's $x", "'it'\\''s $x'");
    assert_escapes(CLC_ESCAPE_SHELL, "a'\n\xff", "$'a\\'\\n\\xff'");
    assert_escapes(CLC_ESCAPE_LINE, "\033[0m\n\xc2\x9b\xc3\xa9", "\\x1b[0m\\n\\xc2\\x9b\xc3\xa9");
    assert_escapes(CLC_ESCAPE_TERMINAL, "a\tb\n\r", "a\tb\n\\r");
}

static void overlong_and_cut_characters_are_not_utf8(void **state)
{
    (void)state;
    static const char *const invalid[] = {"\xc0\x80",         "\xe0\x80\x80", "\xed\xa0\x80",
                                          "\xf4\x90\x80\x80", "\xe2\x82",     "\x80"};
    for (size_t i = 0; i < CLC_COUNT(invalid); i++)
        assert_int_equal(clc_utf8_length(invalid[i], strlen(invalid[i])), 0);
    assert_int_equal(clc_utf8_length("\xf4\x8f\xbf\xbf", 4), 4);
}

static void any_bytes_become_printable_utf8(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char text[17] = {0};
        random_fill(&seed, text, sizeof text - 1);
        struct clc_buffer out = {0};
        clc_escape(&out, round % 2 ? CLC_ESCAPE_LINE : CLC_ESCAPE_XML, text);
        for (size_t at = 0, length; at < out.size; at += length) {
            length = clc_utf8_length(out.data + at, out.size - at);
            assert_true(length > 0 && out.data[at] >= ' ');
        }
        clc_buffer_free(&out);
    }
}

static void json_nests_and_escapes(void **state)
{
    (void)state;
    char *text;
    size_t size;
    struct clc_json json = {.out = open_memstream(&text, &size), .in_html = true};
    clc_json_begin_object(&json, NULL);
    clc_json_text(&json, "k\"", "</a>\0\n\xff\\", 8);
    clc_json_begin_array(&json, "n");
    clc_json_signed(&json, NULL, INT64_MIN);
    clc_json_unsigned(&json, NULL, UINT64_MAX);
    clc_json_double(&json, NULL, 0.1);
    clc_json_double(&json, NULL, -INFINITY);
    clc_json_thousandths(&json, NULL, 1002);
    clc_json_end_array(&json);
    clc_json_end_object(&json);
    clc_json_string(&json, NULL, NULL);
    fclose(json.out);
    assert_string_equal(text,
                        "{\"k\\\"\":\"\\u003c/a\\u003e\\u0000\\n\\\\xff\\\\\",\"n\":["
                        "-9223372036854775808,18446744073709551615,0.1,\"-inf\",1.002]}\nnull\n");
    free(text);
}

static void numbers_read_well(void **state)
{
    (void)state;
    assert_string_equal(clc_human_size(999).text, "999 B");
    assert_string_equal(clc_human_size(3 << 19).text, "1.50 MiB");
    assert_string_equal(clc_human_duration(999999).text, "1.00 ms");
    assert_string_equal(clc_human_duration(125000000000).text, "2 min 5 s");
    assert_string_equal(clc_human_plural(1234567, "call", "calls").text, "1,234,567 calls");
}

static void typed_numbers_are_read_whole_or_refused(void **state)
{
    (void)state;
    uint64_t number;
    double seconds;
    assert_ok(clc_parse_unsigned("010", &number));
    assert_int_equal(number, 10);
    assert_fails(clc_parse_unsigned("-1", &number), CLC_INVALID, "whole number");
    assert_fails(clc_parse_unsigned("18446744073709551616", &number), CLC_INVALID, "too large");
    assert_ok(clc_parse_size("1.5 GiB", &number));
    assert_int_equal(number, (uint64_t)3 << 29);
    assert_fails(clc_parse_size("1,5G", &number), CLC_INVALID, "500M");
    assert_fails(clc_parse_size("99999P", &number), CLC_INVALID, "too large");
    assert_ok(clc_parse_seconds("250ms", &seconds));
    assert_true(seconds == 0.25);
    assert_fails(clc_parse_seconds("nan", &seconds), CLC_INVALID, "20ms");
}

static const char *nearest_to(const char *typed)
{
    static const char *const names[] = {"kernel", "json", "jacobi_step", "process"};
    struct clc_nearest nearest = {.typed = typed};
    for (size_t i = 0; i < CLC_COUNT(names); i++)
        clc_nearest_offer(&nearest, names[i]);
    return nearest.best ? nearest.best : "none";
}

static void only_a_near_name_is_suggested(void **state)
{
    (void)state;
    assert_string_equal(nearest_to("kernal"), "kernel");
    assert_string_equal(nearest_to("jsno"), "json");
    assert_string_equal(nearest_to("Jacobi"), "jacobi_step");
    assert_string_equal(nearest_to("output"), "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_language_keeps_text_as_text),
        cmocka_unit_test(overlong_and_cut_characters_are_not_utf8),
        cmocka_unit_test(any_bytes_become_printable_utf8),
        cmocka_unit_test(json_nests_and_escapes),
        cmocka_unit_test(numbers_read_well),
        cmocka_unit_test(typed_numbers_are_read_whole_or_refused),
        cmocka_unit_test(only_a_near_name_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
