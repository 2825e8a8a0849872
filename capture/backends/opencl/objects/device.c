#include "base/text/words.h"
#include "capture/backends/opencl/objects/objects.h"
#include "capture/backends/opencl/objects/query.h"

/* Every query that the API description knows and the driver answers, as text. */
static size_t list_properties(void *handle, bool is_device, struct clc_arena *arena,
                              struct clc_property **properties)
{
    const struct clc_api_type *type =
        clc_api_find_type(is_device ? "cl_device_info" : "cl_platform_info");
    struct clc_buffer text = {0};
    size_t count = 0;
    *properties = clc_arena_array(arena, type->constant_count, sizeof **properties);
    for (size_t i = 0; *properties && i < type->constant_count; i++) {
        const struct clc_api_constant *name = &type->constants[i];
        if (name->type && name->type->class == CLC_CLASS_HANDLE)
            continue;
        struct clc_bytes value =
            is_device ? QUERY_BYTES(clGetDeviceInfo, arena, handle, (cl_uint)name->value)
                      : QUERY_BYTES(clGetPlatformInfo, arena, handle, (cl_uint)name->value);
        if (!value.data)
            continue;
        clc_buffer_clear(&text);
        clc_api_format_info(name, value.data, value.size, &text);
        (*properties)[count++] =
            (struct clc_property){name->name, clc_arena_copy(arena, text.data, text.size)};
    }
    clc_buffer_free(&text);
    return count;
}

static struct object *platform_of(cl_platform_id handle)
{
    struct object *platform = object_find(handle, OBJECT_PLATFORM);
    if (platform || !handle ||
        !(platform = object_new(sizeof *platform, OBJECT_PLATFORM, handle, NULL)))
        return platform;
    struct clc_arena arena = {0};
    struct clc_platform record = {
        .id = platform->id,
        .name = QUERY_TEXT(clGetPlatformInfo, &arena, handle, CL_PLATFORM_NAME),
        .vendor = QUERY_TEXT(clGetPlatformInfo, &arena, handle, CL_PLATFORM_VENDOR),
        .version = QUERY_TEXT(clGetPlatformInfo, &arena, handle, CL_PLATFORM_VERSION)};
    record.property_count = list_properties(handle, false, &arena, &record.properties);
    recorder_write(CLC_RECORD_PLATFORM, &record);
    clc_arena_free(&arena);
    return object_publish_once(platform);
}

/* PoCL's single-threaded device, which runs each command inside the call that releases it. */
static bool is_pocl_basic(const struct device *device, const char *name)
{
    return device->is_cpu &&
           (clc_starts_with(name, "basic-") || clc_starts_with(name, "cpu-minimal-"));
}

static struct device *describe_device(cl_device_id handle)
{
    struct device *device = object_new(sizeof(struct opencl_device), OBJECT_DEVICE, handle, NULL);
    if (!device)
        return NULL;
    struct clc_arena arena = {0};
    struct clc_device record = {
        .id = device->object.id,
        .name = QUERY_TEXT(clGetDeviceInfo, &arena, handle, CL_DEVICE_NAME),
        .vendor = QUERY_TEXT(clGetDeviceInfo, &arena, handle, CL_DEVICE_VENDOR),
        .version = QUERY_TEXT(clGetDeviceInfo, &arena, handle, CL_DEVICE_VERSION),
        .driver = QUERY_TEXT(clGetDeviceInfo, &arena, handle, CL_DRIVER_VERSION)};
    cl_device_id parent = NULL;
    cl_bool unified = CL_FALSE;
    if (QUERY(clGetDeviceInfo, &OPENCL(device, device)->platform, handle, CL_DEVICE_PLATFORM))
        record.platform = object_id(platform_of(OPENCL(device, device)->platform));
    if (QUERY(clGetDeviceInfo, &parent, handle, CL_DEVICE_PARENT_DEVICE) && parent &&
        parent != handle)
        record.parent = object_id(device_of(parent));
    device->is_cpu = QUERY(clGetDeviceInfo, &record.type, handle, CL_DEVICE_TYPE) &&
                     (record.type & ~(uint64_t)CL_DEVICE_TYPE_DEFAULT) == CL_DEVICE_TYPE_CPU;
    record.shares_host_memory = device->shares_host_memory =
        QUERY(clGetDeviceInfo, &unified, handle, CL_DEVICE_HOST_UNIFIED_MEMORY) && unified;
    if (!QUERY(clGetDeviceInfo, &record.compute_units, handle, CL_DEVICE_MAX_COMPUTE_UNITS))
        record.compute_units = 0;
    /* Whatever layers lie between. */
    device->driver_code = (const void *)(*(const cl_icd_dispatch **)handle)->clFinish;
    device->runs_in_call = is_pocl_basic(device, record.name);
    record.property_count = list_properties(handle, true, &arena, &record.properties);
    recorder_write(CLC_RECORD_DEVICE, &record);
    clc_arena_free(&arena);
    return device;
}

struct device *device_of(cl_device_id handle)
{
    struct device *device = object_find(handle, OBJECT_DEVICE);
    if (device || !handle || !(device = describe_device(handle)))
        return device;
    return object_publish_once(device);
}

/* Each of these functions ends in: how many fit, the list, how many there are. */
void hook_list_devices(struct api_call *call)
{
    uint64_t *slots = call->slots + call->function->parameter_count - 3;
    cl_uint room = (cl_uint)slots[0], own_count = 0;
    void **list = as_pointer(slots[1]);
    if (list && !slots[2])
        slots[2] = as_slot(&own_count);
    const cl_uint *count = as_pointer(slots[2]);
    call_forward(call);
    for (cl_uint i = 0; call->status == CL_SUCCESS && list && i < room && i < *count; i++) {
        struct device *made = NULL;
        if (call->function->number == CLC_API_clGetPlatformIDs)
            platform_of(list[i]);
        else if (call->function->number == CLC_API_clGetDeviceIDs)
            device_of(list[i]);
        else if ((made = describe_device(list[i])))
            object_publish(made); /* a sub-device may have the handle of a released one */
    }
}
