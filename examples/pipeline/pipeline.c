/* Amplifies a signal and smooths it: with two kernels, with one that does both, or with one that
 * gets the end wrong. An ordinary OpenCL program: it knows nothing of clcapture. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLES 1024

static const char *source =
    "kernel void amplify(global float *loud, global const float *signal)\n"
    "{\n"
    "    loud[get_global_id(0)] = 1.7f * signal[get_global_id(0)];\n"
    "}\n"
    "float mean(global const float *x, int last)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    return (x[max(i - 1, 0)] + x[i] + x[min(i + 1, last)]) / 3;\n"
    "}\n"
    "kernel void smooth(global float *out, global const float *loud)\n"
    "{\n"
    "    out[get_global_id(0)] = mean(loud, get_global_size(0) - 1);\n"
    "}\n"
    "kernel void amplify_and_smooth(global float *out, global const float *signal)\n"
    "{\n"
    "    out[get_global_id(0)] = 1.7f * mean(signal, get_global_size(0) - EDGE);\n"
    "}\n";

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "pipeline: cannot %s (OpenCL error %d)\n", what, status);
        exit(1);
    }
}

/* Gives the new buffer that the kernel fills. */
static cl_mem apply(cl_context context, cl_command_queue queue, cl_program program,
                    const char *name, cl_mem input)
{
    cl_int status;
    cl_mem output = clCreateBuffer(context, 0, SAMPLES * sizeof(float), NULL, &status);
    check(status, "create a buffer");
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "find a kernel");
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &output), "set the output");
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &input), "set the input");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){SAMPLES}, NULL, 0, NULL, NULL),
          "launch a kernel");
    clReleaseKernel(kernel);
    clReleaseMemObject(input);
    return output;
}

int main(int argc, char **argv)
{
    int fused = argc == 2 && strcmp(argv[1], "fused") == 0;
    int broken = argc == 2 && strcmp(argv[1], "broken") == 0;
    if (argc > 1 && !fused && !broken) {
        fputs("usage: pipeline [fused | broken]\n", stderr);
        return 2;
    }
    float signal[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        signal[i] = (float)(i % 37) / 7 + 1;

    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "create a queue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "create the program");
    check(clBuildProgram(program, 1, &device, broken ? "-DEDGE=2" : "-DEDGE=1", NULL, NULL),
          "build the program");

    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof signal, signal, &status);
    check(status, "create a buffer");
    if (fused || broken) {
        data = apply(context, queue, program, "amplify_and_smooth", data);
    } else {
        data = apply(context, queue, program, "amplify", data);
        data = apply(context, queue, program, "smooth", data);
    }
    check(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof signal, signal, 0, NULL, NULL),
          "read the result");
    printf("the last sample is %.4f\n", signal[SAMPLES - 1]);

    clReleaseMemObject(data);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
