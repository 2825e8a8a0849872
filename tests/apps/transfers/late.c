/* Host memory that is filled after a transfer's enqueue, or reused as soon as it has ended.
 * Every scene checks its own results. */
#include "tests/apps/support/observe.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    N = 256,
    SIZE = N * sizeof(cl_int),
    FINE = CL_MEM_SVM_FINE_GRAIN_BUFFER
};

static struct app app;
static cl_kernel scale_add;

static void ramp(cl_int *values, cl_int first)
{
    for (int i = 0; i < N; i++)
        values[i] = first + i;
}

static bool is_ramp(const cl_int *values, cl_int first)
{
    for (int i = 0; i < N; i++)
        if (values[i] != first + i)
            return false;
    return true;
}

/* Through a kernel, so that a wrong upload shows in a launch as well as in a read-back. */
static void expect_ramp(cl_mem buffer, cl_int first)
{
    cl_mem copy = app_buffer(&app, SIZE, NULL);
    app_scale_add_args(scale_add, copy, buffer, 1);
    app_launch(&app, scale_add, N);
    app_expect_ramp(&app, copy, N, first, 1);
}

static cl_event new_gate(void)
{
    return CREATE(clCreateUserEvent, app.context);
}

static void open_gate(cl_event gate)
{
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static cl_int *new_pages(void)
{
    return mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void take_away(cl_int *pages)
{
    EXPECT(mprotect(pages, SIZE, PROT_NONE) == 0);
}

static void source_appears_behind_a_gate(void)
{
    static const cl_mem_flags flags[] = {0, CL_MEM_HOST_WRITE_ONLY};
    for (size_t i = 0; i < 2 * COUNT(flags); i++) {
        cl_mem buffer = CREATE(clCreateBuffer, app.context, flags[i / 2], SIZE, NULL);
        cl_command_queue queue = app_queue(
            &app, CL_QUEUE_PROFILING_ENABLE | (i % 2 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0));
        cl_int *host = new_pages();
        cl_event gate = new_gate(), written[2];
        take_away(host);
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, SIZE / 2, host, 1, &gate, written));
        CHECK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, (size_t[]){0, 4, 0},
                                       (size_t[]){0, 0, 2}, (size_t[]){128, 2, 2}, 0, 0, 0, 0, host,
                                       1, written, written + 1));
        EXPECT(mprotect(host, SIZE, PROT_READ | PROT_WRITE) == 0);
        ramp(host, 10 * (int)i);
        open_gate(gate);
        CHECK(clWaitForEvents(2, written));
        take_away(host);
        cl_ulong start, end;
        CHECK(clGetEventProfilingInfo(written[1], CL_PROFILING_COMMAND_START, 8, &start, NULL));
        CHECK(clGetEventProfilingInfo(written[1], CL_PROFILING_COMMAND_END, 8, &end, NULL));
        EXPECT(start && start <= end);
        QUERY(clGetEventInfo, written[1], CL_EVENT_COMMAND_TYPE);
        expect_ramp(buffer, 10 * (int)i);
    }
}

struct relay {
    cl_int values[N];
    cl_event gate;
};

static void CL_CALLBACK add_five(cl_event event, cl_int status, void *argument)
{
    (void)event, (void)status;
    struct relay *relay = argument;
    for (int i = 0; i < N; i++)
        relay->values[i] += 5;
    open_gate(relay->gate);
}

static void callback_changes_what_was_read(void)
{
    static struct relay relay;
    cl_mem buffer = app_ramp(&app, N, 1, 1);
    cl_event start = new_gate(), read;
    relay.gate = new_gate();
    CHECK(
        clEnqueueReadBuffer(app.queue, buffer, CL_FALSE, 0, SIZE, relay.values, 1, &start, &read));
    CHECK(clEnqueueWriteBuffer(app.queue, buffer, CL_FALSE, 0, SIZE, relay.values, 1, &relay.gate,
                               NULL));
    CHECK(clSetEventCallback(read, CL_COMPLETE, add_five, &relay));
    open_gate(start);
    expect_ramp(buffer, 6);
}

/* The remaining scenes run twice: at once, and all held back by this event. */
static cl_event hold;

static void release(void)
{
    if (hold)
        open_gate(hold);
    hold = NULL;
}

