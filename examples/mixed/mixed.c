/* Heat spreading along a rod, in a program that mixes programming models: the host heats the rod,
 * an OpenCL kernel diffuses the heat, and an OpenMP target region adds it up. Markers name the
 * phases. To see them on one timeline, with CPU samples:
 *
 *     clcapture --sample 1000 --call-paths -o mixed.capture build/examples/mixed/mixed
 *     clinspect stats mixed.capture
 *     clinspect export mixed.capture --format perfetto -o mixed.json
 */
#include <CL/cl.h>
#include <clcapture/markers.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CELLS 65536
#define STEPS 10
#define HEATERS 16

static const char *source = "kernel void diffuse(global const float *now, global float *next)\n"
                            "{\n"
                            "    size_t i = get_global_id(0), n = get_global_size(0);\n"
                            "    float around = now[(i + n - 1) % n] + now[(i + 1) % n];\n"
                            "    next[i] = 0.5f * now[i] + 0.25f * around;\n"
                            "}\n";

static float rod[CELLS], capacity[CELLS];

struct solver {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem now, next;
};

static void check(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "mixed: cannot %s: OpenCL error %d\n", what, status);
    exit(1);
}

static struct solver open_solver(void)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "create the program");
    check(clBuildProgram(program, 1, &device, NULL, NULL, NULL), "build the program");

    struct solver solver;
    solver.queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "create a queue");
    solver.kernel = clCreateKernel(program, "diffuse", &status);
    check(status, "create the kernel");
    solver.now = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof rod, NULL, &status);
    check(status, "create a buffer");
    solver.next = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof rod, NULL, &status);
    check(status, "create a buffer");
    clcapture_name_buffer(solver.now, "rod");
    clcapture_name_buffer(solver.next, "diffused rod");
    check(clSetKernelArg(solver.kernel, 0, sizeof(cl_mem), &solver.now), "set an argument");
    check(clSetKernelArg(solver.kernel, 1, sizeof(cl_mem), &solver.next), "set an argument");
    clReleaseProgram(program);
    clReleaseContext(context);
    return solver;
}

static void close_solver(const struct solver *solver)
{
    clReleaseMemObject(solver->now);
    clReleaseMemObject(solver->next);
    clReleaseKernel(solver->kernel);
    clReleaseCommandQueue(solver->queue);
}

/* Both devices sit idle during this, which `clinspect stats` points out. */
static void heat_on_host(int step)
{
    for (int heater = 0; heater < HEATERS; heater++) {
        float centre = (float)(heater * (CELLS / HEATERS) + step);
        for (int i = 0; i < CELLS; i++)
            rod[i] += expf(-fabsf((float)i - centre) / 1000);
    }
}

static void diffuse_with_opencl(const struct solver *solver)
{
    size_t cells = CELLS;
    cl_command_queue queue = solver->queue;
    check(clEnqueueWriteBuffer(queue, solver->now, CL_FALSE, 0, sizeof rod, rod, 0, NULL, NULL),
          "upload the rod");
    check(clEnqueueNDRangeKernel(queue, solver->kernel, 1, NULL, &cells, NULL, 0, NULL, NULL),
          "launch the kernel");
    check(clEnqueueReadBuffer(queue, solver->next, CL_TRUE, 0, sizeof rod, rod, 0, NULL, NULL),
          "read the rod back");
}

/* `capacity` never changes, so mapping it each time is waste that `clinspect stats` finds. */
static double energy_with_openmp(void)
{
    double energy = 0;
#pragma omp target teams distribute parallel for reduction(+ : energy) map(to : rod, capacity)
    for (int i = 0; i < CELLS; i++)
        energy += (double)rod[i] * capacity[i];
    return energy;
}

int main(void)
{
    clcapture_push("setup");
    struct solver solver = open_solver();
    for (int i = 0; i < CELLS; i++)
        capacity[i] = i < CELLS / 2 ? 0.9F : 0.4F;
    clcapture_pop();

    double energy = 0;
    for (int step = 0; step < STEPS; step++) {
        clcapture_push("heat");
        heat_on_host(step);
        clcapture_pop();

        clcapture_push("diffuse");
        diffuse_with_opencl(&solver);
        clcapture_pop();

        clcapture_push("measure");
        energy = energy_with_openmp();
        clcapture_pop();
    }
    printf("energy after %d steps: %.0f\n", STEPS, energy);
    close_solver(&solver);
    return 0;
}
