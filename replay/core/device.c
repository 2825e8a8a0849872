#include "replay/core/device.h"

#include "replay/drivers/driver.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PLATFORMS 64
#define MAX_DEVICES 256

static const char *device_text(cl_device_id device, cl_device_info name, struct clc_arena *arena)
{
    size_t size = 0;
    if (clGetDeviceInfo(device, name, 0, NULL, &size) != CL_SUCCESS)
        return "";
    char *text = clc_arena_array(arena, size + 1, 1);
    return text && clGetDeviceInfo(device, name, size, text, NULL) == CL_SUCCESS ? text : "";
}

static void describe(struct clc_target *target, struct clc_arena *arena)
{
    cl_device_id device = target->device;
    char platform[256] = "";
    clGetPlatformInfo(target->platform, CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
    const char *copy = clc_arena_printf(arena, "%s", platform);
    target->platform_name = copy ? copy : "";
    target->name = device_text(device, CL_DEVICE_NAME, arena);
    target->vendor = device_text(device, CL_DEVICE_VENDOR, arena);
    target->version = device_text(device, CL_DEVICE_VERSION, arena);
    target->driver = device_text(device, CL_DRIVER_VERSION, arena);
    target->extensions = device_text(device, CL_DEVICE_EXTENSIONS, arena);
    cl_uint bits = 0;
    clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
    target->alignment = bits >= 64 ? bits / 8 : 8;
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof target->type, &target->type, NULL);
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof target->svm, &target->svm, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &target->compute_units,
                    NULL);
    clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &target->memory_size,
                    NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &target->max_allocation,
                    NULL);
}

static void add_devices(struct clc_targets *targets, cl_platform_id platform, unsigned index,
                        cl_device_type type, unsigned *numbered)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, type, MAX_DEVICES, devices, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && targets->count < MAX_DEVICES; i++) {
        bool seen = false;
        for (size_t j = 0; j < targets->count; j++)
            seen = seen || targets->items[j].device == devices[i];
        if (seen)
            continue;
        struct clc_target *target = &targets->items[targets->count++];
        *target = (struct clc_target){.platform_index = index,
                                      .device_index = (*numbered)++,
                                      .platform = platform,
                                      .device = devices[i]};
        describe(target, &targets->arena);
    }
}

clc_status clc_targets_open(const char *selection, struct clc_targets *targets)
{
    *targets = (struct clc_targets){0};
    targets->items = clc_arena_array(&targets->arena, MAX_DEVICES, sizeof *targets->items);
    if (!targets->items)
        return clc_no_memory();
    bool alone = clc_driver_is_named(selection);
    if (alone)
        CLC_TRY(clc_driver_load_alone(selection));
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        unsigned numbered = 0;
        add_devices(targets, platforms[i], i, CL_DEVICE_TYPE_ALL, &numbered);
        add_devices(targets, platforms[i], i, CL_DEVICE_TYPE_CUSTOM, &numbered);
    }
    if (targets->count == 0 && alone)
        return clc_fail(CLC_NOT_FOUND, "the driver of %s finds no device on this machine",
                        selection);
    if (count == 0)
        return clc_fail(CLC_NOT_FOUND,
                        "no OpenCL platform was found on this machine; install a driver, such as "
                        "pocl-opencl-icd for the CPU, and check it with 'clinspect doctor'");
    if (targets->count == 0)
        return clc_fail(CLC_NOT_FOUND, "no OpenCL platform on this machine has a device; check the "
                                       "drivers with 'clinspect doctor'");
    return clc_ok();
}

void clc_targets_free(struct clc_targets *targets)
{
    clc_arena_free(&targets->arena);
    *targets = (struct clc_targets){0};
}

static bool parse_indices(const char *text, unsigned long *platform, unsigned long *device)
{
    size_t first = strspn(text, "0123456789");
    if (first == 0 || text[first] != ':')
        return false;
    const char *rest = text + first + 1;
    if (!*rest || rest[strspn(rest, "0123456789")])
        return false;
    *platform = strtoul(text, NULL, 10);
    *device = strtoul(rest, NULL, 10);
    return true;
}

/* 0: no. A platform's or device's own name counts for more than the vendor in a processor's name,
 * so that "intel" is Intel's runtime and not PoCL on an Intel processor. */
static int fit(const struct clc_target *target, const char *selection)
{
    unsigned long platform = 0, device = 0;
    if (!selection || clc_driver_is_named(selection))
        return 1;
    if (parse_indices(selection, &platform, &device))
        return platform == target->platform_index && device == target->device_index;
    if (strcasecmp(target->name, selection) == 0)
        return 3;
    if (strcasestr(target->platform_name, selection) ||
        (strcasecmp(selection, "pocl") == 0 && clc_target_is_pocl(target)))
        return 2;
    return strcasestr(target->name, selection) != NULL;
}

static int likeness(const struct clc_target *target, const struct clc_device *recorded)
{
    if (!recorded)
        return 0;
    return 16 * (strcmp(target->name, recorded->name) == 0) +
           8 * (strcmp(target->driver, recorded->driver) == 0) +
           4 * ((target->type & recorded->type & ~(uint64_t)CL_DEVICE_TYPE_DEFAULT) != 0) +
           2 * (strcmp(target->vendor, recorded->vendor) == 0) +
           (strcmp(target->version, recorded->version) == 0);
}

static clc_status refuse_selection(const struct clc_targets *targets, const char *selection)
{
    struct clc_buffer list = {0};
    for (size_t i = 0; i < targets->count; i++) {
        const struct clc_target *target = &targets->items[i];
        clc_buffer_printf(&list, "%s%u:%u %s (%s)", i ? "; " : "", target->platform_index,
                          target->device_index, target->name, target->platform_name);
    }
    clc_status status = clc_fail(CLC_NOT_FOUND, "no device matches '%s'; choose one of: %s",
                                 selection ? selection : "", clc_buffer_text(&list));
    clc_buffer_free(&list);
    return status;
}

clc_status clc_targets_choose(const struct clc_targets *targets, const char *selection,
                              const struct clc_device *recorded, const struct clc_target **target)
{
    int best = 0;
    for (size_t i = 0; i < targets->count; i++) {
        int fitness = fit(&targets->items[i], selection);
        int score = fitness ? 32 * fitness + likeness(&targets->items[i], recorded) : 0;
        if (score > best) {
            best = score;
            *target = &targets->items[i];
        }
    }
    return best ? clc_ok() : refuse_selection(targets, selection);
}

bool clc_target_has_extension(const struct clc_target *target, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = target->extensions; (at = strstr(at, name)); at += length)
        if ((at == target->extensions || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool clc_target_is_pocl(const struct clc_target *target)
{
    return strcmp(target->platform_name, "Portable Computing Language") == 0;
}

bool clc_target_is_recorded(const struct clc_target *target, const struct clc_device *recorded)
{
    return strcmp(target->name, recorded->name) == 0;
}
