/* Launches whose memory holds more than they need. The first argument names a scene, and the second
 * seeds its data. Run it with MALLOC_PERTURB_ to choose what new buffers hold. */
#include "tests/apps/support/app.h"

enum {
    N = 20000,
    BYTES = N * sizeof(cl_float)
};

static const char source[] =
    "typedef struct { char tag; float scale; } Scale;\n"
    "kernel void smooth(global float *out, global const float *in, Scale by) {\n"
    "    size_t i = get_global_id(0) + 1;\n"
    "    out[i] = (in[i - 1] + in[i + 1]) * by.scale;\n"
    "}\n"
    "kernel void noise(global uchar *out, global const float *in) {\n"
    "    size_t i = get_global_id(0);\n"
    "    global uchar *at = out + i;\n"
    "    *at = i % 16 == 7 ? 0 : as_uint(in[i + 1]) * 2654435761u >> 24;\n"
    "}\n"
    "kernel void widen(global int *out, global const uchar *in) {\n"
    "    size_t i = get_global_id(0);\n"
    "    out[i] = in[i] * 3;\n"
    "    if (i % 5000 == 0) printf(\"item %d\\n\", (int)i);\n"
    "}\n"
    "kernel void mask(global uchar *out) {\n"
    "    size_t i = get_global_id(0);\n"
    "    out[i] = (i / 23 * 2654435761u >> 9) % 3 ? 0x5b : 0;\n"
    "}\n"
    "kernel void weigh(global Scale *out, global const Scale *in) {\n"
    "    out[get_global_id(0)] = in[get_global_id(0)];\n"
    "}\n"
    "kernel void copy(global int *out, global const int *in) {\n"
    "    out[get_global_id(0)] = in[get_global_id(0)];\n"
    "}\n"
    "kernel void bump(global int *sums) { sums[get_global_id(0)] += 1; }\n"
    "kernel void chain(global ulong *nodes) { nodes[get_global_id(0)] = (ulong)(nodes + 3); }\n";

static struct app app;
static cl_program program;
static cl_mem input;

static cl_mem fresh(size_t size)
{
    return CREATE(clCreateBuffer, app.context, CL_MEM_READ_WRITE, size, NULL);
}

static void run(const char *name, size_t count, cl_mem out, cl_mem in)
{
    cl_kernel kernel = CREATE(clCreateKernel, program, name);
    struct {
        cl_char tag;
        cl_float scale;
    } *by = malloc(sizeof *by);
    EXPECT(by);
    by->tag = 1;
    by->scale = 0.5F;
    ARG(kernel, 0, out);
    if (in)
        ARG(kernel, 1, in);
    if (strcmp(name, "smooth") == 0)
        ARG(kernel, 2, *by);
    app_launch(&app, kernel, count);
    CHECK(clFinish(app.queue));
    free(by);
}

/* Each buffer keeps some bytes that nothing wrote, and the app reads none of them. */
static void partial(void)
{
    static cl_int sums[N];
    cl_mem smooth = fresh(BYTES), bytes = fresh(N), wide = fresh(BYTES);
    run("smooth", N - 2, smooth, input);
    run("noise", N / 2, bytes, smooth);
    run("widen", N / 2, wide, bytes);
    if (getenv("AGAIN"))
        run("bump", 4, wide, NULL);
    app_read(&app, wide, BYTES / 2, sums);
}

static void longer(void)
{
    run("bump", 4, app_buffer(&app, 16, NULL), NULL);
    partial();
}

/* A buffer starts with the very values that its launch is going to write. */
static void recycled(void)
{
    cl_mem bytes = app_buffer(&app, N, NULL);
    for (int round = 0; round < 8; round++) {
        cl_mem smooth = fresh(BYTES);
        run("smooth", N - 2, smooth, input);
        run("noise", N / 2, bytes, smooth);
        CHECK(clReleaseMemObject(smooth));
    }
}

static void unwritten(void)
{
    run("bump", N, fresh(BYTES), NULL);
}

static void copied(void)
{
    static cl_int old[N];
    memset(old, 1, sizeof old);
    run("copy", N, app_buffer(&app, BYTES, old), fresh(BYTES));
}

/* Launch 1 gets half of a pool, and overwrites all but the ends of a buffer that held a secret. */
static void pool(void)
{
    static char secret[1 << 18];
    for (size_t i = 8; i + 8 < BYTES; i += 8)
        memcpy(secret + i, "SECRET!", 8);
    cl_mem whole = app_buffer(&app, sizeof secret, secret), out = app_buffer(&app, BYTES, secret);
    cl_buffer_region region = {sizeof secret / 2, BYTES};
    cl_mem half = CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    run("smooth", N - 2, half, input);
    run("smooth", N - 2, out, half);
}

/* Long runs of its results may equal the junk under them. */
static void mask(void)
{
    static cl_uchar bytes[N];
    cl_mem out = fresh(N);
    run("mask", N, out, NULL);
    app_read(&app, out, N, bytes);
}

/* Junk in the padding of an array goes to the device and comes back. */
static void padded(void)
{
    struct {
        cl_char tag;
        cl_float scale;
    } *items = malloc(N * sizeof *items);
    EXPECT(items);
    for (size_t i = 0; i < N; i++) {
        items[i].tag = 1;
        items[i].scale = 2;
    }
    cl_mem out = fresh(N * sizeof *items);
    run("weigh", N, out, app_buffer(&app, N * sizeof *items, items));
    app_read(&app, out, N * sizeof *items, items);
    free(items);
}

/* The app reads more than was written. */
static void tail(void)
{
    static cl_float values[N];
    cl_mem out = fresh(BYTES);
    run("smooth", N / 2, out, input);
    app_read(&app, out, BYTES, values);
}

/* Two independent launches, in the order that REVERSED chooses. */
static void either(void)
{
    for (int i = 0; i < 2; i++)
        run("bump", i == !getenv("REVERSED") ? 4 : 8, app_buffer(&app, 32, NULL), NULL);
}

static void pointers(void)
{
    void *nodes = clSVMAlloc(app.context, CL_MEM_READ_WRITE, 256, 0);
    cl_kernel kernel = CREATE(clCreateKernel, program, "chain");
    CHECK(clSetKernelArgSVMPointer(kernel, 0, nodes));
    app_launch(&app, kernel, 8);
    cl_ulong links[8];
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, links, nodes, sizeof links, 0, NULL, NULL));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"partial", partial},     {"longer", longer}, {"recycled", recycled},
                  {"unwritten", unwritten}, {"copied", copied}, {"pool", pool},
                  {"pointers", pointers},   {"mask", mask},     {"padded", padded},
                  {"tail", tail},           {"either", either}};
    static cl_float values[N];
    EXPECT(argc > 2);
    uint32_t state = (uint32_t)strtoul(argv[2], NULL, 10);
    for (size_t i = 0; i < N; i++)
        values[i] = (float)((state = state * 1664525 + 1013904223) >> 8) / 7;
    app = app_open();
    program = app_program(&app, source, "");
    input = app_buffer(&app, BYTES, values);
    for (size_t i = 0; i < COUNT(scenes); i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    return 0;
}
