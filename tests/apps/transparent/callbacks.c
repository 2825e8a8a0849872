/* Each kind of callback runs once, with its own data, when it should, and may call OpenCL. */
#include "tests/apps/support/observe.h"

enum {
    N = 8
};
enum {
    BUILT,
    COMPILED,
    LINKED,
    DONE,
    ALSO_DONE,
    FREED,
    OLDER,
    NEWER,
    IN_USE,
    CONTEXT,
    KINDS
};

static _Atomic int calls[KINDS], order;
static struct app app;
static cl_kernel nested_kernel;
static cl_event awaited;

static void count(void *counter)
{
    ++*(_Atomic int *)counter;
}

static void CL_CALLBACK on_program(cl_program program, void *counter)
{
    cl_uint devices;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof devices, &devices, NULL));
    count(counter);
}

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *counter)
{
    EXPECT(event == awaited && status == CL_COMPLETE);
    if (counter == &calls[DONE]) {
        app_launch(&app, nested_kernel, N);
        CHECK(clFlush(app.queue));
    }
    count(counter);
}

static void CL_CALLBACK on_free(cl_command_queue queue, cl_uint number, void *pointers[],
                                void *counter)
{
    EXPECT(queue == app.queue && number == 1);
    clSVMFree(app.context, pointers[0]);
    count(counter);
}

static void CL_CALLBACK on_memory(cl_mem memory, void *counter)
{
    (void)memory;
    order = order * 10 + (int)((_Atomic int *)counter - calls);
    count(counter);
}

static void CL_CALLBACK on_context(cl_context context, void *counter)
{
    (void)context;
    count(counter);
}

static void try_programs(void)
{
    const char *source = app_scale_add_source;
    cl_program whole = CREATE(clCreateProgramWithSource, app.context, 1, &source, NULL);
    cl_program part = CREATE(clCreateProgramWithSource, app.context, 1, &source, NULL);
    CHECK(clBuildProgram(whole, 0, NULL, NULL, on_program, &calls[BUILT]));
    CHECK(clCompileProgram(part, 0, NULL, NULL, 0, NULL, NULL, on_program, &calls[COMPILED]));
    EXPECT(observe_wait(&calls[BUILT], 1) && observe_wait(&calls[COMPILED], 1));
    CREATE(clLinkProgram, app.context, 0, NULL, NULL, 1, &part, on_program, &calls[LINKED]);
    EXPECT(observe_wait(&calls[LINKED], 1));
    nested_kernel = CREATE(clCreateKernel, whole, "scale_add");
}

static void try_events(cl_kernel kernel)
{
    cl_mem out = app_ramp(&app, N, 0, 1);
    cl_event gate = CREATE(clCreateUserEvent, app.context);
    app_scale_add_args(kernel, out, out, 1);
    app_scale_add_args(nested_kernel, out, out, 2);
    CHECK(clEnqueueNDRangeKernel(app_queue(&app, 0), kernel, 1, NULL, &(size_t){N}, &(size_t){1}, 1,
                                 &gate, &awaited));
    CHECK(clSetEventCallback(awaited, CL_COMPLETE, on_event, &calls[DONE]));
    CHECK(clSetEventCallback(awaited, CL_COMPLETE, on_event, &calls[ALSO_DONE]));
    SHOW(calls[DONE]);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &awaited));
    EXPECT(observe_wait(&calls[DONE], 1) && observe_wait(&calls[ALSO_DONE], 1));
    app_expect_ramp(&app, out, N, 0, 6);

    void *pointer = clSVMAlloc(app.context, CL_MEM_READ_WRITE, N, 0);
    CHECK(clEnqueueSVMFree(app.queue, 1, &pointer, on_free, &calls[FREED], 0, NULL, NULL));
    CHECK(clFinish(app.queue));
}

/* Destructors run without any further call from the app, so nothing may keep these alive. */
static void try_destructors(void)
{
    struct app own = app_open();
    CHECK(clSetContextDestructorCallback(own.context, on_context, &calls[CONTEXT]));
    cl_mem idle = app_ramp(&own, N, 0, 1), used = app_ramp(&own, N, 0, 1);
    CHECK(clSetMemObjectDestructorCallback(idle, on_memory, &calls[OLDER]));
    CHECK(clSetMemObjectDestructorCallback(idle, on_memory, &calls[NEWER]));
    CHECK(clSetMemObjectDestructorCallback(used, on_memory, &calls[IN_USE]));
    CHECK(clReleaseMemObject(idle));
    SHOW(order);

    cl_kernel kernel = app_scale_add(&own);
    cl_event gate = CREATE(clCreateUserEvent, own.context);
    app_scale_add_args(kernel, used, used, 1);
    app_launch(&own, kernel, N);
    CHECK(clEnqueueNDRangeKernel(own.queue, kernel, 1, NULL, &(size_t){N}, &(size_t){1}, 1, &gate,
                                 NULL));
    CHECK(clReleaseMemObject(used));
    CHECK(clReleaseKernel(kernel));
    SHOW(calls[IN_USE]);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(own.queue));
    SHOW(observe_wait(&calls[IN_USE], 1));

    CHECK(clReleaseEvent(gate));
    SHOW(calls[CONTEXT]);
    app_close(&own);
    SHOW(observe_wait(&calls[CONTEXT], 1));
}

int main(void)
{
    app = app_open();
    try_programs();
    try_events(app_scale_add(&app));
    try_destructors();
    for (int kind = 0; kind < KINDS; kind++)
        SHOW(calls[kind]);
    return 0;
}
