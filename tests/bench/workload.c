/* The benchmark's programs: workload NAME COUNT [read|store|time|steady|floor|-] [SIZE].
 * "read" and "store" add the baselines of plain.h, and "time" has the app time its own launches.
 * "steady" prints the nanoseconds of each launch once the run is under way. So does "floor", which
 * asks for each launch's event and follows it with a kernel that only reads what it can reach.
 * SIZE is threads for `calls`, else MiB. */
#include "tests/bench/data.h"
#include "tests/bench/plain.h"

#include <pthread.h>

#define MIB ((size_t)1 << 20)

static const char source[] =
    "uint mix32(uint x) { x *= 0x9e3779b1u; x ^= x >> 15; x *= 0x85ebca6bu; return x ^ x >> 13; }\n"
    "kernel void bump(global uint *data, uint step) { data[get_global_id(0)] += step; }\n"
    "kernel void blend(global uint *out, global const uint *in, uint step) {\n"
    "    size_t i = get_global_id(0);\n"
    "    out[i] = mix32(out[i] + in[i] + step);\n"
    "}\n"
    "kernel void lookup(global uint *out, global const uint *table, uint step, uint mask) {\n"
    "    uint i = get_global_id(0);\n"
    "    out[i] = table[mix32(i + step * 0x1000193u) & mask];\n"
    "}\n"
    "kernel void stencil(global float *out, global const float *in, uint step, uint mask) {\n"
    "    uint i = get_global_id(0);\n"
    "    out[i] = 0.25f * (in[(i - 1) & mask] + in[(i + 1) & mask] + in[(i - 4096) & mask] +\n"
    "                      in[(i + 4096) & mask]) + 1e-3f;\n"
    "}\n"
    "kernel void sparse(global uint *data, uint step, uint words) {\n"
    "    uint i = get_global_id(0), run = get_global_size(0) / 4;\n"
    "    data[mix32(step * 4 + i / run) % (words - run) + i % run] = mix32(i ^ step << 20);\n"
    "}\n"
    "kernel void only_read(global uint4 *out, global const uint4 *in, uint count) {\n"
    "    uint4 sum = 0;\n"
    "    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) sum += in[i];\n"
    "    if (sum.x == 1 && sum.y == 2 && sum.z == 3 && sum.w == 4) *out = sum;\n"
    "}\n"
    "kernel void heavy(global float *data, uint step) {\n"
    "    float x = data[get_global_id(0)];\n"
    "    for (int k = 0; k < 400; k++) x = x * 0.999f + 0.25f / (1.0f + x * x);\n"
    "    data[get_global_id(0)] = x;\n"
    "}\n";

static struct app app;
static cl_program program;
static const char *baseline = "-";
static cl_uint count;

struct arguments {
    cl_kernel kernel;
    cl_mem buffers[2]; /* the first is the one that changes */
    size_t sizes[2], items;
    cl_uint extra;
    bool swaps; /* the buffers, after each launch */
};

static cl_kernel kernel(const char *name)
{
    return CREATE(clCreateKernel, program, name);
}

static void read_all(const struct arguments *work)
{
    for (size_t i = 0; strcmp(baseline, "read") == 0 && i < 2 && work->buffers[i]; i++)
        plain_read(&app, work->buffers[i], work->sizes[i]);
}

static void launch(const struct arguments *work, cl_uint step, cl_event *event)
{
    cl_uint index = 0;
    for (; index < 2 && work->buffers[index]; index++)
        CHECK(clSetKernelArg(work->kernel, index, sizeof(cl_mem),
                             &work->buffers[work->swaps ? (index + step) % 2 : index]));
    ARG(work->kernel, index, step);
    if (work->extra)
        ARG(work->kernel, index + 1, work->extra);
    size_t group = 64;
    read_all(work);
    CHECK(clEnqueueNDRangeKernel(app.queue, work->kernel, 1, NULL, &work->items, &group, 0, NULL,
                                 event));
    read_all(work);
    if (strcmp(baseline, "store") == 0)
        plain_store(&app, work->buffers[work->swaps ? step % 2 : 0], work->sizes[0]);
}

