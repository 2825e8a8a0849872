/* scenes SCENE [COUNT]: small apps that put a replayer in each of its situations. */
#include "tests/apps/support/app.h"

#define ELEMENTS 64
#define STENCIL_ELEMENTS 32768

static const char source[] =
    "/* Does nothing wrong until a replay sets `crash` or `hang` to its `number`, or `spin`. */\n"
    "kernel void act(volatile global int *out, int number, int crash, int hang, int spin) {\n"
    "    if (number == crash) out[(long)crash << 44] = 1;\n"
    "    while (number == hang) out[0] = 1;\n"
    "    for (int i = 0; i < spin; i++) out[get_global_id(0)] += 0;\n"
    "    out[get_global_id(0)] += number;\n"
    "}\n"
    "kernel void speak(int number) { printf(\"speaking %d\\n\", number); }\n"
    "kernel void mute(int number) {}\n"
    "kernel void smooth(global uint *out, global const uint *in) {\n"
    "    size_t i = get_global_id(0) + 1;\n"
    "    out[i] = in[i - 1] + 3 * in[i] + in[i + 1];\n"
    "}\n";

static void act(const struct app *app, cl_program program, cl_mem out, cl_int number)
{
    cl_kernel kernel = CREATE(clCreateKernel, program, "act");
    cl_int never = 0;
    ARG(kernel, 0, out);
    ARG(kernel, 1, number);
    for (cl_uint i = 2; i <= 4; i++)
        ARG(kernel, i, never);
    app_launch(app, kernel, ELEMENTS);
    CHECK(clReleaseKernel(kernel));
}

static void acts(const struct app *app, cl_program program, int count)
{
    cl_mem out = app_ramp(app, ELEMENTS, 0, 1);
    for (int i = 1; i <= count; i++)
        act(app, program, out, i);
    app_expect_ramp(app, out, ELEMENTS, count * (count + 1) / 2, 1);
}

/* Its result is never the same twice. */
static const char clock_source[] = "kernel void tick(global int *out) {\n"
                                   "    ulong now = __builtin_readcyclecounter();\n"
                                   "    out[0] = now, out[1] = now >> 32;\n"
                                   "}\n";

/* Launch 0 is not deterministic. Launch 1 inherits from it, and launch 2 does not. */
static void unsteady(const struct app *app, cl_program program)
{
    cl_mem tainted = app_ramp(app, ELEMENTS, 0, 1), clean = app_ramp(app, ELEMENTS, 0, 1);
    cl_kernel tick = app_kernel(app, clock_source, "tick");
    ARG(tick, 0, tainted);
    app_launch(app, tick, 1);
    act(app, program, tainted, 1);
    act(app, program, clean, 2);
    cl_int values[ELEMENTS];
    app_read(app, tainted, sizeof values, values);
    app_expect_ramp(app, clean, ELEMENTS, 2, 1);
}

static void without_memory(const struct app *app, cl_program program, const char *name)
{
    cl_kernel kernel = CREATE(clCreateKernel, program, name);
    cl_int number = 7;
    ARG(kernel, 0, number);
    app_launch(app, kernel, 1);
}

/* Its second buffer is never initialised, and the kernel leaves both ends of it alone. */
static void stencil(const struct app *app, cl_program program, int count)
{
    static cl_uint values[STENCIL_ELEMENTS];
    for (size_t i = 1; i < COUNT(values); i++)
        values[i] = values[i - 1] * 1664525 + 1013904223;
    cl_mem buffers[] = {app_buffer(app, sizeof values, values),
                        CREATE(clCreateBuffer, app->context, 0, sizeof values, NULL)};
    cl_kernel kernel = CREATE(clCreateKernel, program, "smooth");
    for (int i = 0; i < count; i++) {
        CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffers[(i + 1) % 2]));
        CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void *)&buffers[i % 2]));
        app_launch(app, kernel, STENCIL_ELEMENTS - 2);
    }
    app_read(app, buffers[count % 2], sizeof values, values);
}

int main(int argc, char **argv)
{
    EXPECT(argc > 1);
    int count = argc > 2 ? atoi(argv[2]) : 3;
    struct app app = app_open();
    cl_program program = app_program(&app, source, "");
    if (strcmp(argv[1], "acts") == 0)
        acts(&app, program, count);
    else if (strcmp(argv[1], "unsteady") == 0)
        unsteady(&app, program);
    else if (strcmp(argv[1], "speak") == 0 || strcmp(argv[1], "mute") == 0)
        without_memory(&app, program, argv[1]);
    else
        stencil(&app, program, count);
    CHECK(clFinish(app.queue));
    return 0;
}
