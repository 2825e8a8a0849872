#include "tools/clcapture/launcher.h"

#include "base/text/words.h"
#include "tools/common/installation.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum end {
    FIRST,
    LAST
};

static clc_status set(const char *variable, const char *value, bool replace)
{
    return setenv(variable, value, replace) == 0 ? clc_ok() : clc_no_memory();
}

static clc_status add(const char *variable, const char *item, enum end end)
{
    const char *old = getenv(variable);
    if (!old || !*old)
        return set(variable, item, true);
    if (clc_list_has(old, ':', item))
        return clc_ok();
    char *list;
    if (asprintf(&list, "%s:%s", end == FIRST ? item : old, end == FIRST ? old : item) < 0)
        return clc_no_memory();
    clc_status status = set(variable, list, true);
    free(list);
    return status;
}

/* LD_PRELOAD splits at spaces too, which LD_LIBRARY_PATH does not. */
static clc_status preload(const char *name)
{
    char path[PATH_MAX];
    if (clc_failed(clc_installed_file(name, path)))
        return clc_ok();
    /* AddressSanitizer otherwise refuses to start behind any preloaded library. */
    CLC_TRY(add("ASAN_OPTIONS", "verify_asan_link_order=0", FIRST));
    if (!strchr(path, ' '))
        return add("LD_PRELOAD", path, LAST);
    CLC_TRY(add("LD_PRELOAD", strrchr(name, '/') + 1, LAST));
    return add("LD_LIBRARY_PATH", dirname(path), LAST);
}

static bool wants(const struct clc_settings *settings, enum clc_domain domain)
{
    return settings->apis >> domain & 1;
}

static clc_status check_build(const struct clc_settings *settings)
{
    (void)settings;
#ifndef CLC_HAVE_STACKS
    if (settings->call_paths)
        return clc_fail(CLC_UNSUPPORTED,
                        "this build has no --call-paths; install libdw-dev, and build again");
#endif
#ifndef CLC_HAVE_SAMPLING
    if (settings->sample_hz)
        return clc_fail(CLC_UNSUPPORTED,
                        "this build has no --sample, which needs x86-64 and libdw-dev");
#endif
#ifndef CLC_HAVE_OPENMP
    if (getenv("CLCAPTURE_API") && wants(settings, CLC_DOMAIN_OPENMP))
        return clc_fail(CLC_UNSUPPORTED, "this build cannot record OpenMP; install LLVM's "
                                         "libomp-dev, and build again");
#endif
#ifndef CLC_HAVE_LEVEL_ZERO
    if (getenv("CLCAPTURE_API") && wants(settings, CLC_DOMAIN_LEVEL_ZERO))
        return clc_fail(CLC_UNSUPPORTED,
                        "this build cannot record Level Zero; install libze-dev, and build again");
#endif
    return clc_ok();
}

clc_status activate(const struct clc_settings *settings, bool newer_loader)
{
    char library[PATH_MAX], stand_in[PATH_MAX];
    CLC_TRY(check_build(settings));
    CLC_TRY(clc_installed_file(CLC_LIBRARY_FOLDER "/libclcapture.so", library));
    CLC_TRY(clc_installed_file(CLC_LIBRARY_FOLDER "/standin", stand_in));
    if (strpbrk(library, ":;"))
        return clc_fail(CLC_UNSUPPORTED,
                        "no search path can name %s; move it to a path without : or ;", library);
    if (wants(settings, CLC_DOMAIN_OPENCL)) {
        CLC_TRY(add("OPENCL_LAYERS", library, LAST));
        /* PyOpenCL would load binaries from its second run on, which have no source or types. */
        CLC_TRY(set("PYOPENCL_NO_CACHE", "1", false));
        CLC_TRY(newer_loader ? preload(CLC_LIBRARY_FOLDER "/libclcapture-opencl.so")
                             : add("LD_LIBRARY_PATH", stand_in, FIRST));
    }
    /* CuPy's cache would keep its sources from us likewise. */
    if (wants(settings, CLC_DOMAIN_CUDA) &&
        (settings->memory != CLC_MEMORY_NONE || settings->replace))
        CLC_TRY(set("CUPY_CACHE_IN_MEMORY", "1", false));
#ifdef CLC_HAVE_LEVEL_ZERO
    if (wants(settings, CLC_DOMAIN_LEVEL_ZERO))
        CLC_TRY(set("ZE_ENABLE_TRACING_LAYER", "1", true));
#endif
    if (wants(settings, CLC_DOMAIN_OPENMP))
        CLC_TRY(add("OMP_TOOL_LIBRARIES", library, FIRST));
    CLC_TRY(set("CLCAPTURE_MARKER_LIBRARY", library, true));
    CLC_TRY(set("NVTX_INJECTION64_PATH", library, false));
    CLC_TRY(preload(CLC_LIBRARY_FOLDER "/libclcapture-preload.so"));
    if (settings->python)
        CLC_TRY(preload(CLC_LIBRARY_FOLDER "/libclcapture-python.so"));
    if (settings->sample_hz)
        CLC_TRY(preload(CLC_LIBRARY_FOLDER "/libclcapture-sampler.so"));
    return clc_ok();
}
