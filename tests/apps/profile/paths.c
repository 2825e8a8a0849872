/* paths [crash] LIBRARY...: launches from an inlined function, then from each library in turn. */
#include "tests/apps/support/app.h"

#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

static const size_t global = 64, local = 1;

__attribute__((always_inline)) static inline void inlined_step(struct app *app, cl_kernel kernel)
{
    CHECK(clEnqueueNDRangeKernel(app->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

__attribute__((noinline)) static void solve(struct app *app, cl_kernel kernel)
{
    inlined_step(app, kernel);
    CHECK(clFinish(app->queue));
}

/* A library's name may be relative to a directory that the app has since left. */
static void launch_from_library(const char *path, struct app *app, cl_kernel kernel)
{
    char directory[4096];
    void *library = dlopen(path, RTLD_NOW);
    EXPECT(library && getcwd(directory, sizeof directory) && chdir("/") == 0);
    void (*run)(cl_command_queue, cl_kernel) =
        (void (*)(cl_command_queue, cl_kernel))dlsym(library, "plugin_run");
    run(app->queue, kernel);
    CHECK(clFinish(app->queue));
    EXPECT(dlclose(library) == 0 && chdir(directory) == 0);
}

int main(int argc, char **argv)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    app_scale_add_args(kernel, app_ramp(&app, global, 0, 0), app_ramp(&app, global, 0, 1), 1);
    solve(&app, kernel);
    bool crash = argc > 1 && strcmp(argv[1], "crash") == 0;
    for (int i = 1 + crash; i < argc; i++)
        launch_from_library(argv[i], &app, kernel);
    if (crash)
        raise(SIGKILL);
    return 0;
}
