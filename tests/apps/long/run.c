/* run LAUNCHES [WORD...]: each launch adds 1 + table[i] to one part of a buffer, and the others
 * stay. churn    each also gets a new buffer and kernel, and now and then a queue and a program
 *     write    each also makes a program of a new source, and the last runs one from the start
 *     threads  three threads do so, in a context each
 *     poll     afterwards, it makes so many thousands of calls
 *     talk     it prints the number of each launch that it has seen finish
 * LAUNCHES of 0 goes on for ever. */
#include "tests/apps/support/app.h"

#include <pthread.h>

enum {
    ITEMS = 64,
    PART = 1 << 14, /* items: a chunk */
    PARTS = 5,
    THREADS = 3
};

static const char source[] =
    "kernel void advance(global uint *state, global const uint *table, uint first) {\n"
    "    uint i = get_global_id(0);\n"
    "    state[first + i] += 1 + table[i];\n"
    "}\n";

static long launches;
static char **words;

static bool has(const char *word)
{
    for (char **at = words; *at; at++)
        if (strcmp(*at, word) == 0)
            return true;
    return false;
}

static cl_mem noise(const struct app *app, size_t count, cl_uint *seed)
{
    cl_uint *items = malloc(count * sizeof *items);
    EXPECT(items);
    for (size_t i = 0; i < count; i++)
        items[i] = *seed = *seed * 1664525 + 1013904223;
    cl_mem buffer = app_buffer(app, count * sizeof *items, items);
    free(items);
    return buffer;
}

static void renew(struct app *app, cl_kernel *kernel)
{
    CHECK(clReleaseKernel(*kernel));
    CHECK(clReleaseCommandQueue(app->queue));
    app->queue = app_queue(app, 0);
    *kernel = app_kernel(app, source, "advance");
}

/* It is never built, which would take long. */
static cl_program new_program(const struct app *app, long number)
{
    char text[1 << 15];
    snprintf(text, sizeof text, "%s// %30000ld\n", source, number);
    return CREATE(clCreateProgramWithSource, app->context, 1, (const char *[]){text}, NULL);
}

static void *run(void *argument)
{
    cl_uint seed = (cl_uint)(uintptr_t)argument, sum;
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "advance");
    cl_mem state = noise(&app, (size_t)PART * PARTS, &seed), table = noise(&app, ITEMS, &seed);
    cl_mem idle = noise(&app, (size_t)PART * PARTS, &seed);
    cl_program early = has("write") ? new_program(&app, -1) : NULL;
    for (long i = 0; i < launches || !launches; i++) {
        cl_uint first = (cl_uint)(i % 2) * PART;
        if (has("churn") && i % 250 == 100)
            renew(&app, &kernel);
        if (early)
            CHECK(clReleaseProgram(new_program(&app, i)));
        if (early && i == launches - 1) {
            CHECK(clBuildProgram(early, 0, NULL, NULL, NULL, NULL));
            CHECK(clReleaseKernel(kernel));
            kernel = CREATE(clCreateKernel, early, "advance");
        }
        if (has("churn")) {
            CHECK(clReleaseMemObject(table));
            table = noise(&app, ITEMS, &seed);
        }
        /* The first and the last launch have a buffer that none between them touches. */
        cl_mem target = i == 0 || i == launches - 1 ? idle : state;
        ARG(kernel, 0, target);
        ARG(kernel, 1, table);
        ARG(kernel, 2, first);
        app_launch(&app, kernel, ITEMS);
        if (has("talk") || has("churn"))
            CHECK(clFinish(app.queue));
        if (has("talk"))
            EXPECT(printf("%ld\n", i) > 0 && fflush(stdout) == 0);
    }
    app_read(&app, state, sizeof sum, &sum);
    for (long i = 0; has("poll") && i < launches * 1000; i++)
        CHECK(clGetMemObjectInfo(state, CL_MEM_MAP_COUNT, sizeof seed, &seed, NULL));
    return (void *)(uintptr_t)sum;
}

int main(int argc, char **argv)
{
    EXPECT(argc > 1);
    launches = atol(argv[1]);
    words = argv + 2;
    pthread_t threads[THREADS];
    uintptr_t sum = 0, count = has("threads") ? THREADS : 1;
    struct app first = app_open();
    for (uintptr_t i = 0; i < count; i++)
        EXPECT(pthread_create(&threads[i], NULL, run, (void *)i) == 0);
    for (uintptr_t i = 0; i < count; i++) {
        void *own;
        EXPECT(pthread_join(threads[i], &own) == 0);
        sum += (uintptr_t)own;
    }
    printf("sum %ju\n", (uintmax_t)sum);
    app_close(&first);
    return 0;
}
