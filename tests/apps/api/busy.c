/* Makes calls on several threads until the churning plug-in, whose path it is given, is done. */
#include "tests/apps/support/app.h"

#include <dlfcn.h>
#include <pthread.h>

static struct app app;
static bool (*done)(void);

static void *work(void *unused)
{
    cl_command_queue queue = app_queue(&app, 0);
    cl_mem buffer = app_buffer(&app, 4, NULL);
    cl_int value;
    while (!done()) {
        CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL));
        CHECK(clFlush(queue));
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t threads[4];
    app = app_open();
    void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) : NULL;
    EXPECT(plugin);
    done = (bool (*)(void))dlsym(plugin, "churn_done");
    for (size_t i = 0; i < COUNT(threads); i++)
        EXPECT(pthread_create(&threads[i], NULL, work, NULL) == 0);
    for (size_t i = 0; i < COUNT(threads); i++)
        EXPECT(pthread_join(threads[i], NULL) == 0);
    return 0;
}
