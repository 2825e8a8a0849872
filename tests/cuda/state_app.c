/* Kernels that get pointers to their module's variable, and one that needs a larger stack. With an
 * argument, the stored pointer lies in a pool. */
#include "tests/cuda/api.h"
#include "tests/cuda/kernels.h"

#include <stdio.h>

// clang-format off
static const char ptx[] = PTX_START
    ".global .align 4 .f32 amount;\n"
    PTX_KERNEL("offset", ".param .u64 data",
               PTX_ITEM("data") "ld.global.f32 y, [amount]; " PTX_CHANGE("add.f32 x, x, y"))
    PTX_KERNEL("export_address", ".param .u64 table",
               "ld.param.u64 p, [table]; cvta.global.u64 at, amount; st.global.u64 [p], at;")
    PTX_KERNEL("follow", ".param .u64 table",
               "ld.param.u64 p, [table]; ld.global.u64 p, [p]; " PTX_CHANGE("add.f32 x, x, 1.0"))
    PTX_KERNEL("deep", ".param .u64 data", PTX_ITEM("data") PTX_CHANGE("add.f32 x, x, 1.0"));
// clang-format on

static CUmodule module;

static CUresult launch(const char *name, CUdeviceptr argument)
{
    CUfunction function;
    return cuModuleGetFunction(&function, module, name) ||
           cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&argument}, NULL);
}

int main(int count, char **words)
{
    (void)words;
    size_t before = count > 1 ? 17 << 20 : 0;
    CUcontext context;
    CUdeviceptr variable, table;
    size_t size;
    float value = 3;
    return cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
           cuModuleLoadData(&module, ptx) ||
           cuModuleGetGlobal_v2(&variable, &size, module, "amount") ||
           cuMemcpyHtoD_v2(variable, &value, size) ||
           cuMemAlloc_v2(&table, before + sizeof variable) || launch("offset", variable) ||
           launch("export_address", table + before) || launch("follow", table + before) ||
           cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 4096) || launch("deep", variable) ||
           cuMemcpyDtoH_v2(&value, variable, size) || printf("%g\n", (double)value) < 0;
}
