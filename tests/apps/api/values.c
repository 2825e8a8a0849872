/* Makes calls with every kind of argument: arrays, strings, property lists, structs, outputs. */
#include "tests/apps/support/app.h"

static void queries(const struct app *app)
{
    char name[1024];
    size_t sizes[16], size;
    cl_device_id devices[8];
    cl_platform_id platform;
    cl_device_type type;
    cl_image_format formats[2];
    cl_name_version extensions[256];
    CHECK(clGetDeviceIDs(app->platform, CL_DEVICE_TYPE_ALL, COUNT(devices), devices, NULL));
    CHECK(clGetDeviceInfo(app->device, CL_DEVICE_NAME, sizeof(name), name, NULL));
    CHECK(clGetDeviceInfo(app->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof(sizes), sizes, &size));
    CHECK(clGetDeviceInfo(app->device, CL_DEVICE_PLATFORM, sizeof(void *), &platform, NULL));
    CHECK(clGetDeviceInfo(app->device, CL_DEVICE_TYPE, sizeof(type), &type, NULL));
    CHECK(clGetDeviceInfo(app->device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof(extensions),
                          extensions, NULL));
    EXPECT(clGetDeviceInfo(app->device, 0x7777, sizeof(name), name, &size) == CL_INVALID_VALUE);
    CHECK(clGetSupportedImageFormats(app->context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D,
                                     COUNT(formats), formats, NULL));
    printf("%s\n%zu %zu %zu\n", name, sizes[0], sizes[1], sizes[2]);
}

static void property_lists(const struct app *app)
{
    cl_context_properties context[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)app->platform,
                                       0};
    cl_queue_properties queue[] = {CL_QUEUE_PROPERTIES, 0, 0};
    cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                             CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_uint count;
    CHECK(
        clReleaseContext(CREATE(clCreateContextFromType, context, CL_DEVICE_TYPE_ALL, NULL, NULL)));
    CHECK(clReleaseCommandQueue(
        CREATE(clCreateCommandQueueWithProperties, app->context, app->device, queue)));
    clCreateSubDevices(app->device, counts, 0, NULL, &count);
}

static void memory(const struct app *app)
{
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2};
    cl_buffer_region part = {0, 32};
    size_t origin[] = {1, 0, 0}, region[] = {2, 2, 1}, pitch;
    cl_uint color[] = {1, 2, 3, 4};
    cl_ushort pattern = 0xbeef;
    cl_event events[2];
    char data[96] = "";

    cl_mem buffer = CREATE(clCreateBuffer, app->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                           sizeof(data), data);
    cl_mem image = CREATE(clCreateImage, app->context, 0, &format, &shape, NULL);
    EXPECT(!clCreateBuffer(app->context, 0, 0, NULL, NULL));
    CHECK(clReleaseMemObject(
        CREATE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &part)));
    CHECK(clEnqueueFillBuffer(app->queue, buffer, &pattern, 2, 4, 8, 0, NULL, &events[0]));
    CHECK(clEnqueueFillImage(app->queue, image, color, origin, region, 1, events, &events[1]));
    CHECK(clWaitForEvents(2, events));
    void *mapped = CREATE(clEnqueueMapImage, app->queue, image, CL_TRUE, CL_MAP_READ, origin,
                          region, &pitch, NULL, 0, NULL, NULL);
    CHECK(clEnqueueUnmapMemObject(app->queue, image, mapped, 0, NULL, NULL));
    CHECK(clFinish(app->queue));
}

static void programs(const struct app *app)
{
    const char *pieces[] = {"// \"one\"\n\033[2Jnot this", "// two\n"};
    size_t lengths[] = {9, 0}, size;
    CHECK(clReleaseProgram(CREATE(clCreateProgramWithSource, app->context, 2, pieces, lengths)));

    const unsigned char *binaries[] = {(const unsigned char *)"no binary, but long enough"};
    cl_int binary_status = 0;
    size = 26;
    EXPECT(!clCreateProgramWithBinary(app->context, 1, &app->device, &size, binaries,
                                      &binary_status, NULL));

    cl_kernel kernel = app_scale_add(app);
    app_scale_add_args(kernel, app_ramp(app, 4, 0, 1), app_ramp(app, 4, 0, 1), 42);
    app_launch(app, kernel, 4);
    CHECK(clFinish(app->queue));
}

static void CL_CALLBACK destroyed(cl_mem buffer, void *app)
{
    cl_uint units;
    (void)buffer;
    CHECK(clGetDeviceInfo(((struct app *)app)->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(units),
                          &units, NULL));
}

int main(void)
{
    struct app app = app_open();
    queries(&app);
    property_lists(&app);
    memory(&app);
    programs(&app);
    cl_mem buffer = CREATE(clCreateBuffer, app.context, 0, 8, NULL);
    CHECK(clSetMemObjectDestructorCallback(buffer, destroyed, &app));
    CHECK(clReleaseMemObject(buffer));
    return 0;
}
