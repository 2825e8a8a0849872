/* hail FILE 1|2: fills many slots of the log, forks if it is to be 2 processes, and fills more on
 * two threads of each, which is killed meanwhile. One thread sets even numbers as an argument, the
 * other odd ones, and each now and then a new buffer. FILE gets four words: how many of its numbers
 * each thread has seen accepted. */
#include "tests/apps/support/app.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ENOUGH = 15000,
    BUFFER_EVERY = 500
};

static struct app app;
static cl_kernel kernels[2];
static atomic_uint *counts;

static void *set_numbers(void *argument)
{
    size_t thread = (size_t)((cl_kernel *)argument - kernels);
    for (cl_uint i = 0; i < 2 * ENOUGH; i++) {
        cl_uint number = 2 * i + (cl_uint)thread;
        ARG(kernels[thread], 2, number);
        counts[thread] = i + 1;
        if (counts[0] >= ENOUGH && counts[1] >= ENOUGH)
            raise(SIGKILL);
        if (i % BUFFER_EVERY == 0) {
            cl_mem buffer = CREATE(clCreateBuffer, app.context, CL_MEM_READ_WRITE, 4, NULL);
            ARG(kernels[thread], 0, buffer);
            CHECK(clReleaseMemObject(buffer));
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    EXPECT(argc == 3);
    int file = open(argv[1], O_RDWR | O_CREAT, 0600);
    EXPECT(file >= 0 && ftruncate(file, 4 * sizeof *counts) == 0);
    counts = mmap(NULL, 4 * sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    EXPECT(counts != MAP_FAILED);
    app = app_open();
    for (size_t i = 0; i < COUNT(kernels); i++)
        kernels[i] = app_scale_add(&app);
    for (cl_uint i = 0, count; i < ENOUGH; i++)
        CHECK(clGetPlatformIDs(0, NULL, &count));
    if (strcmp(argv[2], "2") == 0) {
        pid_t child = fork();
        EXPECT(child == 0 || (child > 0 && waitpid(child, NULL, 0) == child));
        counts += child ? 0 : 2;
    }
    pthread_t other;
    EXPECT(pthread_create(&other, NULL, set_numbers, &kernels[1]) == 0);
    set_numbers(&kernels[0]);
    pthread_join(other, NULL);
    return 1;
}
