/* Many launches behind one user event, among other commands: series SEED HOW [crash].
 * HOW is "held"; "raced", where other threads set such events meanwhile; or "free", with none.
 * It checks the results against its own. */
#include "tests/apps/support/app.h"

#include <pthread.h>

enum {
    LAUNCHES = 120,
    BUFFERS = 4,
    ITEMS = 40,
    WORDS = 4096
};

static const char source[] =
    "kernel void stir(global uint *out, global const uint *in, uint step, ulong far) {\n"
    "    out[get_global_id(0) + far] = out[get_global_id(0)] * 3 + in[get_global_id(0)] + step;\n"
    "}\n";

static struct app app;
static cl_mem buffers[BUFFERS];
static cl_uint expected[BUFFERS][WORDS];
static uint64_t state;

static cl_uint draw(cl_uint limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (cl_uint)(state >> 33) % limit;
}

/* The first two are below the size from which a copy has pages of its own. */
static size_t words_of(cl_uint buffer)
{
    return buffer < 2 ? ITEMS : WORDS;
}

static void fill(cl_command_queue queue, cl_uint value, cl_event after, cl_event *event)
{
    cl_uint buffer = draw(BUFFERS);
    CHECK(clEnqueueFillBuffer(queue, buffers[buffer], &value, sizeof value, 0, sizeof value,
                              after != NULL, after ? &after : NULL, event));
    expected[buffer][0] = value;
}

static void stir(cl_kernel kernel, cl_uint step, cl_ulong far, cl_event *event)
{
    cl_uint out = draw(BUFFERS), in = draw(BUFFERS);
    size_t items = ITEMS, one = 1, odd = 7;
    ARG(kernel, 0, buffers[out]);
    ARG(kernel, 1, buffers[in]);
    ARG(kernel, 2, step);
    ARG(kernel, 3, far);
    if (!draw(10))
        EXPECT(clEnqueueNDRangeKernel(app.queue, kernel, 0, NULL, &items, &odd, 0, NULL, NULL));
    CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 1, NULL, &items, &one, 0, NULL, event));
    for (size_t i = 0; i < items; i++)
        expected[out][i] = expected[out][i] * 3 + expected[in][i] + step;
}

static cl_event hold(void)
{
    cl_event gate = CREATE(clCreateUserEvent, app.context);
    CHECK(clEnqueueBarrierWithWaitList(app.queue, 1, &gate, NULL));
    return gate;
}

static void *let_go(void *gate)
{
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

int main(int argc, char **argv)
{
    EXPECT(argc >= 3);
    state = strtoull(argv[1], NULL, 10);
    app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "stir");
    cl_command_queue other = app_queue(&app, 0);
    for (cl_uint i = 0; i < BUFFERS; i++) {
        for (size_t j = 0; j < WORDS; j++)
            expected[i][j] = draw(UINT32_MAX);
        buffers[i] = app_buffer(&app, words_of(i) * sizeof(cl_uint), expected[i]);
    }
    cl_event gate = strcmp(argv[2], "free") != 0 ? hold() : NULL;
    pthread_t setter;
    for (cl_uint step = 0; step < LAUNCHES; step++) {
        if (strcmp(argv[2], "raced") == 0 && step % 12 == 6) {
            EXPECT(pthread_create(&setter, NULL, let_go, gate) == 0);
        } else if (strcmp(argv[2], "raced") == 0 && step % 12 == 11) {
            pthread_join(setter, NULL);
            gate = hold();
        }
        cl_uint then = draw(24);
        cl_event launched = NULL, filled;
        stir(kernel, step, argc > 3 && step == LAUNCHES / 2 ? (cl_ulong)1 << 44 : 0,
             then < 6 ? &launched : NULL);
        if (then == 0) {
            fill(other, step, launched, &filled);
            CHECK(clFlush(other));
            CHECK(clEnqueueBarrierWithWaitList(app.queue, 1, &filled, NULL));
            CHECK(clReleaseEvent(filled));
        } else if (then == 6) {
            fill(app.queue, step, NULL, NULL);
        }
        if (launched)
            CHECK(clReleaseEvent(launched));
    }
    if (gate)
        let_go(gate);
    for (cl_uint i = 0; i < BUFFERS; i++) {
        cl_uint got[WORDS];
        app_read(&app, buffers[i], words_of(i) * sizeof *got, got);
        EXPECT(memcmp(got, expected[i], words_of(i) * sizeof *got) == 0);
    }
    return 0;
}
