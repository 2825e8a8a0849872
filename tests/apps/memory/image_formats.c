/* A kernel copies an image with padded rows, for every type and every format that is listed. */
#include "tests/apps/support/oracle.h"

enum {
    WIDTH = 4,
    ROW_PITCH = 96,
    SLICE_PITCH = 4 * ROW_PITCH,
    MAX_PIXEL = 16,
    MAX_FORMATS = 256
};

static const char source[] =
    "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
    "#define COPY(T, AT) \\\n"
    "kernel void copy_##T(write_only image##T##_t to, read_only image##T##_t from, int kind) { \\\n"
    "    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2); \\\n"
    "    if (kind == 'i') write_imagei(to, AT, read_imagei(from, AT)); \\\n"
    "    else if (kind == 'u') write_imageui(to, AT, read_imageui(from, AT)); \\\n"
    "    else write_imagef(to, AT, read_imagef(from, AT)); }\n"
    "COPY(1d, x) COPY(1d_buffer, x) COPY(1d_array, ((int2)(x, y))) COPY(2d, ((int2)(x, y)))\n"
    "COPY(2d_array, ((int4)(x, y, z, 0))) COPY(3d, ((int4)(x, y, z, 0)))\n";

static const struct shape {
    const char *kernel;
    cl_mem_object_type type;
    size_t region[3];
} shapes[] = {
    {"copy_1d", CL_MEM_OBJECT_IMAGE1D, {WIDTH, 1, 1}},
    {"copy_1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, {WIDTH, 1, 1}},
    {"copy_1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, {WIDTH, 3, 1}},
    {"copy_2d", CL_MEM_OBJECT_IMAGE2D, {WIDTH, 3, 1}},
    {"copy_2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, {WIDTH, 3, 2}},
    {"copy_3d", CL_MEM_OBJECT_IMAGE3D, {WIDTH, 3, 2}},
};

static _Alignas(4096) unsigned char padded[2 * SLICE_PITCH], zeros[2 * SLICE_PITCH];

static cl_mem create(const struct app *app, const struct shape *shape,
                     const cl_image_format *format, cl_mem_flags flags, void *host)
{
    bool rows_are_layers = shape->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    cl_image_desc description = {
        .image_type = shape->type,
        .image_width = shape->region[0],
        .image_height = shape->region[1],
        .image_depth = shape->region[2],
        .image_array_size = shape->region[rows_are_layers ? 1 : 2],
    };
    if (shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        cl_mem_flags access = flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
        description.buffer = app_buffer(app, ROW_PITCH, host);
        return CREATE(clCreateImage, app->context, access, format, &description, NULL);
    }
    description.image_row_pitch = ROW_PITCH;
    if (rows_are_layers || shape->region[2] > 1)
        description.image_slice_pitch = rows_are_layers ? ROW_PITCH : SLICE_PITCH;
    return CREATE(clCreateImage, app->context, flags, format, &description, host);
}

static cl_int kind_of(cl_channel_type type)
{
    if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32)
        return 'i';
    return type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32 ? 'u' : 'f';
}

static void expect_copy(const struct app *app, const struct shape *shape, cl_mem to)
{
    unsigned char expected[WIDTH * 3 * 2 * MAX_PIXEL], actual[sizeof expected];
    size_t pixel, size = 0;
    CHECK(clGetImageInfo(to, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL));
    for (size_t z = 0; z < shape->region[2]; z++)
        for (size_t y = 0; y < shape->region[1]; y++, size += WIDTH * pixel)
            memcpy(expected + size, padded + z * SLICE_PITCH + y * ROW_PITCH, WIDTH * pixel);
    CHECK(clEnqueueReadImage(app->queue, to, CL_TRUE, (size_t[]){0, 0, 0}, shape->region, 0, 0,
                             actual, 0, NULL, NULL));
    oracle_memory(0, actual, expected, size);
}

static bool is_writable(const struct app *app, cl_mem_object_type type,
                        const cl_image_format *format)
{
    cl_image_format formats[MAX_FORMATS];
    cl_uint count;
    CHECK(clGetSupportedImageFormats(app->context, CL_MEM_WRITE_ONLY, type, MAX_FORMATS, formats,
                                     &count));
    for (cl_uint i = 0; i < count; i++)
        if (memcmp(&formats[i], format, sizeof *format) == 0)
            return true;
    return false;
}

/* What cannot be written is copied into floats, and then only the replay checks the result. */
static void copy(const struct app *app, cl_kernel kernel, const struct shape *shape,
                 const cl_image_format *format)
{
    static const cl_image_format floats = {CL_RGBA, CL_FLOAT};
    bool writable = is_writable(app, shape->type, format);
    cl_mem_flags place = app_launches % 2 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
    cl_mem from = create(app, shape, format, CL_MEM_READ_ONLY | place, padded);
    cl_mem to = create(app, shape, writable ? format : &floats,
                       CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, zeros);
    cl_int kind = kind_of(format->image_channel_data_type);
    ARG(kernel, 0, to);
    ARG(kernel, 1, from);
    ARG(kernel, 2, kind);
    CHECK(clEnqueueNDRangeKernel(app->queue, kernel, 3, NULL, shape->region, (size_t[]){1, 1, 1}, 0,
                                 NULL, NULL));
    app_launches++;
    /* PoCL 3.1 itself converts halves wrongly unless there are four. */
    if (writable && (format->image_channel_data_type != CL_HALF_FLOAT ||
                     format->image_channel_order == CL_RGBA))
        expect_copy(app, shape, to);
    CHECK(clFinish(app->queue));
    CHECK(clReleaseMemObject(from));
    CHECK(clReleaseMemObject(to));
}

int main(void)
{
    for (size_t i = 0; i < sizeof padded; i++)
        padded[i] =
            (unsigned char)(0x11 + i % 41); /* every format reads and writes these exactly */
    struct app app = app_open();
    cl_program program = app_program(&app, source, NULL);
    for (const struct shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        cl_kernel kernel = CREATE(clCreateKernel, program, shape->kernel);
        cl_image_format formats[MAX_FORMATS];
        cl_uint count;
        CHECK(clGetSupportedImageFormats(app.context, CL_MEM_READ_ONLY, shape->type, MAX_FORMATS,
                                         formats, &count));
        EXPECT(count > 0 && count <= MAX_FORMATS);
        for (cl_uint i = 0; i < count; i++)
            if (formats[i].image_channel_order != CL_DEPTH) /* another type in OpenCL C */
                copy(&app, kernel, shape, &formats[i]);
    }
    return 0;
}