/* The least that any tool must ask of the driver to get each launch's four times. */
static void repeat_timed(const struct arguments *work)
{
    cl_event *events = calloc(count, sizeof(cl_event));
    EXPECT(events);
    app.queue = app_queue(&app, CL_QUEUE_PROFILING_ENABLE);
    for (cl_uint step = 0; step < count; step++)
        launch(work, step, &events[step]);
    CHECK(clFinish(app.queue));
    for (cl_uint step = 0; step < count; step++) {
        cl_ulong time;
        for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++)
            CHECK(clGetEventProfilingInfo(events[step], name, sizeof time, &time, NULL));
        CHECK(clReleaseEvent(events[step]));
    }
    free(events);
}

/* An output of more than a page goes to pinned memory too. */
static void launch_with_floor(const struct arguments *work, cl_uint step, cl_kernel reader,
                              void *pinned)
{
    cl_event event;
    size_t items = work->sizes[1] < 8 * MIB ? work->sizes[1] / 16 : MIB / 2;
    launch(work, step, &event);
    CHECK(clEnqueueNDRangeKernel(app.queue, reader, 1, NULL, &items, NULL, 0, NULL, NULL));
    if (work->sizes[0] > 4096)
        CHECK(clEnqueueReadBuffer(app.queue, work->buffers[0], CL_FALSE, 0, work->sizes[0], pinned,
                                  0, NULL, NULL));
    CHECK(clReleaseEvent(event));
}

static void repeat_steadily(const struct arguments *work, bool with_floor)
{
    cl_kernel reader = kernel("only_read");
    cl_uint warm = count / 10 + 2, vectors = (cl_uint)(work->sizes[1] / 16);
    cl_mem host = CREATE(clCreateBuffer, app.context, CL_MEM_ALLOC_HOST_PTR, work->sizes[0], NULL);
    void *pinned = CREATE(clEnqueueMapBuffer, app.queue, host, CL_TRUE, CL_MAP_WRITE, 0,
                          work->sizes[0], 0, NULL, NULL);
    double start = 0;
    if (with_floor)
        app.queue = app_queue(&app, CL_QUEUE_PROFILING_ENABLE);
    for (cl_uint i = 0; i < 2; i++)
        CHECK(clSetKernelArg(reader, i, sizeof(cl_mem), &work->buffers[i]));
    ARG(reader, 2, vectors);
    for (cl_uint step = 0; step < warm + count; step++) {
        if (step == warm) {
            CHECK(clFinish(app.queue));
            start = now_ns();
        }
        if (with_floor)
            launch_with_floor(work, step, reader, pinned);
        else
            launch(work, step, NULL);
    }
    CHECK(clFinish(app.queue));
    printf("%.0f\n", (now_ns() - start) / count);
}

static void repeat(const struct arguments *work)
{
    if (strcmp(baseline, "time") == 0)
        repeat_timed(work);
    else if (strcmp(baseline, "steady") == 0 || strcmp(baseline, "floor") == 0)
        repeat_steadily(work, *baseline == 'f');
    else
        for (cl_uint step = 0; step < count; step++)
            launch(work, step, NULL);
}

/* Random words, or a smooth field of floats. Beyond 64 MiB it repeats, to keep the disk small. */
static cl_mem filled(size_t size, bool smooth)
{
    size_t piece = size < 64 * MIB ? size : 64 * MIB;
    uint32_t *words = make_words(piece, smooth);
    cl_mem buffer = CREATE(clCreateBuffer, app.context, CL_MEM_READ_WRITE, size, NULL);
    for (size_t at = 0; at < size; at += piece)
        CHECK(clEnqueueWriteBuffer(app.queue, buffer, CL_TRUE, at, piece, words, 0, NULL, NULL));
    free(words);
    return buffer;
}

