/* corners CASE: small apps whose results depend on more than a launch's arguments show. */
#include "tests/apps/support/app.h"

enum {
    WORDS = 256
};

static const char source[] =
    "kernel void count(global int *out) { out[get_global_id(0)] = get_global_id(0) + 1; }\n"
    "kernel void align(global int *out) { out[0] = (size_t)out % 64; }\n"
    "/* No word of its result looks like an address. */\n"
    "kernel void scramble(global int *out) { out[0] = ((size_t)out >> 6) * 2654435761u >> 7; }\n"
    "kernel void say(global int *out) { printf(\"word %d\\n\", out[get_global_id(0)]); }\n";

static struct app app;
static cl_int host[WORDS];

static void launch(const char *name, cl_mem out, size_t count)
{
    cl_kernel kernel = app_kernel(&app, source, name);
    ARG(kernel, 0, out);
    app_launch(&app, kernel, count);
}

static void misaligned(void)
{
    static _Alignas(4096) cl_int array[WORDS + 1];
    cl_mem out = CREATE(clCreateBuffer, app.context, CL_MEM_USE_HOST_PTR, sizeof host, array + 1);
    launch("align", out, 1);
    app_read(&app, out, sizeof host, host);
    EXPECT(host[0] == sizeof *array);
}

/* Reads a buffer of which it wrote half, and whose rest is what the heap held. */
static void junk(void)
{
    for (int i = 0; i < 64; i++) {
        cl_mem old = app_ramp(&app, WORDS, 7, 1);
        app_expect_ramp(&app, old, WORDS, 7, 1);
        CHECK(clReleaseMemObject(old));
    }
    cl_mem half = CREATE(clCreateBuffer, app.context, 0, sizeof host, NULL);
    CHECK(clEnqueueWriteBuffer(app.queue, half, CL_TRUE, 0, sizeof host / 2, host, 0, NULL, NULL));
    app_read(&app, half, sizeof host, host);
    launch("count", half, 4);
    app_read(&app, half, sizeof host, host);
}

/* A rectangle goes into SVM, the host adds a word, and all of it goes on through a copy. */
static void through_svm(void)
{
    cl_int *fine =
        clSVMAlloc(app.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof host, 0);
    cl_int *coarse = clSVMAlloc(app.context, CL_MEM_READ_WRITE, sizeof host, 0);
    cl_mem out = app_buffer(&app, sizeof host, NULL);
    EXPECT(fine && coarse);
    launch("count", out, WORDS);
    CHECK(clEnqueueSVMMemFill(app.queue, fine, &(cl_int){-1}, 4, sizeof host, 0, NULL, NULL));
    CHECK(clEnqueueReadBufferRect(app.queue, out, CL_FALSE, (size_t[3]){0}, (size_t[]){8, 1, 1},
                                  (size_t[]){12, 2, 2}, 16, 64, 32, 128, fine, 0, NULL, NULL));
    cl_kernel kernel = app_kernel(&app, source, "count");
    CHECK(clSetKernelArgSVMPointer(kernel, 0, fine));
    app_launch(&app, kernel, 2);
    CHECK(clFinish(app.queue));
    fine[3] = 99;
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_FALSE, coarse, fine, sizeof host, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, host, coarse, sizeof host, 0, NULL, NULL));
    EXPECT(host[3] == 99 && host[42] == 1 && host[82] == 21);
    fine[4] = 98;
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, host, fine, sizeof host, 0, NULL, NULL));
}

/* Its kernel follows a pointer into the app's own memory. */
static void system_pointer(void)
{
    cl_int **link = (cl_int **)clSVMAlloc(
        app.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *link, 0);
    cl_kernel kernel = app_kernel(&app,
                                  "typedef struct { global int *to; } link;\n"
                                  "kernel void follow(global link *from) { *from->to = 5; }",
                                  "follow");
    EXPECT(link);
    *link = host;
    CHECK(clSetKernelArgSVMPointer(kernel, 0, (const void *)link));
    app_launch(&app, kernel, 1);
    CHECK(clFinish(app.queue));
    EXPECT(host[0] == 5);
}

/* Each round has 64 KiB that do not compress. */
static void long_run(void)
{
    static cl_uint noise[1 << 14];
    cl_mem out = app_buffer(&app, sizeof noise, NULL);
    cl_kernel kernel = app_kernel(&app, source, "count");
    ARG(kernel, 0, out);
    for (cl_uint round = 0, state = 1; round < 100; round++) {
        for (size_t i = 0; i < COUNT(noise); i++)
            noise[i] = state = state * 1664525 + 1013904223;
        CHECK(clEnqueueWriteBuffer(app.queue, out, CL_TRUE, 0, sizeof noise, noise, 0, NULL, NULL));
        app_launch(&app, kernel, 4);
        app_read(&app, out, sizeof host, host);
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    app = app_open();
    if (strcmp(argv[1], "misaligned") == 0) {
        misaligned();
    } else if (strcmp(argv[1], "junk") == 0) {
        junk();
    } else if (strcmp(argv[1], "svm") == 0) {
        through_svm();
    } else if (strcmp(argv[1], "system") == 0) {
        system_pointer();
    } else if (strcmp(argv[1], "long") == 0) {
        long_run();
    } else {
        cl_mem out = app_ramp(&app, WORDS, 0, 1);
        launch(argv[1], out, strcmp(argv[1], "say") == 0 ? 3 : 1);
        app_read(&app, out, sizeof host, host);
    }
    return 0;
}
