#include "format/compare/source/declarations.h"
#include "format/compare/tally.h"
#include "tests/unit/support.h"

#include <CL/cl.h>
#include <math.h>
#include <stdio.h>

static const char *include(void *context, struct clc_token name, size_t parent, size_t *number)
{
    (void)context, (void)parent;
    *number = 1;
    if (clc_token_is(name, "loop.h"))
        return "#include \"loop.h\"\n#include \"loop.h\"\n#include \"loop.h\"\n#include \"loop.h\"";
    return clc_token_is(name, "t.h") ? "#ifndef __T_H__\n#define __T_H__\n#define T short\n#endif"
                                     : NULL;
}

/* "SIZE: SCALAR@OFFSET*COUNT ..." for the type `t`, or "" where it is not known. */
static void assert_layout(const char *source, const char *options, const char *wanted)
{
    struct clc_declarations declarations = {0};
    struct clc_translation_unit unit = {source, options, "cl_khr_fp64 cl_other", include, NULL};
    struct clc_buffer text = {0};
    struct clc_type type;
    clc_declarations_read(&declarations, &unit);
    if (clc_declarations_type(&declarations, "t", &type)) {
        clc_buffer_printf(&text, "%u:", type.size);
        for (const struct clc_member *m = type.members; m < type.members + type.member_count; m++)
            clc_buffer_printf(&text, " %s@%u*%u", clc_scalar_info(m->scalar)->name, m->offset,
                              m->count);
    }
    assert_string_equal(clc_buffer_text(&text), wanted);
    clc_buffer_free(&text);
    clc_declarations_free(&declarations);
}

static void finds_types_through_the_preprocessor(void **state)
{
    (void)state;
    const char *choice =
        "#ifndef P\n#define P 16\n#endif\n#if P == 2 * 16 || defined(ONE)\n"
        "typedef float t;\n#elif P > 32\ntypedef double2 t;\n#else\ntypedef half t;\n#endif";
    assert_layout(choice, "", "2: half@0*1");
    assert_layout(choice, "-cl-mad-enable -DP=32", "4: float@0*1");
    assert_layout(choice, "-D ONE", "4: float@0*1");
    assert_layout(choice, "-D P=64", "16: double@0*2");
    assert_layout("typedef T t;", "-DT=\"unsigned char\"", "1: uchar@0*1");
    assert_layout("#include \"t.h\"\n#include <t.h>\ntypedef T t;", "", "2: short@0*1");
    assert_layout("/* typedef int t;\n*/ // typedef int t;\n#define A \\\r\n long\ntypedef A t;",
                  "", "8: long@0*1");
    assert_layout("#if defined cl_khr_fp64 && !cl_khr_fp16\ntypedef double t;\n#else\ntypedef "
                  "float t;\n#endif",
                  "", "8: double@0*1");
    assert_layout("void f() { typedef int t; } typedef float u; typedef u t;", "", "4: float@0*1");
    assert_layout("typedef float t __attribute__((ext_vector_type(3)));", "", "16: float@0*3");
    assert_layout(
        "#define V(T, N) JOIN(T, N)\n#define JOIN(a, b) a##b\n#define W 4\ntypedef V(int, W) t;",
        "", "16: int@0*4");
}

static void lays_structs_out(void **state)
{
    (void)state;
    assert_layout("typedef union { struct { float x, y; }; struct { float re, im; }; } t;", "",
                  "8: float@0*1 float@4*1");
    assert_layout("#define N 2\ntypedef struct { char a; float3 b[N]; short c[N + 1], d; } t;", "",
                  "64: char@0*1 float@16*3 float@32*3 short@48*3 short@54*1");
    assert_layout("typedef struct __attribute__((packed)) { char a; int b; } t;", "",
                  "5: char@0*1 int@1*1");
    assert_layout("typedef struct { int a; } __attribute__((aligned(4 * sizeof(int)))) t;", "",
                  "16: int@0*1");
    assert_layout("typedef struct n t; struct n { global t *next; enum e { A } kind; };", "",
                  "16: pointer@0*1 int@8*1");
    assert_layout("struct p { short x; long y; }; typedef struct { uchar a; struct p b; } t;", "",
                  "24: uchar@0*1 short@8*1 long@16*1");
}

static void does_not_guess(void **state)
{
    (void)state;
    const char *const sources[] = {
        "#ifdef __NV_CL_C_VERSION\ntypedef float t;\n#else\ntypedef int t;\n#endif",
        "#if __OPENCL_VERSION__\n#define T int\n#else\n#define T float\n#endif\ntypedef T t;",
        "typedef union { int a; float b; } t;",
        "typedef union { float a, b; float2 c; } t;",
        "typedef struct { int a; union { int b; char d; } c; } t;",
        "typedef struct { int a[sizeof(size_t)]; } t;",
        "typedef struct { int a[100000]; } t;",
        "#pragma pack(1)\ntypedef struct { char a; int b; } t;",
        "#define A B\n#define B A\ntypedef A t;",
        "#include \"loop.h\"\ntypedef int t;",
    };
    for (size_t i = 0; i < CLC_COUNT(sources); i++)
        assert_layout(sources[i], "", "");
}

static void survives_random_source(void **state)
{
    (void)state;
    static const char *const words[] = {"typedef ",   "struct ",    "t ",
                                        "u ",         "int ",       "{",
                                        "}",          "(",          ")",
                                        "[",          "]",          ";",
                                        ",",          "*",          "\n",
                                        "\n#if ",     "\n#define ", "\n#define u(",
                                        "\n#else",    "\n#endif",   "##",
                                        "0 ",         "3 ",         "/",
                                        "\"",         "defined ",   "__attribute__((aligned(",
                                        "\n#include "};
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        struct clc_buffer source = {0};
        for (int i = 0; i < 30; i++)
            clc_buffer_printf(&source, "%s", words[random_next(&seed) % CLC_COUNT(words)]);
        struct clc_declarations declarations = {0};
        struct clc_type type;
        clc_declarations_read(
            &declarations,
            &(struct clc_translation_unit){clc_buffer_text(&source), "", NULL, include, NULL});
        if (clc_declarations_type(&declarations, "t", &type))
            assert_in_range(type.size, 1, CLC_MAX_ITEM_SIZE);
        clc_declarations_free(&declarations);
        clc_buffer_free(&source);
    }
}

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
    struct clc_buffer parts = {0};
    clc_rules_policy(NULL, &(struct clc_tolerance){0}, NULL, &policy);
    clc_rules_divide(NULL, &policy.tolerance, NULL, &type, &parts);
    clc_tally_add(&(struct clc_tally){.type = &type,
                                      .policy = &policy,
                                      .parts = (void *)parts.data,
                                      .part_count = 3,
                                      .difference = &difference},
                  &(struct clc_items){
                      .count = 2, .arrays = {(const uint8_t *)expected, (const uint8_t *)actual}});
    clc_buffer_free(&parts);
    assert_int_equal(difference.count, 1);
    assert_int_equal(difference.samples[0].index, 4);
    assert_int_equal(difference.max_ulp, 3);
    assert_true(fabs(difference.max_absolute - 3.0 / 31) < 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_types_through_the_preprocessor),
        cmocka_unit_test(lays_structs_out),
        cmocka_unit_test(does_not_guess),
        cmocka_unit_test(survives_random_source),
        cmocka_unit_test(every_half_survives_conversion),
        cmocka_unit_test(text_reads_back_the_same),
        cmocka_unit_test(refuses_numbers_that_do_not_fit),
        cmocka_unit_test(packed_pixels_compare_by_channel),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