static void read_feeds_write_and_is_overwritten(void)
{
    static cl_int host[N];
    cl_mem first = app_ramp(&app, N, 3, 1), second = app_ramp(&app, N, 900, 1);
    cl_mem target = app_buffer(&app, SIZE, NULL);
    CHECK(clEnqueueReadBuffer(app.queue, first, CL_FALSE, 0, SIZE, host, 0, NULL, NULL));
    CHECK(clEnqueueWriteBuffer(app.queue, target, CL_FALSE, 0, SIZE, host, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(app.queue, second, CL_FALSE, 0, SIZE, host, 0, NULL, NULL));
    release();
    expect_ramp(target, 3);
    EXPECT(is_ramp(host, 900));
}

static void read_goes_into_a_mapping(void)
{
    cl_mem source = app_ramp(&app, N, 40, 1), target = app_buffer(&app, SIZE, NULL);
    void *mapped = CREATE(clEnqueueMapBuffer, app.queue, target, CL_FALSE,
                          CL_MAP_READ | CL_MAP_WRITE, 0, SIZE, 0, NULL, NULL);
    CHECK(clEnqueueReadBuffer(app.queue, source, CL_FALSE, 0, SIZE, mapped, 0, NULL, NULL));
    CHECK(clEnqueueUnmapMemObject(app.queue, target, mapped, 0, NULL, NULL));
    release();
    expect_ramp(target, 40);
}

static void image_rows_pass_through_the_host(void)
{
    static cl_int host[2 * N];
    static const size_t corner[3], box[] = {16, 16, 1}, inner[] = {4, 2, 0};
    cl_mem source = app_ramp(&app, N, 70, 1), target = app_buffer(&app, SIZE, NULL);
    cl_mem image = CREATE(clCreateImage2D, app.context, 0,
                          &(cl_image_format){CL_R, CL_SIGNED_INT32}, 24, 20, 0, NULL);
    CHECK(clEnqueueReadBufferRect(app.queue, source, CL_FALSE, corner, corner,
                                  (size_t[]){64, 16, 1}, 0, 0, 128, 0, host, 0, NULL, NULL));
    CHECK(clEnqueueWriteImage(app.queue, image, CL_FALSE, inner, box, 128, 0, host, 0, NULL, NULL));
    CHECK(clEnqueueReadImage(app.queue, image, CL_FALSE, inner, box, 0, 0, host, 0, NULL, NULL));
    CHECK(clEnqueueWriteBuffer(app.queue, target, CL_FALSE, 0, SIZE, host, 0, NULL, NULL));
    release();
    expect_ramp(target, 70);
}

static void svm_is_the_host_side(void)
{
    cl_int *shared = clSVMAlloc(app.context, FINE, SIZE, 0), host[N];
    cl_mem source = app_ramp(&app, N, 500, 1), target = app_buffer(&app, SIZE, NULL);
    CHECK(clEnqueueReadBuffer(app.queue, source, CL_FALSE, 0, SIZE, shared, 0, NULL, NULL));
    CHECK(clEnqueueWriteBuffer(app.queue, target, CL_FALSE, 0, SIZE, shared, 0, NULL, NULL));
    CHECK(
        clEnqueueSVMMemFill(app.queue, shared, &(cl_int){-1}, sizeof(cl_int), SIZE, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_FALSE, host, shared, SIZE, 0, NULL, NULL));
    release();
    expect_ramp(target, 500);
    EXPECT(host[N - 1] == -1);
}

static void flag_tells_that_a_read_has_ended(void)
{
    volatile cl_int *flag = clSVMAlloc(app.context, FINE, sizeof *flag, 0);
    cl_mem source = app_ramp(&app, N, 8, 1);
    cl_int *host = new_pages();
    *flag = 0;
    CHECK(clEnqueueReadBuffer(app.queue, source, CL_FALSE, 0, SIZE, host, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemFill(app.queue, (void *)flag, &(cl_int){1}, 4, 4, 0, NULL, NULL));
    release();
    CHECK(clFlush(app.queue));
    EXPECT(observe_wait((const _Atomic int *)flag, 1));
    take_away(host);
}

static void blocking_free_waits_for_its_users(void)
{
    if (!app_has_extension(&app, "cl_intel_unified_shared_memory")) {
        release();
        return;
    }
    clHostMemAllocINTEL_fn allocate = app_extension(&app, "clHostMemAllocINTEL");
    clMemBlockingFreeINTEL_fn free_when_done = app_extension(&app, "clMemBlockingFreeINTEL");
    clSetKernelArgMemPointerINTEL_fn set = app_extension(&app, "clSetKernelArgMemPointerINTEL");
    clEnqueueMemcpyINTEL_fn copy = app_extension(&app, "clEnqueueMemcpyINTEL");
    cl_int *in = CREATE(allocate, app.context, NULL, SIZE, 0), host[N];
    cl_mem out = app_buffer(&app, SIZE, NULL);
    ramp(in, 30);
    app_scale_add_args(scale_add, out, out, 1);
    CHECK(set(scale_add, 1, in));
    app_launch(&app, scale_add, N);
    CHECK(copy(app.queue, CL_FALSE, host, in, SIZE, 0, NULL, NULL));
    release();
    CHECK(free_when_done(app.context, in));
    expect_ramp(out, 30);
    EXPECT(is_ramp(host, 30));
}

static void fresh_output_is_then_copied_to(void)
{
    cl_mem in = app_ramp(&app, N, 2, 1),
           out = CREATE(clCreateBuffer, app.context, 0, 2 * SIZE, NULL);
    CHECK(clEnqueueCopyBufferRect(app.queue, in, out, (size_t[3]){0}, (size_t[3]){0},
                                  (size_t[]){SIZE / 4, 4, 1}, 0, 0, 0, 0, 0, NULL, NULL));
    app_scale_add_args(scale_add, out, in, 0);
    app_launch(&app, scale_add, N);
    CHECK(clEnqueueCopyBuffer(app.queue, in, out, 0, SIZE, SIZE, 0, NULL, NULL));
    release();
    expect_ramp(out, 2);
}

static cl_mem quarter(cl_mem whole, size_t index)
{
    return CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                  &(cl_buffer_region){index * 64 * SIZE, 64 * SIZE});
}

/* The kernels are long enough to overlap if they may. */
static void queues_share_one_buffer(void)
{
    cl_mem whole = app_buffer(&app, 256 * SIZE, NULL), in = app_ramp(&app, 64 * N, 0, 1);
    struct app others[] = {app, app, app, app};
    for (size_t i = 0; i < COUNT(others); i++) {
        others[i].queue = app_queue(&app, 0);
        CHECK(
            clEnqueueMarkerWithWaitList(others[i].queue, hold != NULL, hold ? &hold : NULL, NULL));
        app_scale_add_args(scale_add, quarter(whole, i), in, 1);
        for (int round = 0; round < 3; round++) {
            if (i % 2)
                app_launch(&others[i], scale_add, 64 * N);
            else
                CHECK(clEnqueueFillBuffer(others[i].queue, whole, &round, sizeof round,
                                          i * 64 * SIZE, 64 * SIZE, 0, NULL, NULL));
        }
    }
    release();
    for (size_t i = 0; i < COUNT(others); i++)
        CHECK(clFinish(others[i].queue));
    app_expect_ramp(&app, whole, N, 2, 0);
    app_expect_ramp(&app, quarter(whole, 3), N, 0, 3);
}

int main(void)
{
    static void (*const scenes[])(void) = {
        read_feeds_write_and_is_overwritten, read_goes_into_a_mapping,
        image_rows_pass_through_the_host,    svm_is_the_host_side,
        flag_tells_that_a_read_has_ended,    blocking_free_waits_for_its_users,
        fresh_output_is_then_copied_to,      queues_share_one_buffer};
    app = app_open();
    scale_add = app_scale_add(&app);
    setvbuf(stdout, NULL, _IOLBF, 0);
    source_appears_behind_a_gate();
    callback_changes_what_was_read();
    cl_device_svm_capabilities svm = 0;
    clGetDeviceInfo(app.device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    for (size_t i = 0; i < 2 * COUNT(scenes); i++) {
        void (*scene)(void) = scenes[i / 2];
        if (!(svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) &&
            (scene == svm_is_the_host_side || scene == flag_tells_that_a_read_has_ended))
            continue;
        if (i % 2) {
            hold = new_gate();
            CHECK(clEnqueueMarkerWithWaitList(app.queue, 1, &hold, NULL));
        }
        scene();
        CHECK(clFinish(app.queue));
        printf("scene %zu\n", i);
    }
    return 0;
}
