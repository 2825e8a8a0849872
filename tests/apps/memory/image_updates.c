/* Samplers, every way in which the host changes an image, and images made from buffers. */
#include "tests/apps/support/oracle.h"

enum {
    SIDE = 4,
    PIXELS = SIDE * SIDE
};

static const char source[] =
    "kernel void sample(global float *out, read_only image2d_t image, sampler_t sampler,\n"
    "                   float2 first, float step)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    out[i] = read_imagef(image, sampler, first + step * (float2)(i % 4, i / 4)).x;\n"
    "}\n"
    "kernel void mirror(global float4 *buffer, write_only image1d_buffer_t image)\n"
    "{\n"
    "    write_imagef(image, 1, buffer[0]);\n"
    "}\n";

static const cl_image_format format = {CL_RGBA, CL_FLOAT};
static const size_t one_pixel[] = {1, 1, 1};
static struct app app;
static cl_kernel sample;
static cl_sampler nearest;
static cl_float model[PIXELS];

static cl_float4 pixel(cl_float red)
{
    return (cl_float4){{red, 0, 0, 1}};
}

static void observe_with(cl_mem image, cl_sampler sampler, cl_float2 first, cl_float step,
                         const cl_float *expected, size_t count)
{
    cl_mem out = app_buffer(&app, sizeof model, NULL);
    ARG(sample, 0, out);
    ARG(sample, 1, image);
    ARG(sample, 2, sampler);
    ARG(sample, 3, first);
    ARG(sample, 4, step);
    app_launch(&app, sample, count);
    oracle_buffer(&app, 0, out, expected, count * sizeof *expected);
}

static void observe(cl_mem image)
{
    observe_with(image, nearest, (cl_float2){{0.5F, 0.5F}}, 1, model, PIXELS);
}

static void try_samplers(cl_mem image)
{
    static const struct {
        cl_bool normalized;
        cl_addressing_mode addressing;
        cl_filter_mode filter;
        cl_float2 at;
        cl_float expected;
    } cases[] = {
        {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, {{9, 0.5F}}, 4},
        {CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, {{9, 0.5F}}, 0},
        {CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, {{1, 1}}, 3.5F},
        {CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, {{1.375F, 0.125F}}, 2},
        {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, {{1.375F, 0.125F}}, 3},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                                    cases[i].normalized,
                                                    CL_SAMPLER_ADDRESSING_MODE,
                                                    cases[i].addressing,
                                                    CL_SAMPLER_FILTER_MODE,
                                                    cases[i].filter,
                                                    0};
        cl_sampler sampler = CREATE(clCreateSamplerWithProperties, app.context, properties);
        observe_with(image, sampler, cases[i].at, 0, &cases[i].expected, 1);
        CHECK(clReleaseSampler(sampler));
    }
}

static void try_updates(cl_mem image)
{
    cl_float4 value = pixel(model[1] = -1);
    CHECK(clEnqueueWriteImage(app.queue, image, CL_TRUE, (size_t[]){1, 0, 0}, one_pixel, 0, 0,
                              &value, 0, NULL, NULL));
    observe(image);

    value = pixel(model[SIDE + 2] = -2);
    CHECK(clEnqueueFillImage(app.queue, image, &value, (size_t[]){2, 1, 0}, one_pixel, 0, NULL,
                             NULL));
    observe(image);

    value = pixel(model[2 * SIDE] = -3);
    CHECK(clEnqueueCopyBufferToImage(app.queue, app_buffer(&app, sizeof value, &value), image, 0,
                                     (size_t[]){0, 2, 0}, one_pixel, 0, NULL, NULL));
    observe(image);

    model[PIXELS - 1] = model[0];
    CHECK(clEnqueueCopyImage(app.queue, image, image, (size_t[]){0, 0, 0}, (size_t[]){3, 3, 0},
                             one_pixel, 0, NULL, NULL));
    observe(image);

    size_t pitch;
    cl_float4 *mapped = CREATE(clEnqueueMapImage, app.queue, image, CL_TRUE, CL_MAP_WRITE,
                               (size_t[]){3, 0, 0}, one_pixel, &pitch, NULL, 0, NULL, NULL);
    *mapped = pixel(model[3] = -4);
    CHECK(clEnqueueUnmapMemObject(app.queue, image, mapped, 0, NULL, NULL));
    observe(image);
}

static void try_line_in_buffer(cl_program program)
{
    const cl_float4 before[] = {pixel(1), pixel(2)}, after[] = {pixel(1), pixel(1)};
    cl_mem buffer = app_buffer(&app, sizeof before, before);
    cl_image_desc line = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 2};
    line.buffer = buffer;
    cl_mem image = CREATE(clCreateImage, app.context, 0, &format, &line, NULL);
    cl_kernel mirror = CREATE(clCreateKernel, program, "mirror");
    ARG(mirror, 0, buffer);
    ARG(mirror, 1, image);
    app_launch(&app, mirror, 1);
    oracle_buffer(&app, 0, buffer, after, sizeof after);
}

static void try_plane_in_buffer(void)
{
    enum {
        PITCH = 64
    };
    cl_image_desc plane = {CL_MEM_OBJECT_IMAGE2D, SIDE, SIDE,
                           .image_row_pitch = PITCH * sizeof(cl_float4)};
    plane.buffer = app_buffer(&app, SIDE * plane.image_row_pitch, NULL);
    cl_mem image = CREATE(clCreateImage, app.context, 0, &format, &plane, NULL);
    memset(model, 0, sizeof model);
    observe(image);
    cl_float4 value = pixel(model[2 * SIDE + 1] = 8);
    CHECK(clEnqueueWriteBuffer(app.queue, plane.buffer, CL_TRUE, (2 * PITCH + 1) * sizeof value,
                               sizeof value, &value, 0, NULL, NULL));
    observe(image);
}

int main(void)
{
    app = app_open();
    cl_program program = app_program(&app, source, NULL);
    sample = CREATE(clCreateKernel, program, "sample");
    nearest = CREATE(clCreateSampler, app.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    cl_float4 pixels[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        pixels[i] = pixel(model[i] = (cl_float)i + 1);
    cl_mem image =
        CREATE(clCreateImage2D, app.context, CL_MEM_COPY_HOST_PTR, &format, SIDE, SIDE, 0, pixels);
    try_samplers(image);
    try_updates(image);
    try_line_in_buffer(program);
    if (app_has_extension(&app, "cl_khr_image2d_from_buffer"))
        try_plane_in_buffer();
    return 0;
}
