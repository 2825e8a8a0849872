/* app [spin|kill|wrong]: four launches among all the markers of 0.1.0. `spin` gives a sampler
 * something to find, `kill` dies at the end, and `wrong` changes launch 2. */
#include "tests/apps/support/app.h"

#include <clcapture/markers.h>
#include <signal.h>
#include <time.h>

#ifdef CLCAPTURE_MARKER_LABEL
#error this must be compiled against the released header
#endif

#define ITEMS 64
/* More than one chunk. */
#define ELEMENTS 17000

static const char halve_source[] =
    "#ifndef HALF\n"
    "#define HALF 0.5f\n"
    "#endif\n"
    "kernel void halve(global float *half_of, global const int *in)\n"
    "{\n"
    "    half_of[get_global_id(0)] = HALF * in[get_global_id(0)];\n"
    "}\n";

__attribute__((noinline)) static void spin(void)
{
    for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;)
        for (volatile int i = 0; i < 100000; i++) {
        }
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    int second_factor = strcmp(mode, "wrong") == 0 ? 4 : 3;

    clcapture_push("setup");
    struct app app = app_open();
    cl_kernel scale_add = app_scale_add(&app), halve = app_kernel(&app, halve_source, "halve");
    cl_mem out = app_ramp(&app, ITEMS, 0, 0), in = app_ramp(&app, ELEMENTS, 0, 0);
    cl_mem halves = app_ramp(&app, ITEMS, 0, 0);
    cl_int ramp[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        ramp[i] = i;
    CHECK(clEnqueueWriteBuffer(app.queue, in, CL_TRUE, 0, sizeof ramp, ramp, 0, NULL, NULL));
    clcapture_name_buffer(out, "totals");
    clcapture_pop();

    uint64_t solve = clcapture_start("solve");
    app_scale_add_args(scale_add, out, in, 2);
    app_launch(&app, scale_add, ITEMS);
    clcapture_pause();
    app_launch(&app, scale_add, ITEMS);
    clcapture_resume();
    clcapture_push("last");
    app_scale_add_args(scale_add, out, in, second_factor);
    app_launch(&app, scale_add, ITEMS);
    clcapture_pop();
    clcapture_stop(solve);

    ARG(halve, 0, halves);
    ARG(halve, 1, out);
    app_launch(&app, halve, ITEMS);
    cl_float results[ITEMS];
    app_read(&app, halves, sizeof results, results);
    EXPECT(results[2] == (cl_float)(4 + second_factor));
    clcapture_mark("done");

    if (strcmp(mode, "spin") == 0)
        spin();
    if (strcmp(mode, "kill") == 0)
        EXPECT(raise(SIGKILL) == 0);
    app_close(&app);
    return 0;
}
