#include "tools/clinspect/doctor/doctor.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_LISTED 16

static void *loader;

/* Every function used here is OpenCL 1.0, which any loader has. */
#define CL(name) ((__typeof__(&(name)))dlsym(loader, #name))

static clc_status checked(const char *what, cl_int error)
{
    return error ? clc_fail(CLC_RUNTIME, "OpenCL error %d on %s", error, what) : clc_ok();
}

static clc_status print_loader(void)
{
    Dl_info info;
    char path[PATH_MAX];
    if (!dladdr(dlsym(loader, "clGetPlatformIDs"), &info) || !realpath(info.dli_fname, path))
        return clc_fail(CLC_RUNTIME, "libOpenCL.so.1 is not an OpenCL loader");
    puts(path);
    return clc_ok();
}

static clc_status find_devices(bool print, cl_device_id *first)
{
    cl_platform_id platforms[MAX_LISTED];
    cl_uint count = 0, found = 0;
    if (CL(clGetPlatformIDs)(MAX_LISTED, platforms, &count) != CL_SUCCESS || !count)
        return clc_fail(CLC_NOT_FOUND, "the loader finds no OpenCL platform");
    for (cl_uint i = 0; i < count && i < MAX_LISTED; i++) {
        cl_device_id devices[MAX_LISTED];
        cl_uint size = 0;
        char platform[256] = "", device[256] = "";
        CL(clGetPlatformInfo)(platforms[i], CL_PLATFORM_NAME, sizeof(platform), platform, NULL);
        CL(clGetDeviceIDs)(platforms[i], CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, &size);
        for (cl_uint j = 0; j < size && j < MAX_LISTED; j++) {
            if (!found++)
                *first = devices[j];
            CL(clGetDeviceInfo)(devices[j], CL_DEVICE_NAME, sizeof(device), device, NULL);
            if (print)
                printf("%u:%u %s, %s\n", i, j, platform, device);
        }
    }
    return found ? clc_ok() : clc_fail(CLC_NOT_FOUND, "no OpenCL platform has a device");
}

/* The process ends right after, so it releases nothing. */
static clc_status run_kernel(cl_device_id device)
{
    const char *source = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }";
    cl_int error, value = 21;
    size_t one = 1;
    cl_context context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, &error);
    CLC_TRY(checked("creating a context", error));
    cl_command_queue queue = CL(clCreateCommandQueue)(context, device, 0, &error);
    CLC_TRY(checked("creating a queue", error));
    cl_program program = CL(clCreateProgramWithSource)(context, 1, &source, NULL, &error);
    CLC_TRY(checked("creating a program", error));
    CLC_TRY(checked("building a program", CL(clBuildProgram)(program, 0, NULL, "", NULL, NULL)));
    cl_kernel kernel = CL(clCreateKernel)(program, "twice", &error);
    CLC_TRY(checked("creating a kernel", error));
    cl_mem buffer =
        CL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, sizeof(value), &value, &error);
    CLC_TRY(checked("creating a buffer", error));
    CLC_TRY(checked("setting an argument", CL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &buffer)));
    error = CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    CLC_TRY(checked("launching a kernel", error));
    error =
        CL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof(value), &value, 0, NULL, NULL);
    CLC_TRY(checked("reading a buffer", error));
    return value == 42 ? clc_ok() : clc_fail(CLC_RUNTIME, "the kernel gave %d, not 42", value);
}

clc_status run_probe(enum probe probe)
{
    cl_device_id device = NULL;
    loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!loader || !dlsym(loader, "clGetPlatformIDs"))
        return clc_fail(CLC_NOT_FOUND, "%s", dlerror());
    if (probe == PROBE_LOADER)
        return print_loader();
    CLC_TRY(find_devices(probe == PROBE_PLATFORMS, &device));
    return probe == PROBE_KERNEL ? run_kernel(device) : clc_ok();
}
