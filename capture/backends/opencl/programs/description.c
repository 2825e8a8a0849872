#include "capture/backends/opencl/objects/query.h"
#include "capture/backends/opencl/programs/kernel.h"
#include "capture/launch/declared.h"

#include <stdlib.h>

static void describe_parameter(cl_kernel kernel, cl_uint index, struct clc_arena *arena,
                               struct clc_kernel_parameter *parameter)
{
    struct clc_kernel_parameter found = {0};
    if (!QUERY(clGetKernelArgInfo, &found.address_space, kernel, index,
               CL_KERNEL_ARG_ADDRESS_QUALIFIER) ||
        !QUERY(clGetKernelArgInfo, &found.access, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER) ||
        !QUERY(clGetKernelArgInfo, &found.qualifiers, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER))
        return;
    found.name = QUERY_TEXT(clGetKernelArgInfo, arena, kernel, index, CL_KERNEL_ARG_NAME);
    found.type = QUERY_TEXT(clGetKernelArgInfo, arena, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    *parameter = found;
}

static struct clc_kernel_limits describe_limits(cl_kernel kernel, cl_device_id device)
{
    static const cl_kernel_work_group_info names[] = {
        CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
        CL_KERNEL_LOCAL_MEM_SIZE, CL_KERNEL_PRIVATE_MEM_SIZE, CL_KERNEL_COMPILE_WORK_GROUP_SIZE};
    struct clc_kernel_limits limits = {.device = object_id(device_of(device))};
    uint64_t *values[] = {&limits.work_group_size, &limits.preferred_multiple, &limits.local_memory,
                          &limits.private_memory, limits.required_size};
    for (size_t i = 0; i < CLC_COUNT(names); i++) {
        size_t count = names[i] == CL_KERNEL_COMPILE_WORK_GROUP_SIZE ? 3 : 1;
        driver.clGetKernelWorkGroupInfo(kernel, device, names[i], count * sizeof(uint64_t),
                                        values[i], NULL);
    }
    return limits;
}

static bool is_narrow(const char *type)
{
    static const char *const names[] = {"char", "uchar", "short", "ushort", "int",
                                        "uint", "half",  "float", "double"};
    size_t length = strcspn(type, "123468*");
    for (size_t i = 0; i < CLC_COUNT(names); i++)
        if (strlen(names[i]) == length && strncmp(type, names[i], length) == 0)
            return !type[length + strspn(type + length, "123468")] ||
                   strcmp(type + length + strspn(type + length, "123468"), "*") == 0;
    return false;
}

static struct description *describe(struct build *build, cl_kernel kernel, const char *name,
                                    struct clc_arena *arena)
{
    cl_uint count = 0;
    if (!QUERY(clGetKernelInfo, &count, kernel, CL_KERNEL_NUM_ARGS))
        count = 0;
    struct clc_kernel record = {
        .id = recorder_new_object_id(),
        .build = build ? build->record.id : 0,
        .name = name,
        .attributes = QUERY_TEXT(clGetKernelInfo, arena, kernel, CL_KERNEL_ATTRIBUTES),
        .parameter_count = count,
        .limit_count = build ? build->record.result_count : 0};
    record.parameters = clc_arena_array(arena, count, sizeof *record.parameters);
    record.limits = clc_arena_array(arena, record.limit_count, sizeof *record.limits);
    size_t size = sizeof(struct description) + count * sizeof(uint32_t);
    struct description *description =
        record.parameters && record.limits ? calloc(1, size + strlen(name) + 1) : NULL;
    if (!description) {
        recorder_fail(clc_no_memory());
        return NULL;
    }
    description->build = build;
    description->id = record.id;
    description->name = memcpy((char *)description + size, name, strlen(name) + 1);
    description->parameter_count = count;
    for (cl_uint i = 0; i < count; i++) {
        describe_parameter(kernel, i, arena, &record.parameters[i]);
        description->address_spaces[i] = record.parameters[i].address_space;
        if (i < 64 && record.parameters[i].type && is_narrow(record.parameters[i].type))
            description->narrow_arguments |= (uint64_t)1 << i;
    }
    for (size_t i = 0; build && i < record.limit_count; i++)
        record.limits[i] = describe_limits(kernel, build->devices[i]);
    recorder_write(CLC_RECORD_KERNEL, &record);
    declared_note(&record, build ? build->tree : NULL);
    return description;
}

const struct description *description_of(struct program *program, cl_kernel kernel,
                                         cl_device_id device)
{
    static struct description *without_build; /* locked */
    if (program)
        program_settle(program);
    struct build *build = program ? program_build(program, device) : NULL;
    struct description **list = build ? &build->descriptions : &without_build;
    struct clc_arena arena = {0};
    const char *name = QUERY_TEXT(clGetKernelInfo, &arena, kernel, CL_KERNEL_FUNCTION_NAME);
    state_lock();
    struct description *description = build ? *list : NULL;
    while (description && strcmp(description->name, name) != 0)
        description = description->next;
    state_unlock();
    if (!description && (description = describe(build, kernel, name, &arena))) {
        state_lock();
        description->next = *list;
        *list = description;
        state_unlock();
    }
    clc_arena_free(&arena);
    return description;
}

void descriptions_free(struct build *build)
{
    for (struct description *description = build->descriptions, *next; description;
         description = next) {
        next = description->next;
        free(description);
    }
}