static void *set_arguments(void *share)
{
    cl_kernel own = kernel("bump");
    for (cl_uint i = 0; i < *(const cl_uint *)share; i++)
        ARG(own, 1, i);
    return NULL;
}

static void calls(size_t threads)
{
    pthread_t started[64];
    EXPECT(threads && threads <= COUNT(started));
    cl_uint share = count / (cl_uint)threads;
    for (size_t i = 0; i < threads; i++)
        EXPECT(pthread_create(&started[i], NULL, set_arguments, &share) == 0);
    for (size_t i = 0; i < threads; i++)
        pthread_join(started[i], NULL);
}

static void tiny(size_t unused)
{
    (void)unused;
    repeat(&(struct arguments){kernel("bump"), {filled(256, false)}, {256}, 64, .extra = 0});
}

static void small(size_t unused)
{
    (void)unused;
    repeat(&(struct arguments){kernel("blend"),
                               {filled(4096, false), filled(4096, false)},
                               {4096, 4096},
                               1024,
                               .extra = 0});
}

static void lookup(size_t mib)
{
    repeat(&(struct arguments){kernel("lookup"),
                               {filled(MIB, false), filled(mib * MIB, false)},
                               {MIB, mib * MIB},
                               MIB / 4,
                               .extra = (cl_uint)(mib * MIB / 4 - 1)});
}

static void stencil(size_t mib)
{
    size_t size = mib * MIB;
    struct arguments work = {kernel("stencil"),
                             {filled(size, true), filled(size, true)},
                             {size, size},
                             size / 4,
                             (cl_uint)(size / 4 - 1),
                             true};
    repeat(&work);
}

static void sparse(size_t mib)
{
    size_t words = mib * MIB / 4;
    repeat(&(struct arguments){kernel("sparse"),
                               {filled(mib * MIB, false)},
                               {mib * MIB},
                               (words / 1000 + 255) / 256 * 256,
                               .extra = (cl_uint)words});
}

/* The driver's objects that saving a held launch takes: a read, a gate and a marker. */
static void repeat_with_gates(const struct arguments *work)
{
    static cl_uint copy[64];
    cl_event *gates = (cl_event *)calloc((size_t)count + 1, sizeof(cl_event));
    EXPECT(gates && work->sizes[0] == sizeof copy);
    for (cl_uint step = 0; step < count; step++) {
        gates[step] = CREATE(clCreateUserEvent, app.context);
        launch(work, step, NULL);
        CHECK(clEnqueueReadBuffer(app.queue, work->buffers[0], CL_FALSE, 0, sizeof copy, copy, 0,
                                  NULL, NULL));
        CHECK(clEnqueueMarkerWithWaitList(app.queue, 1, &gates[step], NULL));
    }
    for (cl_uint step = 0; step < count; step++)
        CHECK(clSetUserEventStatus(gates[step], CL_COMPLETE));
    free((void *)gates);
}

/* Every launch is queued before any may start. With 0 MiB, the buffer has only the words that
 * change. */
