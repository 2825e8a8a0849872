/* Lists the OpenCL devices. */
#include "base/text/words.h"
#include "replay/backends/opencl/opencl.h"

#include <string.h>

#define MAX_PLATFORMS 64
#define MAX_DEVICES 256

static const char *device_text(cl_device_id device, cl_device_info name, struct clc_arena *arena)
{
    size_t size = 0;
    if (clc_cl.clGetDeviceInfo(device, name, 0, NULL, &size) != CL_SUCCESS)
        return "";
    char *text = clc_arena_array(arena, size + 1, 1);
    return text && clc_cl.clGetDeviceInfo(device, name, size, text, NULL) == CL_SUCCESS ? text : "";
}

static const char *platform_text(cl_platform_id platform, cl_platform_info name,
                                 struct clc_arena *arena)
{
    char text[256] = "";
    clc_cl.clGetPlatformInfo(platform, name, sizeof text - 1, text, NULL);
    const char *copy = clc_arena_printf(arena, "%s", text);
    return copy ? copy : "";
}

static clc_status add_device(struct clc_targets *targets, cl_platform_id platform, cl_device_id id,
                             const char *number)
{
    struct clc_arena *arena = &targets->arena;
    struct clc_opencl_device *device = clc_arena_array(arena, 1, sizeof *device);
    if (!device || !number)
        return clc_no_memory();
    *device = (struct clc_opencl_device){
        .platform = platform, .id = id, .extensions = device_text(id, CL_DEVICE_EXTENSIONS, arena)};
    struct clc_target target = {
        .backend = &clc_opencl_backend,
        .id = number,
        .name = device_text(id, CL_DEVICE_NAME, arena),
        .vendor = device_text(id, CL_DEVICE_VENDOR, arena),
        .version = device_text(id, CL_DEVICE_VERSION, arena),
        .driver = device_text(id, CL_DRIVER_VERSION, arena),
        .platform_name = platform_text(platform, CL_PLATFORM_NAME, arena),
        .platform_vendor = platform_text(platform, CL_PLATFORM_VENDOR, arena),
        .platform_version = platform_text(platform, CL_PLATFORM_VERSION, arena),
        .handle = device};
    target.nickname = clc_opencl_is_pocl(&target) ? "pocl" : "";
    memcpy((void *)&target.driver_code,
           (const void *)&(*(const cl_icd_dispatch *const *)id)->clFinish, sizeof(void *));
    cl_uint bits = 0;
    clc_cl.clGetDeviceInfo(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
    target.alignment = bits >= 64 ? bits / 8 : 8;
    clc_cl.clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof target.type, &target.type, NULL);
    clc_cl.clGetDeviceInfo(id, CL_DEVICE_SVM_CAPABILITIES, sizeof device->svm, &device->svm, NULL);
    clc_cl.clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &target.compute_units,
                           NULL);
    clc_cl.clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &target.memory_size,
                           NULL);
    clc_cl.clGetDeviceInfo(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong),
                           &device->max_allocation, NULL);
    return clc_targets_add(targets, &target);
}

static bool is_listed(const struct clc_targets *targets, cl_device_id id)
{
    for (const struct clc_target *target = targets->first; target; target = target->next)
        if (target->backend == &clc_opencl_backend &&
            ((const struct clc_opencl_device *)target->handle)->id == id)
            return true;
    return false;
}

static clc_status add_platform(struct clc_targets *targets, cl_platform_id platform, unsigned index,
                               bool *found)
{
    static const cl_device_type types[] = {CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM};
    unsigned numbered = 0;
    for (size_t type = 0; type < CLC_COUNT(types); type++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (clc_cl.clGetDeviceIDs(platform, types[type], MAX_DEVICES, ids, &count) != CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < count && i < MAX_DEVICES; i++)
            if (!is_listed(targets, ids[i]))
                CLC_TRY(add_device(targets, platform, ids[i],
                                   clc_arena_printf(&targets->arena, "%u:%u", index, numbered++)));
    }
    *found = *found || numbered;
    return clc_ok();
}

clc_status clc_opencl_list(const char *driver, struct clc_targets *targets)
{
    CLC_TRY(clc_opencl_load());
    if (driver)
        CLC_TRY(clc_opencl_load_driver(driver, targets->cache));
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clc_cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    bool found = false;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        CLC_TRY(add_platform(targets, platforms[i], i, &found));
    if (!found && driver)
        return clc_fail(CLC_NOT_FOUND, "the driver of %s finds no device on this machine", driver);
    if (count == 0)
        return clc_fail(CLC_NOT_FOUND,
                        "no OpenCL platform was found on this machine; install a driver, such as "
                        "pocl-opencl-icd for the CPU, and check it with 'clinspect doctor'");
    if (!found)
        return clc_fail(CLC_NOT_FOUND, "no OpenCL platform on this machine has a device; check the "
                                       "drivers with 'clinspect doctor'");
    return clc_ok();
}

bool clc_opencl_has_extension(const struct clc_target *target, const char *name)
{
    const char *list = ((const struct clc_opencl_device *)target->handle)->extensions;
    return clc_list_has(list, ' ', name);
}

bool clc_opencl_is_pocl(const struct clc_target *target)
{
    return strcmp(target->platform_name, "Portable Computing Language") == 0;
}
