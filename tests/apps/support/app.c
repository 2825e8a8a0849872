#include "tests/apps/support/app.h"

const char app_scale_add_source[] =
    "kernel void scale_add(global int *out, global const int *in, int factor)\n"
    "{\n"
    "    size_t i = get_global_id(0);\n"
    "    out[i] += in[i] * factor;\n"
    "}\n";

_Atomic int app_launches;

struct app app_open(void)
{
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    return app_open_platform(platform);
}

struct app app_open_platform(cl_platform_id platform)
{
    struct app app = {.platform = platform};
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &app.device, NULL));
    app.context = CREATE(clCreateContext, NULL, 1, &app.device, NULL, NULL);
    app.queue = app_queue(&app, 0);
    return app;
}

void app_close(struct app *app)
{
    CHECK(clFinish(app->queue));
    CHECK(clReleaseCommandQueue(app->queue));
    CHECK(clReleaseContext(app->context));
}

cl_command_queue app_queue(const struct app *app, cl_command_queue_properties properties)
{
    return CREATE(clCreateCommandQueue, app->context, app->device, properties);
}

bool app_has_extension(const struct app *app, const char *name)
{
    char list[1 << 14];
    CHECK(clGetDeviceInfo(app->device, CL_DEVICE_EXTENSIONS, sizeof list, list, NULL));
    char *rest = list;
    for (const char *word; (word = strsep(&rest, " "));)
        if (strcmp(word, name) == 0)
            return true;
    return false;
}

void *app_extension(const struct app *app, const char *function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(app->platform, function);
    if (!address)
        app_fail(function, 0, __FILE__, __LINE__);
    return address;
}

void app_check_build(const struct app *app, cl_program program, cl_int status)
{
    if (status != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, app->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    CHECK(status);
}

cl_program app_program(const struct app *app, const char *source, const char *options)
{
    cl_program program = CREATE(clCreateProgramWithSource, app->context, 1, &source, NULL);
    app_check_build(app, program, clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

cl_kernel app_kernel(const struct app *app, const char *source, const char *name)
{
    cl_program program = app_program(app, source, NULL);
    cl_kernel kernel = CREATE(clCreateKernel, program, name);
    CHECK(clReleaseProgram(program));
    return kernel;
}

cl_mem app_buffer(const struct app *app, size_t size, const void *data)
{
    void *copy = calloc(1, size);
    EXPECT(copy);
    if (data)
        memcpy(copy, data, size);
    cl_mem buffer =
        CREATE(clCreateBuffer, app->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, copy);
    free(copy);
    return buffer;
}

void app_read(const struct app *app, cl_mem buffer, size_t size, void *data)
{
    CHECK(clEnqueueReadBuffer(app->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
}

void app_launch(const struct app *app, cl_kernel kernel, size_t count)
{
    const size_t one = 1;
    CHECK(clEnqueueNDRangeKernel(app->queue, kernel, 1, NULL, &count, &one, 0, NULL, NULL));
    app_launches++;
}

cl_kernel app_scale_add(const struct app *app)
{
    return app_kernel(app, app_scale_add_source, "scale_add");
}

void app_scale_add_args(cl_kernel kernel, cl_mem out, cl_mem in, cl_int factor)
{
    ARG(kernel, 0, out);
    ARG(kernel, 1, in);
    ARG(kernel, 2, factor);
}

cl_mem app_ramp(const struct app *app, size_t count, cl_int first, cl_int step)
{
    cl_int *values = calloc(count, sizeof *values);
    EXPECT(values);
    for (size_t i = 0; i < count; i++)
        values[i] = first + (cl_int)i * step;
    cl_mem buffer = app_buffer(app, count * sizeof *values, values);
    free(values);
    return buffer;
}

void app_expect_ramp(const struct app *app, cl_mem buffer, size_t count, cl_int first, cl_int step)
{
    cl_int *values = calloc(count, sizeof *values);
    EXPECT(values);
    app_read(app, buffer, count * sizeof *values, values);
    for (size_t i = 0; i < count; i++) {
        cl_int expected = first + (cl_int)i * step;
        if (values[i] != expected)
            fprintf(stderr, "element %zu is %d, not %d\n", i, values[i], expected);
        EXPECT(values[i] == expected);
    }
    free(values);
}
