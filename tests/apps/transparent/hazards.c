/* Legal habits that a capture could turn into a crash, a deadlock or a wrong verdict. */
#include "tests/apps/support/app.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    N = 8,
    SIZE = 64 << 10,
    LARGE = 33 << 20 /* malloc() gives so much back to the system at once */
};

static struct app app;
static cl_kernel kernel;
static cl_mem data;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int entered, left;

static void CL_CALLBACK take_lock(cl_mem memory, void *unused)
{
    (void)memory, (void)unused;
    entered++;
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    left++;
}

/* It never blocks a thread of the driver, which may have only one. */
static void CL_CALLBACK take_lock_for_event(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)status;
    char name[16];
    EXPECT(pthread_getname_np(pthread_self(), name, sizeof name) == 0);
    if (strcmp(name, "clc-watcher") == 0)
        take_lock(NULL, unused);
    else
        entered = left = 1;
}

static void await(const atomic_int *flag)
{
    while (!*flag)
        usleep(1000);
}

static void hold_lock(void)
{
    entered = left = 0;
    pthread_mutex_lock(&lock);
}

static void unlock_and_finish(const char *what)
{
    pthread_mutex_unlock(&lock);
    await(&left);
    CHECK(clFinish(app.queue));
    puts(what);
}

static void destructor_wants_lock(void)
{
    cl_mem doomed = CREATE(clCreateBuffer, app.context, 0, LARGE, NULL);
    CHECK(clSetMemObjectDestructorCallback(doomed, take_lock, NULL));
    hold_lock();
    CHECK(clEnqueueFillBuffer(app.queue, doomed, &(cl_int){1}, sizeof(cl_int), 0, LARGE, 0, NULL,
                              NULL));
    /* A release that came after the fill would run the callback on this thread. */
    pthread_mutex_unlock(&lock);
    CHECK(clReleaseMemObject(doomed));
    pthread_mutex_lock(&lock);
    app_launch(&app, kernel, N);
    CHECK(clFlush(app.queue));
    unlock_and_finish("destructor");
}

static void callback_blocks(void)
{
    cl_event start = CREATE(clCreateUserEvent, app.context), event;
    CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 1, NULL, &(size_t){N}, &(size_t){1}, 1, &start,
                                 &event));
    CHECK(clSetEventCallback(event, CL_COMPLETE, take_lock_for_event, NULL));
    hold_lock();
    CHECK(clSetUserEventStatus(start, CL_COMPLETE));
    CHECK(clFlush(app.queue));
    await(&entered);
    struct app other = app;
    other.queue = app_queue(&app, 0);
    cl_mem own = app_ramp(&other, N, 0, 1);
    app_scale_add_args(kernel, own, own, 1);
    app_launch(&other, kernel, N);
    app_expect_ramp(&other, own, N, 0, 2);
    unlock_and_finish("callback");
}

static void read_into_memory_that_goes(void)
{
    cl_mem source = app_buffer(&app, SIZE, NULL);
    cl_mem pinned = CREATE(clCreateBuffer, app.context, CL_MEM_ALLOC_HOST_PTR, LARGE, NULL);
    char *host = CREATE(clEnqueueMapBuffer, app.queue, pinned, CL_TRUE, CL_MAP_WRITE, 0, SIZE, 0,
                        NULL, NULL);
    cl_event start = CREATE(clCreateUserEvent, app.context);
    CHECK(clEnqueueReadBuffer(app.queue, source, CL_FALSE, 0, SIZE, host, 1, &start, NULL));
    CHECK(clEnqueueUnmapMemObject(app.queue, pinned, host, 0, NULL, NULL));
    CHECK(clEnqueueCopyBuffer(app.queue, pinned, source, 0, 0, SIZE, 0, NULL, NULL));
    CHECK(clReleaseMemObject(pinned));
    CHECK(clSetUserEventStatus(start, CL_COMPLETE));
    CHECK(clFinish(app.queue));

    cl_command_queue timed = app_queue(&app, CL_QUEUE_PROFILING_ENABLE);
    host = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_event read;
    cl_ulong end;
    CHECK(clEnqueueReadBuffer(timed, source, CL_FALSE, 0, SIZE, host, 0, NULL, &read));
    CHECK(clFlush(timed));
    while (clGetEventProfilingInfo(read, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
        usleep(1000);
    EXPECT(mprotect(host, SIZE, PROT_NONE) == 0);
    CHECK(clFinish(timed));

    EXPECT(mprotect(host, SIZE / 2, PROT_READ | PROT_WRITE) == 0);
    CREATE(clCreateBuffer, app.context, CL_MEM_USE_HOST_PTR, SIZE, host);
    puts("host memory");
}

static void *write_while_cancelled(void *unused)
{
    static const cl_int values[N] = {8, 1, 7, 2};
    pthread_cancel(pthread_self());
    left = clEnqueueWriteBuffer(app.queue, data, CL_FALSE, 0, sizeof values, values, 0, NULL,
                                NULL) == CL_SUCCESS;
    return unused;
}

/* Under capture, a free waits for another thread's launch. */
static void *free_while_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    for (entered = 1; !left; sched_yield())
        clSVMFree(app.context, NULL);
    return unused;
}

static void thread_is_cancelled(void)
{
    pthread_t thread;
    left = 0;
    EXPECT(pthread_create(&thread, NULL, write_while_cancelled, NULL) == 0);
    EXPECT(pthread_join(thread, NULL) == 0 && left);
    left = 0;
    EXPECT(pthread_create(&thread, NULL, free_while_cancelled, NULL) == 0);
    await(&entered);
    app_launch(&app, kernel, N);
    left = 1;
    EXPECT(pthread_join(thread, NULL) == 0);
    CHECK(clFinish(app.queue));
}

int main(void)
{
    app = app_open();
    kernel = app_scale_add(&app);
    data = app_ramp(&app, N, 0, 1);
    app_scale_add_args(kernel, data, data, 1);
    thread_is_cancelled();
    destructor_wants_lock();
    callback_blocks();
    read_into_memory_that_goes();
    return 0;
}
