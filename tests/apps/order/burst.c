/* Enqueues COUNT launches at once: burst COUNT [die]. It then waits for them, or else goes on
 * slowly for a second, never waits, and is killed. */
#include "tests/apps/support/app.h"

#include <signal.h>
#include <unistd.h>

static void launch(const struct app *app, cl_kernel kernel, long count)
{
    for (long i = 0; i < count; i++)
        app_launch(app, kernel, 1);
    CHECK(clFlush(app->queue));
}

int main(int argc, char **argv)
{
    EXPECT(argc >= 2);
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    app_scale_add_args(kernel, app_ramp(&app, 1, 0, 1), app_ramp(&app, 1, 1, 1), 1);
    launch(&app, kernel, 1);
    CHECK(clFinish(app.queue));
    launch(&app, kernel, strtol(argv[1], NULL, 10) - 1);
    for (int i = 0; argc > 2 && i < 10; i++) {
        usleep(100000);
        launch(&app, kernel, 64);
    }
    if (argc > 2)
        raise(SIGKILL);
    CHECK(clFinish(app.queue));
    return 0;
}
