/* OpenCL calls from a constructor, from handlers that atexit runs early and late, and from main. */
#include "tests/apps/support/observe.h"

enum {
    N = 8
};

static struct app app;
static cl_kernel kernel;
static cl_mem buffer;

static void twice(const char *where)
{
    app_launch(&app, kernel, N);
    app_expect_ramp(&app, buffer, N, 0, 1 << app_launches);
    puts(where);
}

static void early_handler(void)
{
    twice("atexit, registered in main");
}

/* This one runs after every handler that the driver and its layers have registered. */
static void late_handler(void)
{
    QUERY(clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    SHOW(clReleaseMemObject(buffer));
}

__attribute__((constructor)) static void start(void)
{
    EXPECT(atexit(late_handler) == 0);
    app = app_open();
    kernel = app_scale_add(&app);
    buffer = app_ramp(&app, N, 0, 1);
    app_scale_add_args(kernel, buffer, buffer, 1);
    twice("constructor");
}

int main(void)
{
    EXPECT(atexit(early_handler) == 0);
    twice("main");
    return 0;
}
