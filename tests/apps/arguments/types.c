/* Scalars and vectors of every type and width, and of half where the device has it. */
#include "tests/apps/support/oracle.h"

static const char source[] =
    "#define STORE(T) kernel void store_##T(global T *out, T a, T##2 b, T##3 c, T##4 d, \\\n"
    "                                       T##8 e, T##16 f) { \\\n"
    "    out[0] = a; vstore2(b, 0, out + 1); vstore3(c, 0, out + 3); vstore4(d, 0, out + 6); \\\n"
    "    vstore8(e, 0, out + 10); vstore16(f, 0, out + 18); }\n"
    "STORE(char) STORE(uchar) STORE(short) STORE(ushort) STORE(int) STORE(uint)\n"
    "STORE(long) STORE(ulong) STORE(float) STORE(double)\n"
    "#ifdef cl_khr_fp16\n"
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "STORE(half)\n"
    "#endif\n";

static void store(const struct app *app, cl_program program, const char *name, size_t size)
{
    static const size_t widths[] = {1, 2, 3, 4, 8, 16};
    enum {
        ELEMENTS = 34
    };
    unsigned char bytes[ELEMENTS * sizeof(cl_long)];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(0x11 + i % 47); /* no NaN, whatever the type */

    cl_kernel kernel = CREATE(clCreateKernel, program, name);
    cl_mem out = app_buffer(app, ELEMENTS * size, NULL);
    ARG(kernel, 0, out);
    for (size_t i = 0, element = 0; i < COUNT(widths); element += widths[i++]) {
        size_t padded = widths[i] == 3 ? 4 : widths[i];
        CHECK(clSetKernelArg(kernel, (cl_uint)i + 1, padded * size, bytes + element * size));
    }
    app_launch(app, kernel, 1);
    oracle_buffer(app, 0, out, bytes, ELEMENTS * size);
}

int main(void)
{
    static const struct {
        const char *kernel;
        size_t size;
    } types[] = {{"store_char", 1},  {"store_uchar", 1}, {"store_short", 2}, {"store_ushort", 2},
                 {"store_int", 4},   {"store_uint", 4},  {"store_long", 8},  {"store_ulong", 8},
                 {"store_float", 4}, {"store_double", 8}};
    struct app app = app_open();
    cl_program program = app_program(&app, source, NULL);
    for (size_t i = 0; i < COUNT(types); i++)
        store(&app, program, types[i].kernel, types[i].size);
    if (app_has_extension(&app, "cl_khr_fp16"))
        store(&app, program, "store_half", 2);
    return 0;
}
