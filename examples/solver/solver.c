/* Heat spreading over a square plate whose top edge is held at 100 degrees, by Jacobi iteration.
 * An ordinary OpenCL program: it knows nothing of clcapture. */
#include <CL/cl.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: solver [--size CELLS] [--steps N] [--kernel FILE] [--disturb STEP]\n"
    "  --size CELLS    the side of the plate (default 256)\n"
    "  --steps N       how many Jacobi steps, one launch each (default 100)\n"
    "  --kernel FILE   another source for the kernel `jacobi`\n"
    "  --disturb STEP  warm one cell before this step, which changes the result\n";

struct options {
    int size, steps, disturb;
    const char *kernel_file;
};

struct solver {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem plates[2]; /* step N reads plates[N % 2] and writes the other */
};

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "solver: cannot %s (OpenCL error %d)\n", what, status);
        exit(1);
    }
}

static int parse_number(const char *text, long least, long most)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most) {
        fprintf(stderr, "solver: '%s' is not a number from %ld to %ld\n", text, least, most);
        exit(2);
    }
    return (int)number;
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"size", required_argument, NULL, 's'},   {"steps", required_argument, NULL, 'n'},
        {"kernel", required_argument, NULL, 'k'}, {"disturb", required_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},         {0},
    };
    struct options options = {.size = 256, .steps = 100, .disturb = -1, .kernel_file = KERNEL_FILE};
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (option) {
        case 's':
            options.size = parse_number(optarg, 4, 16384);
            break;
        case 'n':
            options.steps = parse_number(optarg, 0, 100000000);
            break;
        case 'd':
            options.disturb = parse_number(optarg, 0, 100000000);
            break;
        case 'k':
            options.kernel_file = optarg;
            break;
        default:
            fputs(usage, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? 0 : 2);
        }
    }
    return options;
}

static char *read_text(const char *path)
{
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &capacity, '\0', file) < 0) {
        fprintf(stderr, "solver: cannot read %s\n", path);
        exit(1);
    }
    fclose(file);
    return text;
}

static cl_kernel build_kernel(cl_context context, cl_device_id device, const char *path)
{
    cl_int status;
    char *source = read_text(path);
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char **)&source, NULL, &status);
    free(source);
    check(status, "create the program");

    status = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    check(status, "build the program");

    cl_kernel kernel = clCreateKernel(program, "jacobi", &status);
    check(status, "find the kernel `jacobi`");
    clReleaseProgram(program);
    return kernel;
}

static struct solver solver_open(const char *kernel_file, float *plate, size_t bytes)
{
    struct solver solver;
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;

    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    solver.context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    solver.queue = clCreateCommandQueue(solver.context, device, 0, &status);
    check(status, "create a queue");
    solver.kernel = build_kernel(solver.context, device, kernel_file);
    for (int i = 0; i < 2; i++) {
        solver.plates[i] =
            clCreateBuffer(solver.context, CL_MEM_COPY_HOST_PTR, bytes, plate, &status);
        check(status, "create a buffer");
    }
    return solver;
}

static void solver_close(struct solver *solver)
{
    clReleaseMemObject(solver->plates[0]);
    clReleaseMemObject(solver->plates[1]);
    clReleaseKernel(solver->kernel);
    clReleaseCommandQueue(solver->queue);
    clReleaseContext(solver->context);
}

static void solver_step(struct solver *solver, int step, cl_int size)
{
    const size_t global[2] = {(size_t)size, (size_t)size};
    cl_kernel kernel = solver->kernel;
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &solver->plates[step % 2]), "set `current`");
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &solver->plates[1 - step % 2]), "set `next`");
    check(clSetKernelArg(kernel, 2, sizeof size, &size), "set `size`");
    check(clEnqueueNDRangeKernel(solver->queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL),
          "launch the kernel");
}

static void solver_disturb(struct solver *solver, int step, size_t cell)
{
    const float temperature = 500;
    check(clEnqueueWriteBuffer(solver->queue, solver->plates[step % 2], CL_TRUE,
                               cell * sizeof temperature, sizeof temperature, &temperature, 0, NULL,
                               NULL),
          "write a cell");
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    size_t side = (size_t)options.size, cells = side * side, bytes = cells * sizeof(float);
    float *plate = calloc(cells, sizeof *plate);
    if (!plate) {
        perror("solver");
        return 1;
    }
    for (size_t x = 0; x < side; x++)
        plate[x] = 100;

    struct solver solver = solver_open(options.kernel_file, plate, bytes);
    for (int step = 0; step < options.steps; step++) {
        if (step == options.disturb)
            solver_disturb(&solver, step, side / 2 * side + side / 2);
        solver_step(&solver, step, options.size);
    }
    check(clEnqueueReadBuffer(solver.queue, solver.plates[options.steps % 2], CL_TRUE, 0, bytes,
                              plate, 0, NULL, NULL),
          "read the result");
    solver_close(&solver);

    double sum = 0;
    for (size_t i = 0; i < cells; i++)
        sum += plate[i];
    printf("mean temperature after %d steps: %.6f\n", options.steps, sum / (double)cells);
    free(plate);
    return 0;
}
