/* Leads every function that the app can get from the driver through the capture library. */
#include "capture/backends/cuda/entry.h"

#include "base/process/imports.h"
#include "capture/calls/closures.h"
#include "capture/preload/cuda.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>

struct clc_cuda_driver cu;
static bool twins[CLC_API_CUDA_LIMIT];

bool cuda_is_twin(const struct clc_api_function *function)
{
    return twins[function->number];
}

static uint64_t enter(unsigned number, const uint64_t *slots)
{
    return intercept(&cuda_backend, &clc_cuda_functions[number], cu.by_number[number], slots);
}

#define EXPORTED(name, type, give, parameters, names, ...)                                         \
    static type enter_##name parameters                                                            \
    {                                                                                              \
        return (type)enter(CLC_API_##name, (const uint64_t[]){__VA_ARGS__});                       \
    }
#include "generated/cuda_entries.h"
#undef EXPORTED

static const any_function entries[CLC_API_CUDA_LIMIT] = {
#define EXPORTED(name, ...) [CLC_API_##name] = (any_function)enter_##name,
#include "generated/cuda_entries.h"
};

static void note_unknown(const char *name)
{
    int saved = errno;
    if (intercept_records(INTERCEPT_UNKNOWN, CLC_DOMAIN_CUDA)) {
        recorder_note(CLC_NOTE_UNKNOWN_FUNCTION, "%s", name);
        if (strstr(name, "Launch") || strstr(name, "Memcpy") || strstr(name, "Memset"))
            recorder_note(CLC_NOTE_INCOMPLETE, "the work of %s is not listed or saved", name);
    }
    errno = saved;
}

/* One name has several versions, so it is the address that tells which function this is. NVIDIA's
 * own libraries check the driver through cuGetExportTable(), whose tables are private. */
static void *entry_for(const char *name, void *function)
{
    any_function real = (any_function)function;
    for (size_t i = 0; i < CLC_API_CUDA_LIMIT; i++)
        if (cu.by_number[i] == real)
            return (void *)entries[i];
    bool is_public = strncmp(name, "cu", 2) == 0 && isupper((unsigned char)name[2]) &&
                     strcmp(name, "cuGetExportTable") != 0;
    return is_public ? (void *)closure_for_unknown(real, name, note_unknown) : function;
}

/* A driver that looks up its own symbols finds ours. */
void cuda_hook_address(struct api_call *call)
{
    const struct cuGetProcAddress_args *asked = ARGS(call, cuGetProcAddress);
    any_function *found = (any_function *)asked->pfn;
    call_forward(call);
    if (call->status != CUDA_SUCCESS || !*found || closure_is_ours(*found))
        return;
    for (size_t i = 0; i < CLC_API_CUDA_LIMIT; i++)
        if (entries[i] == *found)
            return;
    *asked->pfn = entry_for(asked->symbol, *asked->pfn);
}

void clcapture_cuda_start(const char *driver)
{
    static const char missed[] =
        "CUDA was not recorded: a program that is built with -pg must link the driver (-lcuda)";
    if (!(recorder_settings()->apis & 1U << CLC_DOMAIN_CUDA))
        return;
    if (!driver && recorder_start() && recorder_note(CLC_NOTE_INCOMPLETE, missed))
        recorder_say(missed);
    void *library = driver ? dlopen(driver, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) : NULL;
    if (!library)
        return;
    bool is_recent = dlsym(library, "cuFuncGetParamInfo");
    clc_cuda_bind(library, &cu);
    for (size_t i = 0; i < CLC_API_CUDA_LIMIT; i++)
        twins[i] = clc_cuda_functions[i].name && strstr(clc_cuda_functions[i].name, "_pt");
    if (!is_recent)
        recorder_say("CUDA is not recorded: %s is older than CUDA 12.4", driver);
    else if (!clc_redirect_exports(library, entry_for))
        recorder_say("CUDA is not recorded: cannot get in front of %s", driver);
}
