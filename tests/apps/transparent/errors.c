/* errors [handles]: the status of calls with NULL handles and pointers, and wrong counts and sizes.
 * `handles` adds handles of the wrong type, which not every driver survives. */
#include "tests/apps/support/observe.h"

#include <errno.h>
#include <sys/mman.h>

static struct app app;
static cl_kernel kernel;
static cl_mem buffer;
static char *edge; /* the last 16 bytes before a page that cannot be read */
static const size_t one[] = {1, 1, 1}, zero[] = {0, 0, 0};

static void misuse_objects(void)
{
    SHOW(clGetPlatformIDs(0, NULL, NULL));
    SHOW(clGetDeviceIDs(app.platform, 0x5000, 1, (cl_device_id *)edge, NULL));
    SHOW(clGetDeviceInfo(NULL, CL_DEVICE_NAME, 0, NULL, NULL));
    SHOW(clGetDeviceInfo(app.device, CL_DEVICE_EXTENSIONS, 16, edge, NULL));
    SHOW(clGetDeviceInfo(app.device, 0x7777, SIZE_MAX, edge, NULL));
    SHOW(clGetDeviceInfo(app.device, CL_DEVICE_TYPE, SIZE_MAX, edge, NULL));
    SHOW(clGetCommandQueueInfo(app.queue, CL_QUEUE_PROPERTIES, 1, edge + 15, NULL));
    SHOW(clGetCommandQueueInfo(app.queue, CL_QUEUE_PROPERTIES, 0, NULL, NULL));
    SHOW_CREATE(clCreateContext, NULL, 1, NULL, NULL, NULL);
    SHOW_CREATE(clCreateCommandQueue, app.context, NULL, 0);
    SHOW_CREATE(clCreateCommandQueue, app.context, app.device, 1 << 20);
    SHOW_CREATE(clCreateCommandQueueWithProperties, app.context, app.device,
                (cl_queue_properties[]){0x7777, 1, 0});
    SHOW_CREATE(clCreateSampler, app.context, CL_FALSE, 0x7777, CL_FILTER_NEAREST);
    SHOW(clRetainMemObject(NULL));
    SHOW(clReleaseKernel(NULL));
    SHOW(clReleaseEvent(NULL));
    SHOW(clFinish(NULL));
    SHOW(clWaitForEvents(1, NULL));
    SHOW(clGetEventProfilingInfo(NULL, CL_PROFILING_COMMAND_END, 8, edge, NULL));
}

static void misuse_memory(void)
{
    const size_t huge = SIZE_MAX / 4;
    cl_command_queue queue = app.queue;
    SHOW_CREATE(clCreateBuffer, NULL, 0, 16, NULL);
    SHOW_CREATE(clCreateBuffer, app.context, 0, 0, NULL);
    SHOW_CREATE(clCreateBuffer, app.context, CL_MEM_COPY_HOST_PTR, 16, NULL);
    SHOW_CREATE(clCreateBuffer, app.context, CL_MEM_COPY_HOST_PTR, huge, edge);
    SHOW_CREATE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, NULL);
    SHOW_CREATE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                &(cl_buffer_region){0, huge});
    SHOW_CREATE(clCreateImage, app.context, 0, NULL, &(cl_image_desc){0}, NULL);
    SHOW_CREATE(clCreateImage2D, app.context, 0, &(cl_image_format){1, 2}, 4, 4, 0, NULL);
    SHOW(clSVMAlloc(app.context, CL_MEM_READ_WRITE, 0, 0) != NULL);
    SHOW(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 16, NULL, 0, NULL, NULL));
    SHOW(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1 << 20, edge, 0, NULL, NULL));
    SHOW(clEnqueueWriteBuffer(queue, NULL, CL_TRUE, 0, 16, edge, 0, NULL, NULL));
    SHOW(clEnqueueReadBuffer(queue, buffer, CL_TRUE, huge, 16, edge, 0, NULL, NULL));
    SHOW(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 16, edge, 2, NULL, NULL));
    SHOW(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, zero, zero, NULL, 0, 0, 0, 0, edge, 0,
                                  NULL, NULL));
    SHOW(clEnqueueFillBuffer(queue, buffer, edge, 1 << 20, 0, 16, 0, NULL, NULL));
    SHOW(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 8, 0, NULL, NULL));
    SHOW(clEnqueueReadImage(queue, buffer, CL_TRUE, zero, one, 0, 0, edge, 0, NULL, NULL));
    SHOW_CREATE(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, huge, 0, NULL, NULL);
    SHOW(clEnqueueUnmapMemObject(queue, buffer, edge, 0, NULL, NULL));
    SHOW(clEnqueueMigrateMemObjects(queue, 3, NULL, 0, 0, NULL, NULL));
}

