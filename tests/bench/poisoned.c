/* usage: poisoned LAUNCHES
 * Steps 4 KiB of floats, with a table of 1 MiB that never changes. One launch half way through
 * makes a NaN, which all later ones spread. */
#include "tests/apps/support/app.h"

enum {
    ITEMS = 1024,
    TABLE_ITEMS = 1 << 18
};

static const char source[] =
    "kernel void advance(global float *out, global const float *in, global const float *table,\n"
    "                    int bad) {\n"
    "    int i = get_global_id(0);\n"
    "    out[i] = in[i] + sqrt(i == bad ? -table[i] : table[i]);\n"
    "}\n";

static cl_mem ones(const struct app *app, size_t count)
{
    cl_mem buffer = CREATE(clCreateBuffer, app->context, 0, count * sizeof(float), NULL);
    CHECK(clEnqueueFillBuffer(app->queue, buffer, &(float){1}, sizeof(float), 0,
                              count * sizeof(float), 0, NULL, NULL));
    return buffer;
}

int main(int argc, char **argv)
{
    int launches = argc > 1 ? atoi(argv[1]) : 10;
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "advance");
    cl_mem state[] = {ones(&app, ITEMS), ones(&app, ITEMS)}, table = ones(&app, TABLE_ITEMS);
    ARG(kernel, 2, table);
    for (int i = 0; i < launches; i++) {
        cl_int bad = i == launches / 2 ? 77 : -1;
        ARG(kernel, 0, state[i % 2]);
        ARG(kernel, 1, state[1 - i % 2]);
        ARG(kernel, 3, bad);
        app_launch(&app, kernel, ITEMS);
    }
    CHECK(clFinish(app.queue));
    return 0;
}
