#include "format/api/cuda/driver.h"

#include "format/api/api.h"

#include <dlfcn.h>
#include <stdio.h>

static CUresult lacking(void)
{
    return CUDA_ERROR_NOT_SUPPORTED;
}

void clc_cuda_bind(void *library, struct clc_cuda_driver *driver)
{
    for (size_t i = 0; i < CLC_API_CUDA_LIMIT; i++) {
        const char *name = clc_cuda_functions[i].name;
        void *found = name ? dlsym(library, name) : NULL;
        driver->by_number[i] = found ? (void (*)(void))found : (void (*)(void))lacking;
    }
    (void)dlerror();
#define EXPORTED(name, ...)                                                                        \
    driver->name = (__typeof__(driver->name))driver->by_number[CLC_API_##name];
#include "generated/cuda_entries.h"
}

const char *clc_cuda_name_fault(int status)
{
    switch (status < 0 ? -status : status) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
        return "an illegal memory access";
    case CUDA_ERROR_MISALIGNED_ADDRESS:
        return "a misaligned memory access";
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
        return "an access to the wrong address space";
    case CUDA_ERROR_ASSERT:
        return "a failed assertion";
    case CUDA_ERROR_LAUNCH_FAILED:
        return "a trap or another exception";
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
        return "a trap or an illegal instruction";
    case CUDA_ERROR_INVALID_PC:
        return "a jump to an invalid address";
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
        return "a stack error";
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        return "the display's time limit";
    case CUDA_ERROR_ECC_UNCORRECTABLE:
        return "an uncorrectable memory error";
    default:
        return NULL;
    }
}

clc_status clc_cuda_status(CUresult result, const char *what)
{
    if (result == CUDA_SUCCESS)
        return clc_ok();
    const char *name = clc_api_enum_name("CUresult", result);
    const char *fault = clc_cuda_name_fault((int)result);
    if (fault)
        return clc_fail(CLC_RUNTIME, "cannot %s: the device faulted with %s (%s)", what, fault,
                        name);
    return name ? clc_fail(CLC_RUNTIME, "cannot %s: %s", what, name)
                : clc_fail(CLC_RUNTIME, "cannot %s: CUDA error %u", what, result);
}

void clc_cuda_describe(const struct clc_cuda_driver *driver, CUdevice device,
                       struct clc_cuda_device *found)
{
    int major = 0, minor = 0, multiprocessors = 0, version = 0;
    *found = (struct clc_cuda_device){0};
    driver->cuDeviceGetName(found->name, sizeof found->name - 1, device);
    driver->cuDeviceTotalMem_v2(&found->memory_size, device);
    driver->cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    driver->cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    driver->cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                                 device);
    driver->cuDriverGetVersion(&version);
    found->architecture = (unsigned)(major * 10 + minor);
    found->multiprocessors = (uint32_t)multiprocessors;
    (void)snprintf(found->version, sizeof found->version, "sm_%d%d", major, minor);
    (void)snprintf(found->driver, sizeof found->driver, "CUDA %d.%d", version / 1000,
                   version % 1000 / 10);
}
