/* usage: chatter NUMBER [gated]. A kernel prints the number while a thread of the app prints too.
 */
#include "tests/apps/support/app.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static const char source[] = "kernel void talk(int number)\n"
                             "{\n"
                             "    printf(\"item %d says %d\\n\", (int)get_global_id(0), number);\n"
                             "}\n";

static atomic_bool done;

static void *chat(void *unused)
{
    for (int i = 0; i == 0 || (!done && i < 10000); i++) {
        EXPECT(write(STDOUT_FILENO, "#", 1) == 1);
        usleep(200);
    }
    return unused;
}

int main(int argc, char **argv)
{
    EXPECT(argc >= 2);
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "talk");
    cl_event gate = argc > 2 ? CREATE(clCreateUserEvent, app.context) : NULL;
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, chat, NULL) == 0);
    for (cl_int i = 0; i < 2; i++) {
        cl_int number = i * (cl_int)strtol(argv[1], NULL, 10);
        ARG(kernel, 0, number);
        CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 1, NULL, &(size_t){3}, &(size_t){1},
                                     gate != NULL, gate ? &gate : NULL, NULL));
    }
    if (gate)
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(app.queue));
    done = true;
    EXPECT(pthread_join(thread, NULL) == 0);
    return 0;
}
