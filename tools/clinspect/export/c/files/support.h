/* Plain OpenCL helpers. Any error ends the program with status 2. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "data.h"

#include <CL/cl.h>

#define CHECK(call) check((call), #call)
/* SET_ARG(kernel, 2, cl_int, 64) */
#define SET_ARG(kernel, index, type, ...)                                                          \
    CHECK(clSetKernelArg(kernel, index, sizeof(type), (type[]){__VA_ARGS__}))

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void check(cl_int error, const char *what)
{
    if (error != CL_SUCCESS) {
        fprintf(stderr, "%s failed with error %d\n", what, error);
        exit(2);
    }
}

/* The first device that has `wanted` in its name or its platform's, or NULL. */
static inline cl_device_id find_device(const char *wanted)
{
    enum {
        MOST = 64
    };
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    CHECK(clGetPlatformIDs(MOST, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        char platform_name[256] = "", name[256] = "";
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform_name, platform_name,
                          NULL);
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &count);
        for (cl_uint d = 0; d < count && d < MOST; d++) {
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            if (strstr(name, wanted) || strstr(platform_name, wanted))
                return devices[d];
        }
    }
    return NULL;
}

static inline void open_device(const char *recorded, int argc, char **argv)
{
    const char *wanted = read_options(argc, argv);
    device = find_device(wanted ? wanted : recorded);
    if (!device && !wanted)
        device = find_device("");
    check(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "finding the device");

    char name[256] = "", driver[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof driver, driver, NULL);
    printf("device: %s, driver %s\n", name, driver);
    fflush(stdout);
    cl_int error;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &error);
    check(error, "clCreateCommandQueue");
}

static inline cl_program load_source(const char *file)
{
    size_t size;
    char *text = read_file(file, &size);
    cl_int error;
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&text, &size, &error);
    check(error, "clCreateProgramWithSource");
    free(text);
    return program;
}

static inline void check_build(cl_program program, cl_int error)
{
    size_t size = 0;
    if (error != CL_SUCCESS && program &&
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) ==
            CL_SUCCESS) {
        char *log = allocate(size);
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        fprintf(stderr, "%s\n", log);
        free(log);
    }
    check(error, "building the program");
}

static inline void build(cl_program program, const char *options)
{
    check_build(program, clBuildProgram(program, 1, &device, options, NULL, NULL));
}

static inline cl_kernel create_kernel(cl_program program, const char *name)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    check(error, "clCreateKernel");
    return kernel;
}

static inline cl_mem load_buffer(const char *file, cl_mem_flags flags)
{
    size_t size;
    void *data = read_file(file, &size);
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, data, &error);
    check(error, "clCreateBuffer");
    free(data);
    return buffer;
}

/* A buffer over an array that has this alignment and no better, as the application's had. */
static inline cl_mem load_host_array(const char *file, cl_mem_flags flags, size_t alignment)
{
    size_t size;
    void *data = read_file(file, &size);
    char *array = allocate(size + 2 * alignment);
    array += (alignment - (uintptr_t)array) % (2 * alignment);
    memcpy(array, data, size);
    free(data);
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, size, array, &error);
    check(error, "clCreateBuffer");
    return buffer;
}

static inline cl_mem sub_buffer(cl_mem parent, size_t offset, size_t size)
{
    cl_buffer_region region = {offset, size};
    cl_int error;
    cl_mem buffer = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    check(error, "clCreateSubBuffer");
    return buffer;
}

static inline int check_buffer(cl_mem buffer, enum element type, const char *file, const char *name)
{
    size_t size = 0;
    CHECK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    void *data = allocate(size);
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
    int differs = compare(data, size, type, file, name);
    free(data);
    return differs;
}

#endif
