/* Whatever would give away that profiling, argument information or other flags were turned on. */
#include "tests/apps/support/observe.h"

static struct app app;
static cl_kernel kernel;
static cl_mem buffer;

static void show_event(cl_command_queue queue, cl_event event)
{
    cl_command_queue owner;
    cl_ulong time = 0;
    CHECK(clWaitForEvents(1, &event));
    QUERY(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
    QUERY(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof owner, &owner, NULL));
    SHOW(owner == queue);
    SHOW(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
    SHOW(time != 0);
}

static void show_queue(cl_command_queue queue)
{
    cl_event event;
    cl_int value = 0;
    QUERY(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    QUERY(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){4}, &(size_t){1}, 0, NULL,
                                 &event));
    show_event(queue, event);
    CHECK(clEnqueueTask(queue, kernel, 0, NULL, &event));
    show_event(queue, event);
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof value, &value, 0, NULL, &event));
    show_event(queue, event);
    CHECK(
        clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, sizeof value, 0, NULL, &event));
    show_event(queue, event);
    CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    show_event(queue, event);
    SHOW(value);
    CHECK(clReleaseCommandQueue(queue));
}

static void show_queues(void)
{
    static const cl_queue_properties lists[][3] = {
        {0},
        {CL_QUEUE_PROPERTIES, 0, 0},
        {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0},
        {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0},
    };
    show_queue(app_queue(&app, 0));
    show_queue(app_queue(&app, CL_QUEUE_PROFILING_ENABLE));
    show_queue(CREATE(clCreateCommandQueueWithProperties, app.context, app.device, NULL));
    for (size_t i = 0; i < COUNT(lists); i++)
        show_queue(CREATE(clCreateCommandQueueWithProperties, app.context, app.device, lists[i]));
}

static void show_program(cl_program program)
{
    cl_kernel made = CREATE(clCreateKernel, program, "scale_add");
    size_t size = 0;
    QUERY(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    QUERY(clGetProgramBuildInfo, program, app.device, CL_PROGRAM_BUILD_OPTIONS);
    SHOW(clGetProgramBuildInfo(program, app.device, CL_PROGRAM_BUILD_OPTIONS, 0, NULL, &size));
    SHOW(size);
    SHOW(
        clGetProgramBuildInfo(program, app.device, CL_PROGRAM_BUILD_OPTIONS, size, observed, NULL));
    QUERY(clGetProgramBuildInfo, program, app.device, CL_PROGRAM_BINARY_TYPE);
    QUERY(clGetKernelArgInfo, made, 1, CL_KERNEL_ARG_NAME);
    QUERY(clGetKernelArgInfo, made, 1, CL_KERNEL_ARG_TYPE_QUALIFIER);
    QUERY(clGetKernelArgInfo, made, 9, CL_KERNEL_ARG_NAME);
}

static void show_programs(void)
{
    static const char *const options[] = {NULL, "", "-DUNUSED=1", "-cl-kernel-arg-info"};
    for (size_t i = 0; i < COUNT(options); i++)
        show_program(app_program(&app, app_scale_add_source, options[i]));

    const char *source = app_scale_add_source;
    cl_program part = CREATE(clCreateProgramWithSource, app.context, 1, &source, NULL);
    CHECK(clCompileProgram(part, 0, NULL, "-DUNUSED=1", 0, NULL, NULL, NULL, NULL));
    QUERY(clGetProgramBuildInfo, part, app.device, CL_PROGRAM_BUILD_OPTIONS);
    show_program(CREATE(clLinkProgram, app.context, 0, NULL, NULL, 1, &part, NULL, NULL));
}

int main(void)
{
    app = app_open();
    kernel = app_scale_add(&app);
    buffer = app_ramp(&app, 4, 1, 1);
    app_scale_add_args(kernel, buffer, buffer, 1);
    show_queues();
    show_programs();
    QUERY(clGetMemObjectInfo, buffer, CL_MEM_FLAGS);
    QUERY(clGetContextInfo, app.context, CL_CONTEXT_PROPERTIES);
    return 0;
}
