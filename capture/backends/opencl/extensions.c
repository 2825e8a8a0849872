/* Gives the app a recording function where it asks for an extension's address. One that is not
 * described stays as it is, and the capture gets a note. */

#include "capture/backends/opencl/objects/query.h"
#include "capture/backends/opencl/table.h"
#include "capture/calls/closures.h"
#include "capture/core/guest.h"
#include "capture/memory/turn.h"

#include <string.h>

enum {
    MAX_LISTED = 64
};

/* 0 where the device does not say. */
static cl_version device_version(cl_device_id device, const char *extension)
{
    struct clc_arena arena = {0};
    struct clc_bytes all =
        QUERY_BYTES(clGetDeviceInfo, &arena, device, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    const cl_name_version *list = (const void *)all.data;
    cl_version version = 0;
    for (size_t i = 0; i < all.size / sizeof *list; i++)
        if (strncmp(list[i].name, extension, sizeof list[i].name) == 0)
            version = list[i].version;
    clc_arena_free(&arena);
    return version;
}

/* A platform has one function for all its devices, so the first that has the extension decides. */
static cl_version platform_version(cl_platform_id platform, const char *extension)
{
    cl_device_id devices[MAX_LISTED];
    cl_uint count = 0;
    cl_version version = 0;
    if (driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, &count))
        return 0;
    for (cl_uint i = 0; i < count && i < MAX_LISTED && !version; i++)
        version = device_version(devices[i], extension);
    return version;
}

static cl_platform_id platform_of(const char *name, const void *address)
{
    cl_platform_id platforms[MAX_LISTED];
    cl_uint count = 0;
    if (driver.clGetPlatformIDs(MAX_LISTED, platforms, &count))
        return NULL;
    for (cl_uint i = 0; i < count && i < MAX_LISTED; i++)
        if (driver.clGetExtensionFunctionAddressForPlatform(platforms[i], name) == address)
            return platforms[i];
    return NULL;
}

/* NULL where the signature cannot be known: guessing it would pass the driver wrong arguments. */
static const struct clc_api_function *signature(const char *name, cl_platform_id platform,
                                                const void *address)
{
    const struct clc_api_function *function = clc_api_find(name);
    if (!function || CLC_FUNCTION_DOMAIN(function->record.id) != CLC_DOMAIN_OPENCL)
        return NULL;
    if (!function->older)
        return function;
    if (!platform)
        platform = platform_of(name, address);
    cl_version version = platform ? platform_version(platform, function->older->extension) : 0;
    return version ? clc_api_variant(function, version) : NULL;
}

void hook_extension_address(struct api_call *call)
{
    call_forward(call);
    cl_platform_id platform = NULL;
    const char *name = ARGS(call, clGetExtensionFunctionAddress)->func_name;
    if (call->function->number == CLC_API_clGetExtensionFunctionAddressForPlatform) {
        platform = ARGS(call, clGetExtensionFunctionAddressForPlatform)->platform;
        name = ARGS(call, clGetExtensionFunctionAddressForPlatform)->func_name;
    }
    size_t length;
    if (!call->result || !guest_string_length(name, &length))
        return;
    if (strstr(name, "Enqueue") && !clc_api_find(name)) {
        turn_lose_sight();
        if (strstr(name, "Wait"))
            turn_lose_sight_of_waits();
    }
    const struct clc_api_function *function =
        signature(name, platform, (void *)(uintptr_t)call->result);
    any_function closure =
        function ? closure_for_extension(&opencl_backend, function, (any_function)call->result)
                 : NULL;
    if (closure)
        call->result = (uintptr_t)closure;
    else if (!strstr(name, "OCLICD")) /* the loader's own query changes no state */
        recorder_note(CLC_NOTE_UNKNOWN_FUNCTION, "%s", name);
}
