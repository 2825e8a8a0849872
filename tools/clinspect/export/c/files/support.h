/* Plain OpenCL helpers. Any error ends the program with status 2. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <CL/cl.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check((call), #call)
/* SET_ARG(kernel, 2, cl_int, 64) */
#define SET_ARG(kernel, index, type, ...)                                                          \
    CHECK(clSetKernelArg(kernel, index, sizeof(type), (type[]){__VA_ARGS__}))

#ifndef DATA_DIR
#define DATA_DIR "."
#endif

enum element {
    BYTES,
    FLOATS,
    DOUBLES
};

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static double tolerance;
static const char *doubt;   /* why a difference would prove nothing, or NULL */
static size_t (*passed)[4]; /* the offsets and sizes that the next comparison passes over */
static size_t passed_count;

static inline void check(cl_int error, const char *what)
{
    if (error != CL_SUCCESS) {
        fprintf(stderr, "%s failed with error %d\n", what, error);
        exit(2);
    }
}

static inline void *allocate(size_t size)
{
    void *memory = calloc(size + 1, 1);
    check(memory ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "calloc");
    return memory;
}

/* The bytes are followed by a NUL. */
static inline void *read_file(const char *name, size_t *size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", DATA_DIR, name);
    FILE *file = fopen(path, "rb");
    if (!file && !(file = fopen(name, "rb"))) {
        perror(path);
        exit(2);
    }
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    rewind(file);
    void *data = allocate(*size);
    check(fread(data, 1, *size, file) == *size ? CL_SUCCESS : CL_INVALID_VALUE, path);
    fclose(file);
    return data;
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
    const char *wanted = NULL;
    for (int i = 1; i < argc; i += 2) {
        char *rest = NULL;
        if (i + 1 < argc && strcmp(argv[i], "--rtol") == 0)
            tolerance = strtod(argv[i + 1], &rest);
        if (i + 1 < argc && strcmp(argv[i], "--device") == 0) {
            wanted = argv[i + 1];
        } else if (!rest || *rest) {
            fprintf(stderr, "usage: %s [--device PART-OF-A-NAME] [--rtol X]\n", argv[0]);
            exit(2);
        }
    }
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

static inline double number_at(const void *data, enum element type, size_t index)
{
    return type == FLOATS    ? ((const float *)data)[index]
           : type == DOUBLES ? ((const double *)data)[index]
                             : ((const unsigned char *)data)[index];
}

/* For bytes that were left out of the data, because the launch was not known to use them. */
static inline void pass_over(size_t offset, size_t size, size_t count, size_t stride)
{
    passed = realloc(passed, (passed_count + 1) * sizeof *passed);
    check(passed ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "realloc");
    passed[passed_count][0] = offset;
    passed[passed_count][1] = size;
    passed[passed_count][2] = count;
    passed[passed_count++][3] = stride;
}

/* Prints how `actual` compares with a file, and returns 1 if it differs. */
static inline int compare(const void *actual, size_t size, enum element type, const char *file,
                          const char *name)
{
    size_t file_size, differing = 0, first = 0;
    size_t step = type == FLOATS ? sizeof(float) : type == DOUBLES ? sizeof(double) : 1;
    char *expected = read_file(file, &file_size);
    check(file_size == size ? CL_SUCCESS : CL_INVALID_BUFFER_SIZE, file);
    for (; passed_count; passed_count--) {
        const size_t *span = passed[passed_count - 1];
        for (size_t i = 0, at = span[0]; i < span[2] && at + span[1] <= size; i++, at += span[3])
            memcpy(expected + at, (const char *)actual + at, span[1]);
    }
    for (size_t i = 0; i < size / step; i++) {
        if (memcmp((const char *)actual + i * step, expected + i * step, step) == 0)
            continue;
        double a = number_at(actual, type, i), e = number_at(expected, type, i);
        int close = isfinite(e) ? fabs(a - e) <= tolerance * fabs(e) : isnan(a) && isnan(e);
        if ((type == BYTES || tolerance == 0 || !close) && !differing++)
            first = i;
    }
    if (differing)
        printf("%s: differs in %zu of %zu %s; number %zu is %.17g, and should be %.17g\n", name,
               differing, size / step, type == BYTES ? "bytes" : "elements", first,
               number_at(actual, type, first), number_at(expected, type, first));
    else
        printf("%s: match\n", name);
    free(expected);
    return differing != 0;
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

static inline int verdict(int differing)
{
    if (differing && doubt)
        printf("That may be no fault of the device: %s.\n", doubt);
    return !differing ? 0 : doubt ? 2 : 1;
}

#endif
