#include "format/api/cuda/driver.h"

#include "format/api/api.h"

#include <dlfcn.h>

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

clc_status clc_cuda_status(CUresult result, const char *what)
{
    if (result == CUDA_SUCCESS)
        return clc_ok();
    const char *name = clc_api_enum_name("CUresult", result);
    return name ? clc_fail(CLC_RUNTIME, "cannot %s: %s", what, name)
                : clc_fail(CLC_RUNTIME, "cannot %s: CUDA error %u", what, result);
}
