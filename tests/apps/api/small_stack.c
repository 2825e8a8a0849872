/* usage: small_stack thread|coroutine|cancel|exit
 * Makes every call, the first one too, on a stack of 16 KiB, of which it has used some already.
 * Only the build runs elsewhere, because PoCL's compiler needs more. */
#include "tests/apps/support/app.h"

#include <clcapture/markers.h>
#include <pthread.h>
#include <semaphore.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    STACK_SIZE = 16 << 10,
    COUNT_OF_INTS = 1 << 16
};

static struct app app;
static cl_kernel kernel;
static cl_mem out, in;
static sem_t waiting;

static void make_first_calls(void)
{
    cl_uint count;
    clcapture_push("first");
    CHECK(clGetPlatformIDs(0, NULL, &count));
    clcapture_pop();
}

static void work_on_small_stack(void)
{
    static cl_int result[4];
    volatile char used[4096] = {0};
    clcapture_push("work");
    for (volatile int i = 0; i < 30000000; i++)
        continue;
    app_launch(&app, kernel, 4);
    app_read(&app, out, sizeof result, result);
    clcapture_pop();
    EXPECT(result[3] == 6 + used[0]);
}

static void work_and_exit(void)
{
    work_on_small_stack();
    exit(0);
}

static void CL_CALLBACK wait_for_ever(cl_mem buffer, void *unused)
{
    (void)buffer, (void)unused;
    sem_post(&waiting);
    pause();
}

static void say_cleaned(void *text)
{
    puts(text);
}

static void be_cancelled_inside_a_call(void)
{
    cl_mem buffer = CREATE(clCreateBuffer, app.context, 0, 4, NULL);
    pthread_cleanup_push(say_cleaned, "cleaned up");
    CHECK(clSetMemObjectDestructorCallback(buffer, wait_for_ever, NULL));
    clReleaseMemObject(buffer);
    pthread_cleanup_pop(0);
}

static void *call(void *function)
{
    ((void (*)(void))function)();
    return NULL;
}

static void run_in_thread(void (*function)(void))
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    CHECK(pthread_attr_setstacksize(&attributes, STACK_SIZE));
    CHECK(pthread_create(&thread, &attributes, call, (void *)function));
    if (function == be_cancelled_inside_a_call) {
        sem_wait(&waiting);
        pthread_cancel(thread);
    }
    pthread_join(thread, NULL);
}

static void run_in_coroutine(void (*function)(void))
{
    static char stack[2 * STACK_SIZE], untouched[STACK_SIZE];
    static ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack + STACK_SIZE, .ss_size = STACK_SIZE};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, function, 0);
    swapcontext(&caller, &coroutine);
    EXPECT(memcmp(stack, untouched, STACK_SIZE) == 0);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    void (*run)(void (*)(void)) = strcmp(argv[1], "coroutine") ? run_in_thread : run_in_coroutine;
    sem_init(&waiting, 0, 0);
    run(make_first_calls);
    app = app_open();
    kernel = app_scale_add(&app);
    out = app_buffer(&app, COUNT_OF_INTS * sizeof(cl_int), NULL);
    in = app_ramp(&app, COUNT_OF_INTS, 0, 1);
    app_scale_add_args(kernel, out, in, 2);
    run(strcmp(argv[1], "exit") ? work_on_small_stack : work_and_exit);
    if (strcmp(argv[1], "cancel") == 0)
        run(be_cancelled_inside_a_call);
    return 0;
}
