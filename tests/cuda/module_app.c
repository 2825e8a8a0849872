/* usage: cuda_module_app FILE
 * Runs the kernel demo::scale of that module once. */
#include "tests/cuda/api.h"

int main(int count, char **words)
{
    CUcontext context;
    CUmodule module;
    CUfunction scale;
    CUdeviceptr data;
    float factor = 2;
    return count != 2 || cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
           cuCtxSetCurrent(context) || cuModuleLoad(&module, words[1]) ||
           cuModuleGetFunction(&scale, module, "_ZN4demo5scaleEPff") ||
           cuMemAlloc_v2(&data, ITEMS * sizeof factor) ||
           cuMemsetD8_v2(data, 0x40, ITEMS * sizeof factor) ||
           cuLaunchKernel(scale, 1, 1, 1, ITEMS, 1, 1, 0, NULL, (void *[]){&data, &factor}, NULL) ||
           cuCtxSynchronize();
}
