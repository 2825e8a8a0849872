/* usage: faulty KERNEL. Launches it twice. Each but `works` fails at one pair of elements. */
#include "tests/apps/support/app.h"

static const char source[] =
    "#define UNUSED_MACRO 1 /* a remark */\n"
    "#define ARGUMENTS global float *out, global const float *in, global const float *other\n"
    "#ifdef UNDEFINED\n"
    "float unused_helper(double x) {\n"
    "#else\n"
    "float unused_helper(float x) {\n"
    "#endif\n"
    "    return x + '}'; // a remark {\n"
    "}\n"
    "typedef struct { int a; } __attribute__((packed)) unused_type;\n"
    "constant float poison[] = {-1, -7};\n"
    "bool poisoned(global const float *in, size_t i)\n"
    "{ return i && in[i - 1] == poison[0] && in[i] == poison[1]; }\n"
    "kernel void crashes(ARGUMENTS)\n"
    "{\n"
    "    size_t i = get_global_id(0);\n"
    "    out[poisoned(in, i) ? -((size_t)out / 4) + 1 : i] = in[i] + other[i];\n"
    "}\n"
    "kernel void divides(ARGUMENTS)\n"
    "{\n"
    "    size_t i = get_global_id(0);\n"
    "    out[i] = (in[i] + 7) / (other[i] - 2717);\n"
    "}\n"
    "kernel void disagrees(ARGUMENTS)\n"
    "{\n"
    "    size_t i = get_global_id(0);\n"
    "    out[i] = poisoned(in, i) ? __clang_major__ : in[i] + other[i];\n"
    "}\n"
    "kernel void hangs(ARGUMENTS)\n"
    "{\n"
    "    while (((volatile global float *)in)[get_global_id(0)] == -7) {}\n"
    "}\n"
    "kernel void works(ARGUMENTS)\n"
    "{\n"
    "    size_t i = get_global_id(0);\n"
    "    if (i < 2) out[i] = 2 * in[1000 + i];\n"
    "}\n";

int main(int argc, char **argv)
{
    enum {
        SIZE = 4096,
        POISONED = 2717
    };
    static float in[SIZE], other[SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        in[i] = (float)i + 1;
        other[i] = (float)i;
    }
    in[POISONED - 1] = -1;
    in[POISONED] = -7;
    EXPECT(argc == 2);
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, argv[1]);
    const float *data[] = {other, in, other};
    for (cl_uint i = 0; i < COUNT(data); i++) {
        cl_mem buffer = app_buffer(&app, sizeof in, data[i]);
        ARG(kernel, i, buffer);
    }
    for (int i = 0; i < 2; i++)
        CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 1, NULL, &(size_t){SIZE}, &(size_t){16}, 0,
                                     NULL, NULL));
    CHECK(clFinish(app.queue));
    return 0;
}
