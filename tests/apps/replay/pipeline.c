/* pipeline SCENE: `first` feeds `second`, and the scene says what the host does between them. */
#include "tests/apps/support/app.h"

#include <clcapture/markers.h>

#define ELEMENTS 64
#define SIZE (ELEMENTS * sizeof(cl_int))

static const char source[] =
    "#define GAIN 2\n"
    "kernel void first(global int *out, global const int *in, int add) {\n"
    "    out[get_global_id(0)] = in[get_global_id(0)] * GAIN + add;\n"
    "}\n"
    "kernel void second(global int *out, global const int *in, int add) {\n"
    "    out[get_global_id(0)] = in[get_global_id(0)] / 2 + add;\n"
    "}\n";

static struct app app;
static cl_program program;

static cl_kernel kernel_for(const char *name, cl_mem out, cl_mem in)
{
    cl_kernel kernel = CREATE(clCreateKernel, program, name);
    cl_int add = 0;
    ARG(kernel, 0, out);
    ARG(kernel, 1, in);
    ARG(kernel, 2, add);
    return kernel;
}

static void launch(const char *name, cl_mem out, cl_mem in)
{
    app_launch(&app, kernel_for(name, out, in), ELEMENTS);
}

static void map(cl_mem buffer, cl_map_flags flags, bool writes)
{
    cl_int *values =
        CREATE(clEnqueueMapBuffer, app.queue, buffer, CL_TRUE, flags, 0, SIZE, 0, NULL, NULL);
    if (writes)
        values[1] = 1002;
    CHECK(clEnqueueUnmapMemObject(app.queue, buffer, values, 0, NULL, NULL));
}

static void through_shared_memory(cl_mem out, cl_mem in)
{
    cl_int *shared =
        clSVMAlloc(app.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, SIZE, 0);
    EXPECT(shared);
    memset(shared, 0, SIZE);
    cl_kernel first = kernel_for("first", out, in), second = kernel_for("second", out, in);
    CHECK(clSetKernelArgSVMPointer(first, 0, shared));
    CHECK(clSetKernelArgSVMPointer(second, 1, shared));
    app_launch(&app, first, ELEMENTS);
    CHECK(clFinish(app.queue));
    shared[1] = 1002;
    app_launch(&app, second, ELEMENTS);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    const char *scene = argv[1];
    app = app_open();
    program = app_program(&app, source, "-cl-kernel-arg-info");
    cl_int values[ELEMENTS];
    cl_mem in = app_ramp(&app, ELEMENTS, 0, 1), middle = app_buffer(&app, SIZE, NULL),
           out = app_buffer(&app, SIZE, NULL);
    if (strcmp(scene, "shared") == 0) {
        through_shared_memory(out, in);
        app_read(&app, out, SIZE, values);
        return 0;
    }
    launch("first", middle, in);
    if (strcmp(scene, "slices") == 0) {
        clcapture_label(middle, 0, "even", "int32", 1, (int64_t[]){ELEMENTS / 2},
                        (int64_t[]){2 * sizeof(cl_int)});
        launch("first", out, middle);
    }
    if (strcmp(scene, "looks") == 0)
        map(middle, CL_MAP_READ | CL_MAP_WRITE, false);
    if (strcmp(scene, "pokes") == 0)
        map(middle, CL_MAP_WRITE, true);
    if (strcmp(scene, "pokes_input") == 0)
        map(in, CL_MAP_WRITE, true);
    if (strcmp(scene, "relays") == 0) {
        app_read(&app, middle, SIZE, values);
        CHECK(clEnqueueWriteBuffer(app.queue, middle, CL_TRUE, 0, SIZE, values, 0, NULL, NULL));
    }
    launch("second", out, middle);
    if (strcmp(scene, "plain") == 0) {
        launch("second", middle, in);
        app_read(&app, middle, SIZE, values);
    }
    app_read(&app, out, SIZE, values);
    return 0;
}
