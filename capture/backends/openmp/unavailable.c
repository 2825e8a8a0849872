/* Takes the place of the OMPT tool in a build without it. */
#include "capture/core/recorder.h"

#include <dlfcn.h>

__attribute__((visibility("default"))) void *ompt_start_tool(unsigned version, const char *runtime);

void *ompt_start_tool(unsigned version, const char *runtime)
{
    (void)version, (void)runtime;
    if (dlsym(RTLD_DEFAULT, "__tgt_unregister_lib"))
        recorder_say("this build records no OpenMP offload: install libomp-19-dev and build again");
    return NULL;
}
