/* A user's own LD_PRELOAD library, which reports each clCreateBuffer. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    __typeof__(clCreateBuffer) *next = (__typeof__(next))dlsym(RTLD_NEXT, "clCreateBuffer");
    fputs("preload saw clCreateBuffer\n", stderr);
    return next(context, flags, size, host_ptr, errcode_ret);
}
