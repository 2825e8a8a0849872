/* The reference count of every kind of object, before and after a launch. */
#include "tests/apps/support/observe.h"

#include <unistd.h>

static struct app app;
static cl_program program;
static cl_kernel kernel;
static cl_mem parent, part, image;
static cl_sampler sampler;
static cl_event event;

static void show_counts(const char *when)
{
    /* A driver drops its own references a moment after clFinish returns. */
    CHECK(clFinish(app.queue));
    usleep(300000);
    puts(when);
    QUERY(clGetContextInfo, app.context, CL_CONTEXT_REFERENCE_COUNT);
    QUERY(clGetCommandQueueInfo, app.queue, CL_QUEUE_REFERENCE_COUNT);
    QUERY(clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT);
    QUERY(clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT);
    QUERY(clGetMemObjectInfo, parent, CL_MEM_REFERENCE_COUNT);
    QUERY(clGetMemObjectInfo, parent, CL_MEM_MAP_COUNT);
    QUERY(clGetMemObjectInfo, part, CL_MEM_REFERENCE_COUNT);
    QUERY(clGetMemObjectInfo, image, CL_MEM_REFERENCE_COUNT);
    QUERY(clGetSamplerInfo, sampler, CL_SAMPLER_REFERENCE_COUNT);
    if (event)
        QUERY(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT);
}

int main(void)
{
    app = app_open();
    program = app_program(&app, app_scale_add_source, NULL);
    kernel = CREATE(clCreateKernel, program, "scale_add");
    parent = app_ramp(&app, 64, 0, 1);
    part = CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                  &(cl_buffer_region){128, 32});
    image = CREATE(clCreateImage2D, app.context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, 2, 2, 0,
                   NULL);
    sampler = CREATE(clCreateSampler, app.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    app_scale_add_args(kernel, parent, part, 2);
    show_counts("created");

    app_launch(&app, kernel, 8);
    CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 1, NULL, &(size_t){8}, &(size_t){1}, 0, NULL,
                                 &event));
    /* In PoCL a buffer holds the event of its last command, which a snapshot would be otherwise. */
    app_read(&app, parent, sizeof(cl_int), &(cl_int){0});
    show_counts("launched");

    CHECK(clRetainContext(app.context));
    CHECK(clRetainCommandQueue(app.queue));
    CHECK(clRetainProgram(program));
    CHECK(clRetainKernel(kernel));
    CHECK(clRetainMemObject(parent));
    CHECK(clRetainSampler(sampler));
    CHECK(clRetainEvent(event));
    show_counts("retained");
    return 0;
}
