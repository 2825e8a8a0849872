/* A tracer plug-in: reports the largest buffer, the slowest call and the time spent in kernels.
 *
 *     clcapture -o run1 --tracer build/examples/tracer/libtracer.so ./app
 */
#include <clcapture/opencl.h>

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static struct totals {
    pthread_mutex_t lock;
    size_t largest_buffer;
    const char *slowest_function;
    uint64_t slowest_ns, kernels, kernel_ns;
} totals = {.lock = PTHREAD_MUTEX_INITIALIZER, .slowest_function = "none"};

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static void before(void *data, const struct clcapture_call *call, uint64_t *start)
{
    (void)data, (void)call;
    *start = now();
}

static void after(void *data, const struct clcapture_call *call, uint64_t start)
{
    struct totals *sums = data;
    uint64_t duration = now() - start;
    pthread_mutex_lock(&sums->lock);
    if (duration > sums->slowest_ns) {
        sums->slowest_ns = duration;
        sums->slowest_function = call->function;
    }
    if (call->function_id == CLCAPTURE_ID_clCreateBuffer && call->status == CL_SUCCESS &&
        CLCAPTURE_ARGS(call, clCreateBuffer)->size > sums->largest_buffer)
        sums->largest_buffer = CLCAPTURE_ARGS(call, clCreateBuffer)->size;
    pthread_mutex_unlock(&sums->lock);
}

static void commands(void *data, const struct clcapture_command *const *batch, size_t count,
                     uint64_t dropped)
{
    struct totals *sums = data;
    pthread_mutex_lock(&sums->lock);
    sums->kernels += count + dropped;
    for (size_t i = 0; i < count; i++)
        sums->kernel_ns += batch[i]->end_ns - batch[i]->start_ns;
    pthread_mutex_unlock(&sums->lock);
}

static void report(void)
{
    pthread_mutex_lock(&totals.lock);
    fprintf(stderr, "largest buffer: %zu bytes\nslowest call: %s, %.3f ms\n", totals.largest_buffer,
            totals.slowest_function, (double)totals.slowest_ns / 1e6);
    fprintf(stderr, "kernels: %" PRIu64 ", %.3f ms\n", totals.kernels,
            (double)totals.kernel_ns / 1e6);
    pthread_mutex_unlock(&totals.lock);
}

int clcapture_tracer_init(const struct clcapture_tracer_api *api)
{
    const struct clcapture_callbacks callbacks = {
        .before = before, .after = after, .commands = commands};
    struct clcapture_tracer *tracer = api->create(CLCAPTURE_TRACER_VERSION, &callbacks, &totals);
    if (!tracer)
        return 1;
    api->select_commands(tracer, CLCAPTURE_ALL_DEVICES, CLCAPTURE_COMMAND_KERNEL);
    api->set_enabled(tracer, true);
    return atexit(report);
}
