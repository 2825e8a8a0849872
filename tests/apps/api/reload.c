/* Opens the loader that its argument names, uses it and closes it, twice over. */
#include "tests/apps/support/app.h"

#include <dlfcn.h>

#define FIND(name) ((__typeof__(name) *)dlsym(library, #name))

int main(int argc, char **argv)
{
    for (size_t round = 1; round <= 2; round++) {
        void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
        cl_platform_id platform;
        cl_device_id device;
        cl_int status;
        if (!library || FIND(clGetPlatformIDs)(1, &platform, NULL) ||
            FIND(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
            return 1;
        cl_context context = FIND(clCreateContext)(NULL, 1, &device, NULL, NULL, &status);
        cl_mem buffer = FIND(clCreateBuffer)(context, 0, round, NULL, &status);
        if (status || FIND(clReleaseMemObject)(buffer) || FIND(clReleaseContext)(context) ||
            dlclose(library))
            return 1;
    }
    return 0;
}
