/* All of the library that libomp_alias.c loads: it hands the one call on to the real runtime. */
#include <dlfcn.h>

void ompt_libomp_connect(void *tool);

void ompt_libomp_connect(void *tool)
{
    /* This library is loaded locally, so the search meets the runtime first. */
    void (*real)(void *) = (void (*)(void *))dlsym(RTLD_DEFAULT, "ompt_libomp_connect");
    if (real)
        real(tool);
}
