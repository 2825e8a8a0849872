#include "base/yaml/load.h"
#include "tests/unit/support.h"

#include <string.h>

static struct clc_arena arena;
static const struct clc_yaml *root;

static clc_status parse(const char *text)
{
    clc_arena_free(&arena);
    return clc_yaml_parse("f.yaml", (struct clc_bytes){(const uint8_t *)text, strlen(text)}, &arena,
                          &root);
}

static clc_status parse_repeated(const char *start, const char *part, size_t count)
{
    struct clc_buffer text = {0};
    clc_buffer_printf(&text, "%s", start);
    for (size_t i = 0; i < count; i++)
        clc_buffer_append(&text, part, strlen(part));
    clc_status status = parse(clc_buffer_text(&text));
    clc_buffer_free(&text);
    return status;
}

static void reads_what_editors_save(void **state)
{
    (void)state;
    uint64_t number;
    assert_ok(parse("\xef\xbb\xbf# note\r\na: &x [1, '2']\r\nb: *x\r\nc:\r\n"));
    const struct clc_yaml *b = clc_yaml_get(root, "b");
    assert_int_equal(b->line, 3);
    assert_ok(clc_yaml_unsigned(&b->items[1], &number));
    assert_int_equal(number, 2);
    assert_int_equal(clc_yaml_get(root, "c")->kind, CLC_YAML_NULL);
    assert_fails(clc_yaml_expect_keys(root, (const char *[]){"a", "b", NULL}), CLC_INVALID,
                 "f.yaml:4: unknown key 'c'; the keys here are a, b");
    assert_ok(parse(""));
    assert_int_equal(root->kind, CLC_YAML_NULL);
}

static void merges_maps(void **state)
{
    (void)state;
    assert_ok(parse("a: &a {x: 1, y: 1}\nb: &b {<<: *a, z: 2, X: 2}\n"
                    "c: {y: 3, <<: [*b, {z: 4, w: 4}], '<<': 5}\n"));
    const struct clc_yaml *c = clc_yaml_get(root, "c");
    static const char *const wanted[][2] = {
        {"x", "2"}, {"y", "3"}, {"z", "2"}, {"w", "4"}, {"<<", "5"}};
    assert_int_equal(c->count, CLC_COUNT(wanted));
    for (size_t i = 0; i < CLC_COUNT(wanted); i++)
        assert_string_equal(clc_yaml_get(c, wanted[i][0])->text, wanted[i][1]);
    assert_fails(parse("a: 1\n<<: 2\n"), CLC_INVALID, "f.yaml:2: << takes a map");
    assert_ok(parse("a: 1\nA: 2\n"));
    assert_fails(clc_yaml_expect_keys(root, (const char *[]){"a", NULL}), CLC_INVALID, "twice");
}

static void errors_name_their_line(void **state)
{
    (void)state;
    assert_fails(parse("a: 1\nb: 2\na: 3\n"), CLC_INVALID, "f.yaml:3: the key 'a' appears twice");
    assert_fails(parse("a: 1\nb: \xff\n"), CLC_INVALID, "f.yaml:2:");
    assert_fails(parse("a: &x [*x]\n"), CLC_INVALID, "no anchor");
    assert_fails(parse("a: 1\n---\nb: 2\n"), CLC_INVALID, "f.yaml:2: a second");
}

static void limits_are_enforced(void **state)
{
    (void)state;
    assert_fails(parse_repeated("", "[", 1000000), CLC_UNSUPPORTED, "nesting");
    assert_fails(parse_repeated("", "- &a x\n", 300), CLC_UNSUPPORTED, "anchors");
    assert_fails(parse_repeated("- &a x\n", "- &a [*a]\n", 20), CLC_UNSUPPORTED, "nesting");
    assert_fails(parse_repeated("- &a x\n", "- &a [*a,*a,*a,*a,*a,*a,*a,*a,*a]\n", 9),
                 CLC_UNSUPPORTED, "aliases expanded");
    assert_fails(parse_repeated("#", "12345678", CLC_YAML_MAX_SIZE / 8), CLC_UNSUPPORTED, "4 MiB");
    assert_fails(parse_repeated("", "%TAG !a! b\r", 100), CLC_UNSUPPORTED, "%TAG");
}

/* Comparing or hashing a tree visits an alias each time that it appears. */
static void aliases_cannot_multiply_a_long_text(void **state)
{
    (void)state;
    struct clc_buffer start = {0};
    clc_buffer_printf(&start, "- &a %0100000d\n", 1);
    assert_fails(parse_repeated(clc_buffer_text(&start), "- *a\n", 1000), CLC_UNSUPPORTED,
                 "aliases expanded");
    clc_buffer_free(&start);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_editors_save),
        cmocka_unit_test(merges_maps),
        cmocka_unit_test(errors_name_their_line),
        cmocka_unit_test(limits_are_enforced),
        cmocka_unit_test(aliases_cannot_multiply_a_long_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