static void gated(size_t mib)
{
    size_t size = mib ? mib * MIB : 64 * sizeof(cl_uint);
    struct arguments work = {kernel("bump"), {filled(size, true)}, {size}, 64, .extra = 0};
    cl_event gate = CREATE(clCreateUserEvent, app.context);
    CHECK(clEnqueueBarrierWithWaitList(app.queue, 1, &gate, NULL));
    (strcmp(baseline, "floor") == 0 ? repeat_with_gates : repeat)(&work);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void bump_once(cl_command_queue queue, cl_kernel bump, cl_uint step)
{
    size_t items = 64;
    ARG(bump, 1, step);
    CHECK(clEnqueueNDRangeKernel(queue, bump, 1, NULL, &items, &items, 0, NULL, NULL));
}

static pthread_barrier_t all_ready;

static void *launch_on_own_queue(void *unused)
{
    cl_command_queue queue = app_queue(&app, 0);
    cl_kernel bump = kernel("bump");
    cl_mem buffer = app_buffer(&app, 256, NULL);
    ARG(bump, 0, buffer);
    pthread_barrier_wait(&all_ready);
    for (cl_uint step = 0; step < 20; step++)
        bump_once(queue, bump, step);
    CHECK(clFinish(queue));
    return unused;
}

/* COUNT threads launch at once. */
static void threads(size_t unused)
{
    (void)unused;
    pthread_t *started = calloc(count, sizeof *started);
    EXPECT(started && pthread_barrier_init(&all_ready, NULL, count) == 0);
    for (cl_uint i = 0; i < count; i++)
        EXPECT(pthread_create(&started[i], NULL, launch_on_own_queue, NULL) == 0);
    for (cl_uint i = 0; i < count; i++)
        pthread_join(started[i], NULL);
    free(started);
}

enum many {
    MANY_SVM,
    MANY_BUFFERS,
    MANY_QUEUES
};

/* COUNT objects exist at once, and each is used by one launch. */
static void many(size_t kind)
{
    void **objects = calloc(count, sizeof *objects);
    cl_kernel bump = kernel("bump");
    cl_mem shared = app_buffer(&app, 256, NULL);
    EXPECT(objects);
    for (cl_uint i = 0; i < count; i++) {
        if (kind == MANY_SVM)
            objects[i] =
                clSVMAlloc(app.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, 256, 0);
        else
            objects[i] =
                kind == MANY_BUFFERS ? (void *)app_buffer(&app, 256, NULL) : app_queue(&app, 0);
    }
    for (cl_uint i = 0; i < count; i++) {
        cl_command_queue queue = kind == MANY_QUEUES ? objects[i] : app.queue;
        EXPECT(objects[i]);
        if (kind == MANY_SVM)
            CHECK(clSetKernelArgSVMPointer(bump, 0, memset(objects[i], 0, 256)));
        else
            CHECK(clSetKernelArg(bump, 0, sizeof(cl_mem),
                                 kind == MANY_BUFFERS ? (void *)&objects[i] : &shared));
        bump_once(queue, bump, i);
        CHECK(clFinish(queue));
    }
    free(objects);
}

/* Prints each kernel's time in nanoseconds, as the app itself measures it. */
static void heavy(size_t mib)
{
    app.queue = app_queue(&app, CL_QUEUE_PROFILING_ENABLE);
    struct arguments work = {
        kernel("heavy"), {filled(mib * MIB, true)}, {mib * MIB}, mib * MIB / 64, .extra = 0};
    for (cl_uint step = 0; step < count; step++) {
        cl_event event;
        cl_ulong start, end;
        launch(&work, step, &event);
        CHECK(clWaitForEvents(1, &event));
        CHECK(
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
        printf("%llu\n", (unsigned long long)(end - start));
        CHECK(clReleaseEvent(event));
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(size_t);
        size_t size;
    } workloads[] = {{"calls", calls, 1},
                     {"tiny", tiny, 0},
                     {"small", small, 0},
                     {"lookup", lookup, 64},
                     {"stencil", stencil, 32},
                     {"sparse", sparse, 256},
                     {"gated", gated, 1},
                     {"heavy", heavy, 1},
                     {"threads", threads, 0},
                     {"svm", many, MANY_SVM},
                     {"buffers", many, MANY_BUFFERS},
                     {"queues", many, MANY_QUEUES}};
    EXPECT(argc >= 3);
    count = (cl_uint)strtoul(argv[2], NULL, 10);
    baseline = argc > 3 ? argv[3] : baseline;
    size_t chosen = 0;
    while (chosen < COUNT(workloads) && strcmp(workloads[chosen].name, argv[1]) != 0)
        chosen++;
    EXPECT(chosen < COUNT(workloads));
    app = app_open();
    program = app_program(&app, source, NULL);
    workloads[chosen].run(argc > 4 ? strtoul(argv[4], NULL, 10) : workloads[chosen].size);
    CHECK(clFinish(app.queue));
    return 0;
}
