#include "format/api/cuda/toolkit.h"
#include "tools/clinspect/doctor/doctor.h"

#include <dlfcn.h>
#include <stdio.h>

#define OLDEST_DRIVER 12040
#define CU_TRY(call, what) CLC_TRY(clc_cuda_status(cu.call, what))

static struct clc_cuda_driver cu;

/* The process ends right after, so it releases nothing. */
static clc_status run_kernel(CUdevice device)
{
    static const char code[] = ".version 7.0\n.target sm_52\n.address_size 64\n"
                               ".visible .entry twice(.param .u64 data) {\n"
                               ".reg .u64 p; .reg .u32 x; ld.param.u64 p, [data];\n"
                               "ld.global.u32 x, [p]; add.u32 x, x, x; st.global.u32 [p], x;\n"
                               "ret;\n}\n";
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr data;
    int value = 21;
    CU_TRY(cuDevicePrimaryCtxRetain(&context, device), "make a context");
    CU_TRY(cuCtxSetCurrent(context), "make a context");
    CU_TRY(cuModuleLoadData(&module, code), "compile PTX");
    CU_TRY(cuModuleGetFunction(&kernel, module, "twice"), "find a kernel");
    CU_TRY(cuMemAlloc_v2(&data, sizeof value), "allocate memory");
    CU_TRY(cuMemcpyHtoD_v2(data, &value, sizeof value), "write memory");
    CU_TRY(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&data}, NULL),
           "launch a kernel");
    CU_TRY(cuMemcpyDtoH_v2(&value, data, sizeof value), "read memory");
    return value == 42 ? clc_ok() : clc_fail(CLC_RUNTIME, "the kernel gave %d, not 42", value);
}

static clc_status find_toolkit(void)
{
    bool nvrtc = clc_toolkit_open(&cu, "nvrtc"), cupti = clc_toolkit_open(&cu, "cupti");
    if (!nvrtc || !cupti)
        return clc_fail(CLC_NOT_FOUND, "NVRTC is %s, and CUPTI is %s", nvrtc ? "there" : "missing",
                        cupti ? "there" : "missing");
    puts("NVRTC and CUPTI are there");
    return clc_ok();
}

clc_status run_cuda_probe(enum probe probe)
{
    void *library = dlopen(CLC_CUDA_LIBRARY, RTLD_LAZY);
    int version = 0, count = 0;
    CUdevice device;
    if (!library)
        return clc_fail(CLC_NOT_FOUND, NO_CUDA_DRIVER);
    clc_cuda_bind(library, &cu);
    if (probe == PROBE_CUDA_TOOLKIT)
        return find_toolkit();
    CU_TRY(cuInit(0), "start NVIDIA's driver");
    CU_TRY(cuDriverGetVersion(&version), "learn the driver's version");
    if (version < OLDEST_DRIVER)
        return clc_fail(CLC_UNSUPPORTED, "the driver is for CUDA %d.%d", version / 1000,
                        version % 1000 / 10);
    CU_TRY(cuDeviceGetCount(&count), "count the GPUs");
    for (int i = 0; i < count; i++) {
        struct clc_cuda_device found;
        CU_TRY(cuDeviceGet(&device, i), "find a GPU");
        if (probe == PROBE_CUDA_KERNEL)
            return run_kernel(device);
        clc_cuda_describe(&cu, device, &found);
        printf("cuda:%d %s, %s, %s\n", i, found.name, found.version, found.driver);
    }
    return count ? clc_ok() : clc_fail(CLC_NOT_FOUND, "NVIDIA's driver finds no GPU");
}
