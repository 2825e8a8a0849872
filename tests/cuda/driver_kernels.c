/* The test driver's modules and launches, and the twins of the kernels in kernels.h. */
#include "tests/cuda/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Kernels can use the memory from here up, as a GPU with access to pageable memory can. */
#define HOST_STACKS 0x7f0000000000

enum {
    PLAIN_SHARED_LIMIT = 48 << 10
};

struct clc_CUfunction {
    const struct twin *twin;
    CUmodule module;
    int shared_limit;
    bool has_run;
};

struct clc_CUkernel {
    struct clc_CUfunction function;
};

static struct clc_CUmodule {
    char *text;
    CUdeviceptr variable;
    struct clc_CUkernel kernels[MAX_TWINS];
} modules[64];

static _Thread_local uint64_t asked_cluster = 1, running_cluster;

float *item(CUdeviceptr array, size_t i)
{
    CUdeviceptr address = array + i * sizeof(float);
    return address >= HOST_STACKS && !(address >> 47) && !is_known(address)
               ? (float *)address
               : bytes_at(address, sizeof(float));
}

bool add_to(float *item, float amount)
{
    return item && (*item += amount, true);
}

static const struct twin *twins[MAX_TWINS];
static size_t twin_count;

void add_twin(const struct twin *twin)
{
    twins[twin_count++] = twin;
}

TWIN(scale, "_ZN4demo5scaleEPff", 8, 4)
{
    float *x = item(in->pointers[0], i);
    return x && (*x *= in->floats[2], true);
}

TWIN(sum_of, "add", 8, 8, 8)
{
    float *a = item(in->pointers[0], i), *b = item(in->pointers[1], i);
    float *sum = item(in->pointers[2], i);
    return a && b && sum && (*sum = *a + *b, true);
}

TWIN(through, "through", 16)
{
    return add_to(item(in->pointers[1], i), 1);
}

TWIN(follow, "follow", 8)
{
    const CUdeviceptr *table = bytes_at(in->pointers[0], sizeof *table);
    return table && add_to(item(*table, i), 1);
}

TWIN(offset, "offset", 8)
{
    return add_to(item(in->pointers[0], i), *item(module->variable, 0));
}

TWIN(count_up, "count", 0)
{
    return add_to(item(module->variable, 0), 1);
}

TWIN(clustered, "clustered", 8)
{
    return add_to(item(in->pointers[0], i), (float)running_cluster);
}

TWIN(say, "say", 0)
{
    unprinted += i == 0;
    return true;
}

static size_t offset_of(const struct twin *twin, size_t index)
{
    return index ? offset_of(twin, index - 1) + (twin->sizes[index - 1] + 7) / 8 * 8 : 0;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    static _Atomic size_t loaded;
    if (memcmp(image, "\x50\xed\x55\xba", 4) == 0) /* any fatbin has this one kernel */
        image = ".version _ZN4demo5scaleEPff";
    if (memcmp(image, "\177ELF", 4) == 0) /* and any cubin has those of compiled_app.c */
        image = ".version _ZN4demo5scaleEPff _Z5shiftIfEvPT_";
    if (!strstr(image, ".version"))
        return CUDA_ERROR_INVALID_IMAGE;
    *module = &modules[loaded++ % CLC_COUNT(modules)];
    free((*module)->text);
    **module = (struct clc_CUmodule){.text = strdup(image)};
    return strstr(image, " amount") ? cuMemAlloc_v2(&(*module)->variable, sizeof(float))
                                    : CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values)
{
    return cuModuleLoadData(module, image);
}

CUresult cuModuleLoad(CUmodule *module, const char *path)
{
    char text[1 << 16] = "";
    FILE *file = fopen(path, "r");
    if (!file)
        return CUDA_ERROR_FILE_NOT_FOUND;
    (void)!fread(text, 1, sizeof text - 1, file);
    fclose(file);
    return cuModuleLoadData(module, text);
}

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *jit_options,
                           void **jit_values, unsigned jit_count, CUlibraryOption *options,
                           void **values, unsigned count)
{
    return cuModuleLoadData((CUmodule *)library, image);
}

