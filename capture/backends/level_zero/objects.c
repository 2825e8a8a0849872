/* Handles, devices and allocations. */
#include "capture/backends/level_zero/state.h"

#include <CL/cl.h>

#include <stdio.h>

void *ze_object_new(const void *handle, enum ze_kind kind, size_t size, void (*destroy)(void *))
{
    void *object = object_new(size, (enum object_type)kind, (void *)handle, destroy);
    if (object)
        object_publish(object);
    return object;
}

struct context *ze_context(void)
{
    static PER_PROCESS struct context *context;
    return context ? context : (context = context_new(sizeof *context, &ze_backend, NULL));
}

static void write_device(const struct ze_device *device, const ze_device_properties_t *properties)
{
    static PER_PROCESS uint64_t platform;
    if (!platform) {
        platform = recorder_new_object_id();
        recorder_write(CLC_RECORD_PLATFORM,
                       &(struct clc_platform){platform, "Level Zero", "", "", NULL, 0});
    }
    char vendor[16];
    snprintf(vendor, sizeof(vendor), "%#x", properties->vendorId);
    struct clc_device record = {
        .id = device->device.object.id,
        .platform = platform,
        .domain = CLC_DOMAIN_LEVEL_ZERO,
        .name = properties->name,
        .vendor = vendor,

        .type = properties->type == ZE_DEVICE_TYPE_GPU   ? CL_DEVICE_TYPE_GPU
                : properties->type == ZE_DEVICE_TYPE_CPU ? CL_DEVICE_TYPE_CPU
                                                         : CL_DEVICE_TYPE_ACCELERATOR,
        .compute_units = properties->numSlices * properties->numSubslicesPerSlice *
                         properties->numEUsPerSubslice,
        .shares_host_memory = properties->flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED,
    };
    recorder_write(CLC_RECORD_DEVICE, &record);
}

struct ze_device *ze_device_of(ze_device_handle_t handle)
{
    struct ze_device *device = object_find(handle, OBJECT_DEVICE);
    if (device || !handle)
        return device;
    ze_device_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2};
    if (ZE_DRIVER(zeDeviceGetProperties, handle, &properties) != ZE_RESULT_SUCCESS)
        return NULL;
    /* Another thread may have described it meanwhile. */
    if ((device = object_find(handle, OBJECT_DEVICE)) ||
        !(device = object_new(sizeof *device, OBJECT_DEVICE, handle, NULL)))
        return device;
    properties.name[sizeof(properties.name) - 1] = '\0';
    /* Asked this way, the resolution is in ticks a second. Old drivers answer in nanoseconds. */
    double resolution = (double)properties.timerResolution;
    unsigned bits = properties.kernelTimestampValidBits;
    device->tick_mask = bits > 0 && bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
    device->ns_per_tick = resolution > 1e4 ? 1e9 / resolution : resolution;
    object_publish(device);
    write_device(device, &properties);
    return device;
}

void ze_memory_add(struct ze_call *call)
{
    unsigned function = call->is.function->number;
    void **address = call_pointer(&call->is, "pptr");
    size_t size = call_number(&call->is, "size");
    struct clc_allocation record = {
        .context = object_id_of(ze_pointer_in(call, 0)),
        .call = call->is.id,
        .kind = function == CLC_API_zeMemAllocHost     ? CLC_ALLOCATION_USM_HOST
                : function == CLC_API_zeMemAllocDevice ? CLC_ALLOCATION_USM_DEVICE
                                                       : CLC_ALLOCATION_USM_SHARED,
        .size = size,
        .address = as_slot(*address),
        .alignment = call_number(&call->is, "alignment")};
    struct allocation *allocation =
        size && ze_context() ? allocation_new(ze_context(), *address, &record, true) : NULL;
    if (allocation)
        pointers_add(allocation);
}

void ze_memory_free(struct ze_call *call)
{
    if (ze_context())
        pointers_free(ze_context(), call->is.slots[call->is.function->parameter_count - 1]);
}
