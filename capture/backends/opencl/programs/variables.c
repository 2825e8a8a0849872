/* Tells whether a program has variables that keep their values between launches. */
#include "capture/backends/opencl/programs/program.h"

#include "capture/backends/opencl/objects/query.h"

bool asks_for_variables(const char *options)
{
    for (; (options = strstr(options, "-cl-std=")); options++)
        if (strncasecmp(options, "-cl-std=CL1", strlen("-cl-std=CL1")) != 0)
            return true;
    return false;
}

bool program_has_variables(const struct program *program, const struct build *build,
                           cl_device_id device)
{
    /* PoCL 3 and NVIDIA's driver compile them, but report a limit of 0 and never count them. */
    size_t size = 0;
    if (!QUERY(clGetDeviceInfo, &size, device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) || !size ||
        !QUERY(clGetProgramBuildInfo, &size, program->object.handle, device,
               CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE))
        return build->declarations.variables;
    if (!size || !build->tree || asks_for_variables(build->record.options))
        return size;
    /* Some drivers count constant tables, and some allow variables without being asked. */
    struct clc_arena arena = {0};
    struct clc_tree tree = *build->tree;
    struct clc_declared declarations;
    tree.pool.arena = &arena;
    clc_declared_read(&tree, true, &declarations);
    clc_arena_free(&arena);
    return declarations.variables;
}