CUresult cuModuleUnload(CUmodule module)
{
    return finish();
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size, CUmodule module, const char *name)
{
    *address = module->variable;
    *size = sizeof(float);
    return *address ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    for (size_t i = 0; i < twin_count; i++) {
        if (strcmp(twins[i]->name, name) == 0 && strstr(module->text, name)) {
            *function = &module->kernels[i].function;
            if (!(*function)->twin)
                **function = (struct clc_CUfunction){twins[i], module, PLAIN_SHARED_LIMIT, false};
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_NOT_FOUND;
}

/* A kernel's handle is its function's, plus 1. Only a launch takes either. */
static CUfunction function_of(const void *handle)
{
    return (CUfunction)((uintptr_t)handle & ~(uintptr_t)1);
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name)
{
    CUfunction function = NULL;
    CUresult result = cuModuleGetFunction(&function, (CUmodule)library, name);
    *kernel = (CUkernel)((uintptr_t)function + 1);
    return result;
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
    *function = function_of(kernel);
    return (uintptr_t)kernel & 1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction function)
{
    if (!function || function != function_of(function))
        return CUDA_ERROR_INVALID_HANDLE;
    *module = function->module;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char **name, CUfunction function)
{
    if (!function || function != function_of(function))
        return CUDA_ERROR_INVALID_HANDLE;
    *name = function->twin->name;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size)
{
    if (function != function_of(function))
        return CUDA_ERROR_INVALID_HANDLE;
    if (index >= MAX_PARAMETERS || !function->twin->sizes[index])
        return CUDA_ERROR_INVALID_VALUE;
    *offset = offset_of(function->twin, index);
    *size = function->twin->sizes[index];
    return CUDA_SUCCESS;
}

CUresult cuKernelGetName(const char **name, CUkernel kernel)
{
    return cuFuncGetName(name, function_of(kernel));
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
    return cuFuncGetParamInfo(function_of(kernel), index, offset, size);
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        *value = function->shared_limit;
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        function->shared_limit = value;
    return CUDA_SUCCESS;
}

static CUresult run_kernel(struct work *work)
{
    CUfunction function = (CUfunction)work->words[0];
    running_cluster = work->words[2];
    for (size_t i = 0; i < work->words[1]; i++)
        if (!function->twin->run(work->held, i, function->module))
            return CUDA_ERROR_ILLEGAL_ADDRESS;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                        CUstream stream, void **parameters, void **extra)
{
    CUfunction function = function_of(handle);
    if (!function)
        return CUDA_ERROR_INVALID_HANDLE;
    if (!block_x || block_x > 1024 || shared > (unsigned)function->shared_limit ||
        (!parameters && !extra && function->twin->sizes[0]))
        return CUDA_ERROR_INVALID_VALUE;
    if (is_captured(stream))
        return capture_node((CUgraphNodeParams){
            CU_GRAPH_NODE_TYPE_KERNEL,
            .kernel = {function, grid_x, 1, 1, block_x, 1, 1, shared, parameters, .extra = extra}});
    /* The real one makes room for a kernel's local memory inside its first launch. */
    if (strstr(function->module->text, ".local .align 4 .b8 deep[") && !function->has_run) {
        function->has_run = true;
        usleep(300000);
    }
    union packed *packed = calloc(1, sizeof *packed);
    for (size_t i = 0; parameters && i < MAX_PARAMETERS && function->twin->sizes[i]; i++)
        memcpy((char *)packed + offset_of(function->twin, i), parameters[i],
               function->twin->sizes[i]);
    if (extra)
        memcpy(packed, extra[1], *(size_t *)extra[3]);
    return submit(stream,
                  (struct work){run_kernel,
                                {(uintptr_t)function, (uint64_t)grid_x * block_x, asked_cluster},
                                .held = packed});
}

CUresult cuLaunchKernel_ptsz(CUfunction f, unsigned x, unsigned y, unsigned z, unsigned u,
                             unsigned v, unsigned w, unsigned shared, CUstream stream,
                             void **parameters, void **extra)
{
    return cuLaunchKernel(f, x, y, z, u, v, w, shared, stream, parameters, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction f, unsigned x, unsigned y, unsigned z, unsigned u,
                                   unsigned v, unsigned w, unsigned shared, CUstream stream,
                                   void **parameters)
{
    return cuLaunchKernel(f, x, y, z, u, v, w, shared, stream, parameters, NULL);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *how, CUfunction f, void **parameters, void **extra)
{
    for (size_t i = 0; i < how->numAttrs; i++)
        if (how->attrs[i].id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
            asked_cluster = how->attrs[i].value.clusterDim.x;
    CUresult result = cuLaunchKernel(f, how->gridDimX, how->gridDimY, how->gridDimZ, how->blockDimX,
                                     how->blockDimY, how->blockDimZ, how->sharedMemBytes,
                                     how->hStream, parameters, extra);
    asked_cluster = 1;
    return result;
}
