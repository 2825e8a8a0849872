/* All of the library that offload.c loads: it hands the one call on to the real runtime. */
#include <dlfcn.h>
#include <stddef.h>

void ompt_libomp_connect(void *tool);

void ompt_libomp_connect(void *tool)
{
    void *runtime = dlopen("libomp.so.5", RTLD_LAZY | RTLD_NOLOAD);
    void (*real)(void *) = runtime ? (void (*)(void *))dlsym(runtime, __func__) : NULL;
    if (real)
        real(tool);
}
