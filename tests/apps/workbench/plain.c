/* Two launches of `scale`, whose macros make it slow, wrong or broken, and one of `probe`, whose
 * last argument chooses a fault. With an argument, `probe` runs twice. */
#include "tests/apps/support/app.h"

enum {
    N = 64,
    GROUP = 2
};

static const char scale_source[] =
    "#define ROUNDS 4000\n"
    "#define PRECISION float\n"
    "typedef PRECISION real;\n"
    "kernel void scale(global real *out, global const real *in, int n, float factor)\n"
    "{\n"
    "    size_t i = get_global_id(0);\n"
    "    volatile int waste = 0;\n"
    "    for (int round = 0; round < ROUNDS || FAULT == 3; round++)\n"
    "        waste++;\n"
    "#if FAULT == 1\n"
    "    factor++;\n"
    "#elif FAULT == 2\n"
    "    *(volatile global int *)(ulong)n = 1;\n"
    "#elif FAULT == 4\n"
    "#error this one does not build\n"
    "#endif\n"
    "    if (i < n)\n"
    "        out[i] += in[i] * factor;\n"
    "}\n";

static const char probe_source[] =
    "kernel void probe(global float *out, global const float *in, global float *part,\n"
    "                  local float *tile, int fault)\n"
    "{\n"
    "    size_t i = get_global_id(0), n = get_global_size(0);\n"
    "    tile[get_local_id(0)] = in[i];\n"
    "    out[i] = tile[get_local_id(0)] + 1;\n"
    "    if (i != 5)\n"
    "        return;\n"
    "    if (fault == 1) out[n + 2] = 7;\n"
    "    if (fault == 2) out[-1] = 7;\n"
    "    if (fault == 3) ((global float *)in)[i] = 7;\n"
    "    if (fault == 4) out[i] = NAN;\n"
    "    if (fault == 5) out[i] = -INFINITY;\n"
    "    if (fault == 6) out[i] = ++((local uchar *)tile)[8]; /* never set */\n"
    "    if (fault == 7) part[n] = 7;\n"
    "}\n";

static void launch(const struct app *app, cl_kernel kernel)
{
    CHECK(clEnqueueNDRangeKernel(app->queue, kernel, 1, NULL, &(size_t){N}, &(size_t){GROUP}, 0,
                                 NULL, NULL));
}

int main(int argc, char **argv)
{
    (void)argv;
    struct app app = app_open();
    cl_float ramp[N];
    for (int i = 0; i < N; i++)
        ramp[i] = (cl_float)i;
    cl_mem in = app_buffer(&app, sizeof ramp, ramp);
    cl_mem out = app_buffer(&app, sizeof ramp, NULL);
    cl_mem parent = app_buffer(&app, 4096, NULL);
    cl_mem part = CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                         &(cl_buffer_region){1024, sizeof ramp});
    cl_int n = N, fault = 0;
    cl_float factor = 0.5F;

    cl_kernel scale =
        CREATE(clCreateKernel, app_program(&app, scale_source, "-D FAULT=0"), "scale");
    ARG(scale, 0, out);
    ARG(scale, 1, in);
    ARG(scale, 2, n);
    ARG(scale, 3, factor);
    launch(&app, scale);
    launch(&app, scale);

    cl_kernel probe = app_kernel(&app, probe_source, "probe");
    ARG(probe, 0, out);
    ARG(probe, 1, in);
    ARG(probe, 2, part);
    CHECK(clSetKernelArg(probe, 3, 2 * GROUP * sizeof(cl_float), NULL));
    ARG(probe, 4, fault);
    launch(&app, probe);
    if (argc > 1)
        launch(&app, probe);
    app_read(&app, out, sizeof ramp, ramp);
    EXPECT(ramp[N - 1] == N);
    return 0;
}
