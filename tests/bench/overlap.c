/* overlap QUEUES RUNS: uploads, works on and reads back the pieces of one buffer, which take turns
 * among the queues. Prints each run's nanoseconds on the device, from first start to last end.
 * A kernel has few work-groups, and one on a CPU, so that kernels can overlap too. */
#include "tests/apps/support/app.h"

#define PIECES 16
#define PIECE_SIZE ((size_t)4 << 20)

static const char source[] =
    "kernel void work(global uint *data, uint first, uint count, uint rounds) {\n"
    "    for (uint i = first + get_global_id(0); i < first + count; i += get_global_size(0)) {\n"
    "        uint x = data[i];\n"
    "        for (uint k = 0; k < rounds; k++) x = (x ^ x >> 15) * 0x9e3779b1u;\n"
    "        data[i] = x;\n"
    "    }\n"
    "}\n";

static struct app app;
static cl_command_queue queues[PIECES];

static cl_uint *pinned(void)
{
    cl_mem buffer =
        CREATE(clCreateBuffer, app.context, CL_MEM_ALLOC_HOST_PTR, PIECES * PIECE_SIZE, NULL);
    cl_uint *words = CREATE(clEnqueueMapBuffer, app.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0,
                            PIECES * PIECE_SIZE, 0, NULL, NULL);
    for (cl_uint i = 0; i < PIECES * PIECE_SIZE / sizeof i; i++)
        words[i] = i;
    return words;
}

static cl_ulong time_of(cl_event event, cl_profiling_info which)
{
    cl_ulong ns = 0;
    CHECK(clGetEventProfilingInfo(event, which, sizeof ns, &ns, NULL));
    return ns;
}

static void run(size_t count, cl_kernel kernel, cl_mem data, const cl_uint *in, cl_uint *out)
{
    cl_device_type type = 0;
    CHECK(clGetDeviceInfo(app.device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    size_t group = type & CL_DEVICE_TYPE_CPU ? 1 : 256, items = group == 1 ? 1 : 16 * group;
    cl_uint words = PIECE_SIZE / sizeof words, rounds = group == 1 ? 8 : 64;
    cl_event starts[PIECES], ends[PIECES];
    ARG(kernel, 0, data);
    ARG(kernel, 2, words);
    ARG(kernel, 3, rounds);
    for (cl_uint i = 0, first = 0; i < PIECES; i++, first += words) {
        cl_command_queue queue = queues[i % count];
        ARG(kernel, 1, first);
        CHECK(clEnqueueWriteBuffer(queue, data, CL_FALSE, i * PIECE_SIZE, PIECE_SIZE, in + first, 0,
                                   NULL, &starts[i]));
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
        CHECK(clEnqueueReadBuffer(queue, data, CL_FALSE, i * PIECE_SIZE, PIECE_SIZE, out + first, 0,
                                  NULL, &ends[i]));
        CHECK(clFlush(queue));
    }
    CHECK(clWaitForEvents(PIECES, ends));
    cl_ulong first = CL_ULONG_MAX, last = 0;
    for (size_t i = 0; i < PIECES; i++) {
        cl_ulong start = time_of(starts[i], CL_PROFILING_COMMAND_START),
                 end = time_of(ends[i], CL_PROFILING_COMMAND_END);
        first = start < first ? start : first;
        last = end > last ? end : last;
    }
    printf("%llu\n", (unsigned long long)(last - first));
}

int main(int argc, char **argv)
{
    EXPECT(argc == 3);
    size_t count = strtoul(argv[1], NULL, 10), runs = strtoul(argv[2], NULL, 10);
    EXPECT(count >= 1 && count <= PIECES);
    app = app_open();
    for (size_t i = 0; i < count; i++)
        queues[i] = app_queue(&app, CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = app_kernel(&app, source, "work");
    cl_mem data = app_buffer(&app, PIECES * PIECE_SIZE, NULL);
    cl_uint *in = pinned(), *out = pinned();
    while (runs--)
        run(count, kernel, data, in, out);
    return 0;
}
