/* Memory that a program must set up with care: an image over the start of a buffer, and a buffer
 * over an array that is barely aligned, which the kernel can tell. */
#include "tests/apps/support/oracle.h"

static const char source[] = "kernel void pixel(global int *out, read_only image1d_buffer_t in) { "
                             "*out = read_imagei(in, 3).y; }\n"
                             "kernel void where(global int *out) { *out = (ulong)out % 8; }\n";

int main(void)
{
    static _Alignas(128) cl_int array[8];
    struct app app = app_open();
    cl_program program = app_program(&app, source, NULL);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER,
                           .image_width = 4,
                           .buffer = app_ramp(&app, 64, 0, 1)};
    cl_mem image = CREATE(clCreateImage, app.context, CL_MEM_READ_ONLY,
                          &(cl_image_format){CL_RGBA, CL_SIGNED_INT32}, &shape, NULL);
    cl_mem out = app_buffer(&app, sizeof(cl_int), NULL);
    cl_kernel pixel = CREATE(clCreateKernel, program, "pixel");
    ARG(pixel, 0, out);
    ARG(pixel, 1, image);
    app_launch(&app, pixel, 1);
    ORACLE_INTS(&app, 0, out, 13);

    out = CREATE(clCreateBuffer, app.context, CL_MEM_USE_HOST_PTR, sizeof(cl_int), array + 1);
    cl_kernel where = CREATE(clCreateKernel, program, "where");
    ARG(where, 0, out);
    app_launch(&app, where, 1);
    CHECK(clFinish(app.queue));
    return 0;
}