static void misuse_programs(void)
{
    const char *source = app_scale_add_source;
    cl_program unbuilt = CREATE(clCreateProgramWithSource, app.context, 1, &source, NULL);
    SHOW_CREATE(clCreateProgramWithSource, app.context, 0, NULL, NULL);
    SHOW_CREATE(clCreateProgramWithSource, app.context, 2, (const char *[]){"", NULL}, NULL);
    SHOW_CREATE(clCreateProgramWithBinary, app.context, 1, &app.device, NULL, NULL, NULL);
    SHOW_CREATE(clCreateProgramWithIL, app.context, NULL, 64);
    SHOW_CREATE(clCreateKernel, unbuilt, "scale_add");
    SHOW(clBuildProgram(NULL, 0, NULL, NULL, NULL, NULL));
    SHOW(clBuildProgram(unbuilt, 1, NULL, NULL, NULL, NULL));
    SHOW(clBuildProgram(unbuilt, 0, NULL, "-no-such-option", NULL, NULL));
    SHOW_CREATE(clLinkProgram, app.context, 0, NULL, NULL, 1, NULL, NULL, NULL);
    SHOW_CREATE(clCreateKernel, app_program(&app, source, NULL), NULL);
}

static void misuse_launches(void)
{
    cl_command_queue queue = app.queue;
    cl_event untouched = (cl_event)edge;
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, one, one, 0, NULL, &untouched));
    app_scale_add_args(kernel, buffer, buffer, 1);
    SHOW(clSetKernelArg(NULL, 0, sizeof buffer, &buffer));
    SHOW(clSetKernelArg(kernel, 3, sizeof buffer, &buffer));
    SHOW(clSetKernelArg(kernel, 0, 1, edge + 15));
    SHOW(clSetKernelArg(kernel, 2, 1 << 20, edge));
    SHOW(clSetKernelArg(kernel, 2, sizeof(cl_int), NULL));
    SHOW(clSetKernelArgSVMPointer(kernel, 1000, edge));
    SHOW(clEnqueueNDRangeKernel(NULL, kernel, 1, NULL, one, one, 0, NULL, NULL));
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1000, NULL, (size_t *)edge, NULL, 0, NULL, NULL));
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, one, &(size_t){1 << 30}, 0, NULL,
                                &untouched));
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, one, one, 0, (cl_event[]){NULL}, NULL));
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, one, one, 1, (cl_event[]){NULL}, NULL));
    SHOW(clEnqueueNDRangeKernel(app_open().queue, kernel, 1, NULL, one, one, 0, NULL, NULL));
    SHOW(untouched == (cl_event)edge);
}

static void misuse_handles(void)
{
    cl_command_queue queue = app.queue;
    void *wrong = app.context;
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, one, one, 1, NULL, NULL));
    SHOW(clEnqueueNDRangeKernel(queue, NULL, 1, NULL, one, one, 0, NULL, NULL));
    SHOW(clEnqueueNDRangeKernel(queue, wrong, 1, NULL, one, one, 0, NULL, NULL));
    SHOW(clEnqueueNDRangeKernel(queue, (void *)buffer, 1, NULL, one, one, 0, NULL, NULL));
    SHOW(clEnqueueNDRangeKernel((void *)buffer, kernel, 1, NULL, one, one, 0, NULL, NULL));
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, one, one, 1, (cl_event[]){wrong}, NULL));
    SHOW(clEnqueueWriteBuffer(queue, (void *)kernel, CL_TRUE, 0, 16, edge, 0, NULL, NULL));
    SHOW(clSetKernelArg(kernel, 0, sizeof wrong, &wrong));
    SHOW(clSetKernelArg((void *)buffer, 0, sizeof buffer, &buffer));
    SHOW(clReleaseMemObject((void *)kernel));
    SHOW(clReleaseKernel((void *)buffer));
    SHOW(clBuildProgram((void *)kernel, 0, NULL, NULL, NULL, NULL));
    SHOW_CREATE(clCreateProgramWithSource, app.context, 1, NULL, NULL);
}

int main(int argc, char **argv)
{
    enum {
        PAGE = 1 << 16
    };
    char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(pages != MAP_FAILED && mprotect(pages + PAGE, PAGE, PROT_NONE) == 0);
    edge = pages + PAGE - 16;
    setvbuf(stdout, NULL, _IOLBF, 0);
    app = app_open();
    kernel = app_scale_add(&app);
    buffer = app_ramp(&app, 4, 0, 1);
    misuse_objects();
    misuse_memory();
    misuse_programs();
    misuse_launches();
    if (argc > 1 && strcmp(argv[1], "handles") == 0)
        misuse_handles();

    errno = EDOM;
    app_scale_add_args(kernel, buffer, buffer, 1);
    SHOW(errno);
    app_launch(&app, kernel, 4);
    app_expect_ramp(&app, buffer, 4, 0, 2);
    return 0;
}
