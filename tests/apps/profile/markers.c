/* markers [alone]: uses every marker around six launches, or, with `alone`, without OpenCL. */
#include "tests/apps/support/app.h"

#include <clcapture/markers.h>
#include <errno.h>
#include <pthread.h>

#define ELEMENTS 64

static void *stop_range(void *range)
{
    clcapture_stop(*(uint64_t *)range);
    return NULL;
}

int main(int argc, char **argv)
{
    (void)argv;
    errno = EDOM;
    clcapture_mark("before OpenCL");
    clcapture_pop();
    clcapture_stop(12345);
    clcapture_push("setup");
    EXPECT(errno == EDOM);
    if (argc > 1)
        return 0;

    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_mem out = app_ramp(&app, ELEMENTS, 0, 0), in = app_ramp(&app, ELEMENTS, 0, 1);
    clcapture_name_buffer(out, "totals");
    clcapture_name_buffer(out, "second name");
    clcapture_name_buffer(&app, "no buffer");
    app_scale_add_args(kernel, out, in, 1);
    clcapture_pop();

    app_launch(&app, kernel, ELEMENTS);
    clcapture_push("outer");
    app_launch(&app, kernel, ELEMENTS);
    char reused[] = "inner";
    clcapture_push(reused);
    reused[0] = '?';
    app_launch(&app, kernel, ELEMENTS);
    clcapture_pop();
    uint64_t range = clcapture_start("span");
    clcapture_pop();
    app_launch(&app, kernel, ELEMENTS);
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, stop_range, &range) == 0);
    EXPECT(pthread_join(thread, NULL) == 0);

    clcapture_pause();
    app_launch(&app, kernel, ELEMENTS);
    cl_mem made_while_paused = app_ramp(&app, ELEMENTS, 0, 2);
    app_scale_add_args(kernel, out, made_while_paused, 1);
    clcapture_resume();
    clcapture_push("never popped");
    clcapture_mark(NULL);
    app_launch(&app, kernel, ELEMENTS);
    app_expect_ramp(&app, out, ELEMENTS, 0, 7);
    return 0;
}
