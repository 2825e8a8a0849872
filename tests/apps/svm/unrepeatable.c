/* unrepeatable SCENE [FACTOR]: the last launch depends on something that a capture cannot hold, or
 * only looks as if it did. */
#include "tests/apps/support/observe.h"

#include <pthread.h>
#include <stdatomic.h>

static const char source[] = "typedef struct { global int *target; long scale; } Link;\n"
                             "kernel void follow(global long *out, global Link *link)\n"
                             "{ *out = *link->target * link->scale; }\n"
                             "kernel void locate(global ulong *out) { *out = (ulong)out; }\n";

static const char value_source[] = "typedef struct { ulong target; long scale; } Link;\n"
                                   "kernel void follow(global long *out, Link link)\n"
                                   "{ *out = *(global int *)link.target * link.scale; }\n";

/* Unless it is told not to, it waits for the host to answer. */
static const char plain_source[] =
    "kernel void ask(volatile global int *words, int factor)\n"
    "{\n"
    "    words[0] = factor;\n"
    "    for (int i = 0; i < words[1] && !words[2]; i++) {}\n"
    "}\n"
    "kernel void sample(global int *out, read_only image2d_t image,\n"
    "                   sampler_t sampler)\n"
    "{ *out = read_imagei(image, sampler, (int2)(5, 0)).x; }\n";

struct link {
    cl_int *target;
    cl_long scale;
};

static struct app app;
static cl_mem out;
static cl_int factor = 2;

static void *fine(size_t size)
{
    void *memory = clSVMAlloc(app.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);
    EXPECT(memory);
    return memset(memory, 0, size);
}

static void run(cl_kernel kernel)
{
    app_launch(&app, kernel, 1);
    CHECK(clFinish(app.queue));
}

static cl_kernel writer(const char *text, const char *name)
{
    cl_kernel kernel = app_kernel(&app, text, name);
    ARG(kernel, 0, out);
    return kernel;
}

static struct link system_link(void)
{
    /* Near a multiple of 4 GiB, an address could be a small number beside stale padding. */
    char *pages = calloc(1, 1 << 22);
    cl_int *target =
        (cl_int *)(pages + ((uint32_t)((uintptr_t)pages + (1 << 20)) < 1 << 21) * (1 << 21));
    *target = 21;
    return (struct link){target, factor};
}

static void pointer_in_svm(void)
{
    cl_kernel kernel = writer(source, "follow");
    struct link *link = fine(sizeof *link);
    *link = system_link();
    CHECK(clSetKernelArgSVMPointer(kernel, 1, link));
    run(kernel);
}

static void pointer_in_buffer(void)
{
    cl_kernel kernel = writer(source, "follow");
    struct link link = system_link();
    cl_mem buffer = app_buffer(&app, sizeof link, &link);
    ARG(kernel, 1, buffer);
    run(kernel);
}

static void pointer_in_value(void)
{
    cl_kernel kernel = writer(value_source, "follow");
    struct link link = system_link();
    ARG(kernel, 1, link);
    run(kernel);
}

static void stored_address(void)
{
    /* A sanitizer would give each run the same address. */
    for (cl_int i = 0; i < factor; i++)
        fine(16);
    out = app_buffer(&app, 16, NULL);
    run(writer(source, "locate"));
}

/* The second launch stores what is there already. */
static void address_without_source(void)
{
    size_t size;
    cl_program program = app_program(&app, source, NULL);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = malloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    program = CREATE(clCreateProgramWithBinary, app.context, 1, &app.device, &size, &binary, NULL);
    free((void *)binary);
    app_check_build(&app, program, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = CREATE(clCreateKernel, program, "locate");
    out = app_buffer(&app, 2 << 20, NULL);
    ARG(kernel, 0, out);
    run(kernel);
    run(kernel);
}

static void *answer(void *argument)
{
    _Atomic int *words = argument;
    EXPECT(observe_wait(&words[0], 1));
    words[2] = 1;
    return NULL;
}

static void ask(cl_kernel kernel, cl_int *words, bool answered)
{
    pthread_t thread;
    words[1] = answered ? 1 << 29 : 0;
    ARG(kernel, 1, factor);
    EXPECT(!answered || pthread_create(&thread, NULL, answer, words) == 0);
    run(kernel);
    EXPECT(!answered || pthread_join(thread, NULL) == 0);
}

static void host_thread(void)
{
    cl_kernel kernel = app_kernel(&app, plain_source, "ask");
    cl_int *words = fine(16);
    CHECK(clSetKernelArgSVMPointer(kernel, 0, words));
    ask(kernel, words, true);
}

static void open_mapping(void)
{
    ask(writer(plain_source, "ask"),
        CREATE(clEnqueueMapBuffer, app.queue, out, CL_TRUE, CL_MAP_WRITE, 0, 16, 0, NULL, NULL),
        true);
}

static void overlapping_arrays(void)
{
    static _Alignas(4096) cl_int array[1 << 18] = {1};
    cl_kernel kernel = app_scale_add(&app);
    app_scale_add_args(
        kernel, CREATE(clCreateBuffer, app.context, CL_MEM_USE_HOST_PTR, sizeof array, array),
        CREATE(clCreateBuffer, app.context, CL_MEM_USE_HOST_PTR, sizeof array, array), factor);
    run(kernel);
}

/* An address that the kernel cannot follow, and a host that leaves its memory alone. */
static void innocent(void)
{
    cl_kernel kernel = app_kernel(&app, plain_source, "ask");
    cl_int *words = fine(32);
    memcpy(words + 4, (const void *)&(void *){system_link().target}, sizeof(void *));
    CHECK(clSetKernelArgSVMPointer(kernel, 0, words));
    ask(kernel, words, false);
}

/* A cast of a pointer is no cast of a number, although a macro hides that it is one. */
static void hidden_pointer(void)
{
    cl_kernel kernel = writer("#define SPACE global\n"
                              "kernel void copy(SPACE long *out, SPACE long *in)\n"
                              "{ *out = ((SPACE ulong *)in)[1]; }\n",
                              "copy");
    struct link link = system_link();
    cl_mem in = app_buffer(&app, sizeof link, &link);
    ARG(kernel, 1, in);
    run(kernel);
}

static void released_sampler(void)
{
    cl_kernel kernel = writer(plain_source, "sample");
    cl_mem image = CREATE(clCreateImage2D, app.context, CL_MEM_COPY_HOST_PTR,
                          &(cl_image_format){CL_R, CL_SIGNED_INT32}, 2, 1, 0, (cl_int[]){3, 4});
    cl_sampler sampler =
        CREATE(clCreateSampler, app.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    ARG(kernel, 1, image);
    ARG(kernel, 2, sampler);
    CHECK(clReleaseSampler(sampler));
    run(kernel);
    app_expect_ramp(&app, out, 1, 4, 0);
}

int main(int argc, char **argv)
{
#define SCENE(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {SCENE(pointer_in_svm), SCENE(pointer_in_buffer),     SCENE(pointer_in_value),
                  SCENE(stored_address), SCENE(host_thread),           SCENE(open_mapping),
                  SCENE(innocent),       SCENE(overlapping_arrays),    SCENE(released_sampler),
                  SCENE(hidden_pointer), SCENE(address_without_source)};
    EXPECT(argc > 1);
    factor = argc > 2 ? atoi(argv[2]) : factor;
    app = app_open();
    out = app_buffer(&app, 16, NULL);
    for (size_t i = 0; i < COUNT(scenes); i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    return app_launches == 0;
}
