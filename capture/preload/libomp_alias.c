/* LLVM's offload library reaches OMPT by opening "libomp.so". Debian's runtime is libomp.so.5, so
 * that fails in silence, and a tool hears of no target construct. A library whose soname is
 * libomp.so, loaded before the program's constructors run, answers in its place. */
#include "capture/preload/beside.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

static int is_offload_library(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size, (void)context;
    return strstr(info->dlpi_name, "/libomptarget.") != NULL;
}

__attribute__((constructor)) static void alias_libomp(void)
{
    if (!dl_iterate_phdr(is_offload_library, NULL))
        return;
    int saved = errno;
    if (dlsym(RTLD_DEFAULT, "ompt_libomp_connect") && !dlopen("libomp.so", RTLD_LAZY | RTLD_NOLOAD))
        open_beside("libclcapture-libomp.so");
    dlerror();
    errno = saved;
}
