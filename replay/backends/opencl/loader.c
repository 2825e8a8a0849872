/* Loads OpenCL when it is first needed, so that a machine without it can replay other APIs. */
#include "replay/backends/opencl/opencl.h"

#include "format/api/api.h"

#include <dlfcn.h>
#include <string.h>

#define ENTRY(name)                                                                                \
    {                                                                                              \
#name, offsetof(cl_icd_dispatch, name)                                                     \
    }

static const struct {
    const char *name;
    size_t offset;
} entries[] = {
    /* clang-format off */
    ENTRY(clBuildProgram), ENTRY(clCompileProgram), ENTRY(clCreateBuffer),
    ENTRY(clCreateCommandQueue), ENTRY(clCreateCommandQueueWithProperties), ENTRY(clCreateContext),
    ENTRY(clCreateImage), ENTRY(clCreateKernel), ENTRY(clCreatePipe),
    ENTRY(clCreateProgramWithBinary), ENTRY(clCreateProgramWithBuiltInKernels),
    ENTRY(clCreateProgramWithIL), ENTRY(clCreateProgramWithSource), ENTRY(clCreateSampler),
    ENTRY(clCreateSubBuffer), ENTRY(clCreateUserEvent), ENTRY(clEnqueueCopyBuffer),
    ENTRY(clEnqueueMapBuffer), ENTRY(clEnqueueMarkerWithWaitList), ENTRY(clEnqueueNDRangeKernel),
    ENTRY(clEnqueueReadBuffer), ENTRY(clEnqueueReadImage), ENTRY(clEnqueueSVMMemcpy),
    ENTRY(clEnqueueUnmapMemObject), ENTRY(clEnqueueWriteBuffer), ENTRY(clEnqueueWriteImage),
    ENTRY(clFinish), ENTRY(clFlush), ENTRY(clGetDeviceIDs), ENTRY(clGetDeviceInfo),
    ENTRY(clGetEventInfo), ENTRY(clGetEventProfilingInfo),
    ENTRY(clGetExtensionFunctionAddressForPlatform), ENTRY(clGetImageInfo),
    ENTRY(clGetKernelArgInfo), ENTRY(clGetKernelInfo), ENTRY(clGetKernelWorkGroupInfo),
    ENTRY(clGetMemObjectInfo), ENTRY(clGetPlatformIDs), ENTRY(clGetPlatformInfo),
    ENTRY(clGetProgramBuildInfo), ENTRY(clGetProgramInfo), ENTRY(clLinkProgram),
    ENTRY(clReleaseCommandQueue), ENTRY(clReleaseContext), ENTRY(clReleaseEvent),
    ENTRY(clReleaseKernel), ENTRY(clReleaseMemObject), ENTRY(clReleaseProgram),
    ENTRY(clReleaseSampler), ENTRY(clRetainMemObject), ENTRY(clSVMAlloc), ENTRY(clSVMFree),
    ENTRY(clSetEventCallback), ENTRY(clSetKernelArg), ENTRY(clSetKernelArgSVMPointer),
    ENTRY(clSetKernelExecInfo), ENTRY(clSetMemObjectDestructorCallback),
    ENTRY(clSetProgramSpecializationConstant), ENTRY(clSetUserEventStatus), ENTRY(clWaitForEvents),
    /* clang-format on */
};

cl_icd_dispatch clc_cl;

clc_status clc_opencl_load(void)
{
    /* Looking in the whole process finds first what Oclgrind or a profiler has preloaded. */
    if (!dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL))
        return clc_fail(CLC_NOT_FOUND,
                        "OpenCL is not installed on this machine (%s); install ocl-icd-libopencl1 "
                        "and a driver, and check them with 'clinspect doctor'",
                        dlerror());
    for (size_t i = 0; i < CLC_COUNT(entries); i++) {
        void *address = dlsym(RTLD_DEFAULT, entries[i].name);
        if (!address)
            return clc_fail(CLC_UNSUPPORTED, "this machine's OpenCL loader has no %s",
                            entries[i].name);
        memcpy((char *)&clc_cl + entries[i].offset, (const void *)&address, sizeof address);
    }
    return clc_ok();
}

clc_status clc_cl_status(cl_int error, const char *function)
{
    if (error == CL_SUCCESS)
        return clc_ok();
    return clc_fail(CLC_RUNTIME, "%s failed with %s", function, clc_api_error_name(error));
}
