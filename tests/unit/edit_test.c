/* Parameters read from a text, and the values that an edit is run on. */
#include "base/source/signature.h"
#include "replay/workbench/junk.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void expect(const char *text, const char *options, const char *kernel, const char *wanted)
{
    struct clc_arena arena = {0};
    struct clc_buffer found = {0};
    struct clc_signature signature;
    if (!clc_signature_read(text, options, kernel, &arena, &signature))
        clc_buffer_printf(&found, "none");
    for (size_t i = 0; i < signature.count; i++) {
        const struct clc_written_parameter *parameter = &signature.parameters[i];
        clc_buffer_printf(&found, "%s%s%s%s %s;", parameter->is_local ? "local " : "",
                          parameter->is_const ? "const " : "", parameter->type,
                          parameter->is_pointer ? "*" : "", parameter->name);
    }
    clc_buffer_printf(&found, "%s", signature.conditional ? "?" : "");
    assert_string_equal(clc_buffer_text(&found), wanted);
    clc_buffer_free(&found);
    clc_arena_free(&arena);
}

static void parameters_are_read(void **state)
{
    (void)state;
    expect("void k(int); /* k(char c) {} */ void k(const float *__restrict__ x, unsigned int n) {}",
           "", "k", "const float* x;unsigned int n;");
    expect("void k(float *const x, double y[], unsigned int, local int *z) { k(0); }", "",
           "void space::k<a::b>", "float* x;double* y;unsigned int ;local int* z;");
    expect("void k(Array<float, 2> a, float **p, T &r) {}", "", "k", " a;* p; r;");
    expect("void k() {}", "", "k", "");
    expect("void k(int a\n#if A\n, int b\n#endif\n) {}", "", "k", "int a;int b;?");
    expect("#if A\nvoid k(int a) {}\n#else\nvoid k(float a) {}\n#endif", "", "k", "none");
    expect("void k(int a", "", "k", "none");
}

static void only_a_sure_alias_is_followed(void **state)
{
    (void)state;
    expect("#define R double\ntypedef const R *P;\nvoid k(P x) {}", "", "k", "const double* x;");
    expect("#define float double\nvoid k(float *x) {}", "", "k", "double* x;");
    expect("void k(float *x) {}", "-D float=int", "k", "* x;");
    expect("#if A\ntypedef int T;\n#else\ntypedef float T;\n#endif\nvoid k(T x) {}", "", "k",
           " x;");
    expect("#define T T\nvoid k(T x) {}", "", "k", " x;");
}

static void floats_shrink_and_junk_lies_beyond(void **state)
{
    static const enum clc_scalar scalars[] = {CLC_SCALAR_HALF,        CLC_SCALAR_FLOAT,
                                              CLC_SCALAR_DOUBLE,      CLC_SCALAR_BFLOAT16,
                                              CLC_SCALAR_FLOAT8_E4M3, CLC_SCALAR_FLOAT8_E5M2};
    uint8_t before[4096], after[sizeof before], junk[sizeof before];
    struct clc_type type;
    unsigned seed = 1;
    (void)state;
    for (size_t i = 0; i < sizeof before; i++)
        before[i] = i < 8 ? 0 : (uint8_t)rand_r(&seed);
    for (size_t i = 0; i < CLC_COUNT(scalars); i++) {
        const struct clc_member *member = type.members;
        clc_type_of_scalar(scalars[i], 1, &type);
        assert_true(clc_perturb(&type, CLC_PERTURB_GENTLY, i, memcpy(after, before, sizeof after),
                                sizeof after));
        clc_junk_fill(&type, CLC_JUNK_FIRST, before, after, sizeof junk, junk);
        for (size_t at = 0; at < sizeof before; at += type.size) {
            double old = clc_member_number(member, clc_member_bits(member, before + at, 0));
            double new = clc_member_number(member, clc_member_bits(member, after + at, 0));
            double other = clc_member_number(member, clc_member_bits(member, junk + at, 0));
            assert_true(isfinite(other) && other >= 3 && other != old && other != new);
            if (at < 8)
                assert_true(new >= 0.0625 && new < 0.125);
            else if (memcmp(before + at, after + at, type.size) != 0)
                assert_true(old == 0 || (new / old >= 0.5 && new / old < 1));
        }
    }
    clc_type_of_scalar(CLC_SCALAR_INT, 4, &type);
    assert_false(clc_perturb(&type, CLC_PERTURB_GENTLY, 0, after, sizeof after));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(parameters_are_read),
                                       cmocka_unit_test(only_a_sure_alias_is_followed),
                                       cmocka_unit_test(floats_shrink_and_junk_lies_beyond)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
