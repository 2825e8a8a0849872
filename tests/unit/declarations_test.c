/* What capture makes of a source's text. */
#include "base/source/declarations.h"
#include "tests/unit/support.h"

#include <string.h>

static struct clc_declared read_text(const char *source, bool variables, struct clc_arena *arena)
{
    struct clc_tree tree;
    struct clc_declared declarations;
    clc_tree_start(&tree, arena, source, "-DSPACE=constant", "/", "/");
    clc_declared_read(&tree, variables, &declarations);
    return declarations;
}

static void variables_are_never_missed(void **state)
{
    (void)state;
    static const char *const sources[] = {
        "int n;",
        "global int n = 1;",
        "volatile atomic_int n;",
        "int a[2] = {1, 2};",
        "constant int *p;",
        "const int a = 1, *p;",
        "int f(void), n;",
        "int n, f(void);",
        "struct s { int a; } n;",
        "struct s n;",
        "struct { int a; } n = {1};",
        "enum e n;",
        "int (n);",
        "T (n);",
        "int (*p)[2];",
        "int n __attribute__((aligned(8)));",
        "struct __attribute__((packed)) s { int a; } n;",
        "int n = sizeof(int);",
        "void f(void) { if (1) { static int n; } }",
        "void f(void) { int static n = 0; }",
        "void f(void) {} int n;",
        "#define V(x) int x;\nV(n) void f(void) {}",
        "#define A B\n#define B(x, ...) x __VA_ARGS__\nA(int, n);",
        "#ifdef __GPU__\n#define Q global\n#else\n#define Q constant\n#endif\nQ int n = 1;",
        "#if __OPENCL_C_VERSION__ >= 200\nint n;\n#endif",
        "char c = '{';",
        "#ifdef __GPU__\nvoid f(int a) {\n#else\nvoid f(void) {\n#endif\n}\nint n;"};
    struct clc_arena arena = {0};
    for (size_t i = 0; i < CLC_COUNT(sources); i++)
        if (!read_text(sources[i], true, &arena).variables)
            fail_msg("missed: %s", sources[i]);
    clc_arena_free(&arena);
}

static void ordinary_programs_have_none(void **state)
{
    (void)state;
    static const char *const sources[] = {
        "kernel void k(global int *a) { int n = 0; }",
        "static inline int f(int a) { return a; };",
        "constant int t[] = {1, 2}, u = 3;",
        "SPACE float x = 1;",
        "constant char *constant s = \"a\";",
        "typedef struct { int a; } T, *P;",
        "typedef global int *P;",
        "struct s { int a; };",
        "struct s;",
        "enum { A = 1, B };",
        "int f(int), g(void);",
        "global int *f(void);",
        "struct s f(void) { return 1; }",
        "const sampler_t s = 1;",
        "/* int n; */ // int m;",
        "#if 0\nint n;\n#endif",
        "#ifdef DEBUG\nint n;\n#endif",
        "_Static_assert(1, \"\");",
        "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(void) {}",
        "void f(void) { static constant int t = 1; }",
        "struct __attribute__((packed)) s { int a; };",
        "#define K(name) kernel void name(void) {}\nK(a) K(b)"};
    struct clc_arena arena = {0};
    for (size_t i = 0; i < CLC_COUNT(sources); i++)
        if (read_text(sources[i], true, &arena).variables)
            fail_msg("imagined: %s", sources[i]);
    clc_arena_free(&arena);
}

static void a_caveat_follows_calls_and_constants(void **state)
{
    (void)state;
    struct clc_arena arena = {0};
    struct clc_declared found = read_text("int f(void); kernel void a(void) { f(); }\n"
                                          "constant char day[] = __DATE__;\n"
                                          "int f(void) { return day[0]; }\n"
                                          "#define UNUSED __FILE__\nkernel void b(void) {}",
                                          false, &arena);
    assert_non_null(strstr(clc_declared_caveat(&found, "a"), "date"));
    assert_null(clc_declared_caveat(&found, "b"));
    assert_non_null(clc_declared_caveat(&found, "not_seen"));
    clc_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variables_are_never_missed),
        cmocka_unit_test(ordinary_programs_have_none),
        cmocka_unit_test(a_caveat_follows_calls_and_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
