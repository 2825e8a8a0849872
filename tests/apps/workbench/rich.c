/* Launch 0 has aliased buffers, an image, linked SVM, structs and vectors. Launch 1 has plain
 * buffers and a global offset. Their program includes headers, which are written to include/. */
#include "tests/apps/support/app.h"

#include <math.h>
#include <sys/stat.h>

enum {
    WIDTH = 4,
    HEIGHT = 2,
    N = WIDTH * HEIGHT,
    PART_START = 256,
};

struct particle {
    cl_char kind;
    cl_float mass;
};

struct node {
    struct node *next;
    cl_long value;
};

static const char source[] =
    "#include \"types.h\"\n"
    "/*\n"
    "#include \"types.h\"\n"
    "*/\n"
    "#define HEADER <inner/gain.h>\n"
    "#include HEADER\n"
    "kernel void blend(global int *whole, global int *part, read_only image2d_t picture,\n"
    "                sampler_t sampler, global float4 *colors, global particle *particles,\n"
    "                particle extra, global node *list, float2 shift)\n"
    "{\n"
    "    int x = get_global_id(0), y = get_global_id(1), i = y * get_global_size(0) + x;\n"
    "    part[i] = i + GAIN;\n"
    "    whole[i] = ((volatile global int *)whole)[256 + i];\n"
    "    colors[i] = read_imagef(picture, sampler, (int2)(x, y)) + shift.y;\n"
    "    particles[i].mass += extra.mass;\n"
    "    if (i == 0)\n"
    "        list->next->value += list->value;\n"
    "}\n"
    "kernel void shifted(global int *out, global const float *in, global int *absent, long bias)\n"
    "{\n"
    "    size_t i = get_global_id(0) - get_global_offset(0);\n"
    "    out[i] = get_global_id(0) * GAIN + bias + (isnan(in[i]) ? 1000 : in[i]) + !absent;\n"
    "}\n";

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static cl_program build(const struct app *app)
{
    mkdir("include", 0700);
    mkdir("include/inner", 0700);
    write_file("include/types.h",
               "#pragma once\n"
               "#include \"inner/gain.h\"\n"
               "typedef struct { char kind; float mass; } particle;\n"
               "typedef struct node { global struct node *next; long value; } node;");
    write_file("include/inner/gain.h", "#pragma once\r\n#include \"../types.h\"\r\n"
                                       "#define GAIN (BASE + 1) /* BASE is an option */\r\n");
    return app_program(app, source, "-I include -DBASE=2");
}

static cl_mem make_picture(const struct app *app)
{
    cl_uchar pixels[N][4];
    for (int i = 0; i < N; i++)
        memcpy(pixels[i], (cl_uchar[]){(cl_uchar)(10 * i), 100, 200, 255}, sizeof pixels[i]);
    cl_image_format format = {CL_BGRA, CL_UNORM_INT8};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
    return CREATE(clCreateImage, app->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format,
                  &shape, pixels);
}

static struct node *make_node(const struct app *app, struct node *next, cl_long value)
{
    struct node *node = clSVMAlloc(app->context, CL_MEM_READ_WRITE, sizeof *node, 0);
    EXPECT(node);
    CHECK(clEnqueueSVMMemcpy(app->queue, CL_TRUE, node, &(struct node){next, value}, sizeof *node,
                             0, NULL, NULL));
    return node;
}

static void run_blend(const struct app *app, cl_program program)
{
    struct particle masses[N];
    memset(masses, 0, sizeof masses);
    for (int i = 0; i < N; i++) {
        masses[i].kind = (cl_char)-i;
        masses[i].mass = (cl_float)i;
    }
    cl_mem whole = app_buffer(app, sizeof(cl_int) * 2 * PART_START, NULL);
    cl_mem part = CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                         &(cl_buffer_region){PART_START * sizeof(cl_int), N * sizeof(cl_int)});
    cl_mem picture = make_picture(app);
    cl_sampler sampler =
        CREATE(clCreateSampler, app->context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    cl_mem colors = app_buffer(app, N * sizeof(cl_float4), NULL);
    cl_mem particles = app_buffer(app, sizeof masses, masses);
    struct node *tail = make_node(app, NULL, 5);
    cl_float2 shift = {{-0.25F, 3}};

    cl_kernel kernel = CREATE(clCreateKernel, program, "blend");
    ARG(kernel, 0, whole);
    ARG(kernel, 1, part);
    ARG(kernel, 2, picture);
    ARG(kernel, 3, sampler);
    ARG(kernel, 4, colors);
    ARG(kernel, 5, particles);
    ARG(kernel, 6, masses[2]);
    CHECK(clSetKernelArgSVMPointer(kernel, 7, make_node(app, tail, 37)));
    ARG(kernel, 8, shift);
    CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof tail,
                              (const void *)&tail));
    CHECK(clEnqueueNDRangeKernel(app->queue, kernel, 2, NULL, (size_t[]){WIDTH, HEIGHT},
                                 (size_t[]){1, 1}, 0, NULL, NULL));
    CHECK(clFinish(app->queue));
}

static void run_shifted(const struct app *app, cl_program program)
{
    cl_float numbers[] = {1, NAN, -2, 7};
    cl_mem out = app_buffer(app, sizeof numbers, NULL);
    cl_mem in = app_buffer(app, sizeof numbers, numbers);
    cl_mem absent = NULL;
    cl_long bias = -5;
    cl_kernel kernel = CREATE(clCreateKernel, program, "shifted");
    ARG(kernel, 0, out);
    ARG(kernel, 1, in);
    ARG(kernel, 2, absent);
    ARG(kernel, 3, bias);
    CHECK(clEnqueueNDRangeKernel(app->queue, kernel, 1, &(size_t){10}, &(size_t){COUNT(numbers)},
                                 &(size_t){2}, 0, NULL, NULL));
    CHECK(clFinish(app->queue));
}

int main(void)
{
    struct app app = app_open();
    cl_program program = build(&app);
    run_blend(&app, program);
    run_shifted(&app, program);
    return 0;
}
