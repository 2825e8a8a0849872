/* Separate compilation with embedded headers, linked against a library. */
#include "tests/apps/support/oracle.h"

static struct app app;

static cl_program from_text(const char *text)
{
    return CREATE(clCreateProgramWithSource, app.context, 1, &text, NULL);
}

static cl_program compile(const char *text, const char *options)
{
    const char *names[] = {"parts.h", "base.h"};
    cl_program headers[] = {from_text("#include \"base.h\"\nint tens(void);\nint ones(void);\n"),
                            from_text("#define BASE 100\n")};
    cl_program program = from_text(text);
    app_check_build(&app, program,
                    clCompileProgram(program, 0, NULL, options, 2, headers, names, NULL, NULL));
    CHECK(clReleaseProgram(headers[0]));
    CHECK(clReleaseProgram(headers[1]));
    return program;
}

static cl_program link_pair(cl_program first, cl_program second, const char *options)
{
    cl_program parts[] = {first, second};
    cl_program linked = CREATE(clLinkProgram, app.context, 0, NULL, options, 2, parts, NULL, NULL);
    CHECK(clReleaseProgram(first));
    CHECK(clReleaseProgram(second));
    return linked;
}

int main(void)
{
    app = app_open();
    cl_program library =
        link_pair(compile("int tens(void) { return DIGIT * 10; }", "-DDIGIT=2"),
                  compile("int ones(void) { return DIGIT; }", "-D DIGIT=3"), "-create-library");
    cl_program user =
        compile("#include \"parts.h\"\n"
                "kernel void answer(global int *out) { *out = BASE + tens() + ones(); }",
                NULL);
    oracle_run(&app, link_pair(user, library, NULL), "answer", 123);
    return 0;
}
