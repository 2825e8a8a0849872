/* Handles, devices and allocations. */
#include "capture/backends/level_zero/state.h"

#include <CL/cl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <uthash.h>

struct object {
    const void *handle;
    uint64_t id;
    enum ze_kind kind;
    void *state;
    UT_hash_handle hh;
};

static struct object *objects;
static void *allocations; /* a search tree of struct clc_allocation */

static struct object *find(const void *handle, bool add)
{
    struct object *object;
    HASH_FIND_PTR(objects, &handle, object);
    if (object || !add || !handle)
        return object;
    if ((object = calloc(1, sizeof(*object)))) {
        object->handle = handle;
        object->id = recorder_new_object_id();
        HASH_ADD_PTR(objects, handle, object);
        if (object->hh.tbl)
            return object;
    }
    free(object);
    recorder_fail(clc_no_memory());
    return NULL;
}

uint64_t ze_object_id(const void *handle, bool add)
{
    const struct object *object = find(handle, add);
    return object ? object->id : 0;
}

void *ze_object_attach(const void *handle, enum ze_kind kind, size_t size)
{
    struct object *object = find(handle, true);
    if (!object || object->state)
        return NULL;
    object->state = calloc(1, size);
    object->kind = kind;
    if (!object->state)
        recorder_fail(clc_no_memory());
    return object->state;
}

void *ze_object_state(const void *handle, enum ze_kind kind)
{
    const struct object *object = find(handle, false);
    return object && object->kind == kind ? object->state : NULL;
}

void ze_object_remove(const void *handle)
{
    struct object *object = find(handle, false);
    if (!object || object->kind == ZE_KIND_DEVICE)
        return;
    HASH_DEL(objects, object);
    free(object->state);
    free(object);
}

static void write_device(const struct ze_device *device, const ze_device_properties_t *properties)
{
    static uint64_t platform;
    if (!platform) {
        platform = recorder_new_object_id();
        recorder_write(CLC_RECORD_PLATFORM,
                       &(struct clc_platform){platform, "Level Zero", "", "", NULL, 0});
    }
    char vendor[16];
    snprintf(vendor, sizeof(vendor), "%#x", properties->vendorId);
    struct clc_device record = {
        .id = device->id,
        .platform = platform,
        .domain = CLC_DOMAIN_LEVEL_ZERO,
        .name = properties->name,
        .vendor = vendor,
        .version = "",
        .driver = "",
        .type = properties->type == ZE_DEVICE_TYPE_GPU   ? CL_DEVICE_TYPE_GPU
                : properties->type == ZE_DEVICE_TYPE_CPU ? CL_DEVICE_TYPE_CPU
                                                         : CL_DEVICE_TYPE_ACCELERATOR,
        .compute_units = properties->numSlices * properties->numSubslicesPerSlice *
                         properties->numEUsPerSubslice,
        .shares_host_memory = properties->flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED,
    };
    recorder_write(CLC_RECORD_DEVICE, &record);
}

const struct ze_device *ze_device_of(ze_device_handle_t handle)
{
    struct ze_device *device = ze_object_state(handle, ZE_KIND_DEVICE);
    if (device || !handle)
        return device;
    ze_device_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2};
    if (ZE_DRIVER(zeDeviceGetProperties, handle, &properties) != ZE_RESULT_SUCCESS)
        return NULL;
    /* Another thread may have described it meanwhile. */
    if (!(device = ze_object_attach(handle, ZE_KIND_DEVICE, sizeof(*device))))
        return ze_object_state(handle, ZE_KIND_DEVICE);
    properties.name[sizeof(properties.name) - 1] = '\0';
    /* Asked this way, the resolution is in ticks a second. Old drivers answer in nanoseconds. */
    double resolution = (double)properties.timerResolution;
    unsigned bits = properties.kernelTimestampValidBits;
    *device = (struct ze_device){
        .handle = handle,
        .id = ze_object_id(handle, false),
        .tick_mask = bits > 0 && bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX,
        .ns_per_tick = resolution > 1e4 ? 1e9 / resolution : resolution,
    };
    write_device(device, &properties);
    return device;
}

/* Allocations that overlap are equal, so that an address finds the one around it. */
static int compare_allocations(const void *left, const void *right)
{
    const struct clc_allocation *a = left, *b = right;
    if (a->address < b->address)
        return b->address - a->address >= a->size ? -1 : 0;
    return a->address - b->address >= b->size;
}

const struct clc_allocation *ze_memory_find(uint64_t address)
{
    const struct clc_allocation key = {.address = address, .size = 1};
    struct clc_allocation **node = tfind(&key, &allocations, compare_allocations);
    return node ? *node : NULL;
}

static void remove_allocation(struct clc_allocation *allocation)
{
    recorder_write(CLC_RECORD_FREE, &(struct clc_free){allocation->id});
    tdelete(allocation, &allocations, compare_allocations);
    free(allocation);
}

void ze_memory_remove(const void *address)
{
    const struct clc_allocation *allocation = ze_memory_find((uintptr_t)address);
    if (allocation)
        remove_allocation((struct clc_allocation *)allocation);
}

void ze_memory_add(const struct ze_call *call, enum clc_allocation_kind kind, size_t size,
                   size_t alignment, void *const *address)
{
    struct clc_allocation *allocation = size ? malloc(sizeof(*allocation)) : NULL, **stale;
    if (!allocation)
        return;
    *allocation = (struct clc_allocation){
        .id = recorder_new_object_id(),
        .context = ze_object_id((const void *)(uintptr_t)call->slots[0], false),
        .call = call->id,
        .kind = kind,
        .size = size,
        .address = (uintptr_t)*address,
        .alignment = alignment,
    };
    /* Destroying a context frees its memory without a call for each allocation. */
    while ((stale = tfind(allocation, &allocations, compare_allocations)))
        remove_allocation(*stale);
    if (tsearch(allocation, &allocations, compare_allocations))
        recorder_write(CLC_RECORD_ALLOCATION, allocation);
    else
        free(allocation);
}
