/* Checks that a kernel built with changes still takes the recorded arguments. */
#include "replay/backends/opencl/opencl.h"

#include "analysis/types/element.h"
#include "format/api/api.h"

#include <stdio.h>
#include <string.h>

#define MAX_NAME 256

/* A typedef may be renamed freely, so only built-in types are told apart. */
static bool element_of(const char *type_name, struct clc_type *type)
{
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(type_name, "*"), type_name);
    return clc_type_parse(name, type);
}

static bool types_differ(const char *recorded, const char *changed)
{
    struct clc_type before, after;
    return element_of(recorded, &before) && element_of(changed, &after) &&
           strcmp(before.name, after.name) != 0;
}

static const char *space_name(cl_uint space)
{
    return space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "__global "
           : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "__local "
           : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "__constant "
                                                     : "";
}

static bool has_moved(const struct clc_launch_view *view, size_t index, const char *name)
{
    for (size_t i = 0; *name && i < view->launch.argument_count; i++)
        if (i != index && strcmp(clc_launch_parameter(view, i)->name, name) == 0)
            return true;
    return false;
}

static clc_status check_parameter(cl_kernel kernel, const struct clc_launch_view *view,
                                  cl_uint index)
{
    const struct clc_kernel_parameter *recorded = clc_launch_parameter(view, index);
    char name[MAX_NAME] = "", type[MAX_NAME] = "";
    cl_uint space = 0;
    clc_cl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    clc_cl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
    clc_cl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                              NULL);
    bool other_space = space && recorded->address_space &&
                       clc_api_passed_as(space) != clc_api_passed_as(recorded->address_space);
    if (!other_space && !types_differ(recorded->type, type) && !has_moved(view, index, name))
        return clc_ok();
    return clc_fail(CLC_INVALID,
                    "the kernel's signature changed: argument %u is '%s%s %s', and was recorded as "
                    "'%s%s %s'",
                    index, space_name(space), type, name, space_name(recorded->address_space),
                    recorded->type, recorded->name);
}

clc_status clc_opencl_check_signature(cl_kernel kernel, const struct clc_launch_view *view)
{
    cl_uint count = 0;
    CLC_TRY(CLC_CL(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    if (count != view->launch.argument_count)
        return clc_fail(
            CLC_INVALID,
            "the kernel's signature changed: it takes %u arguments, and %zu were recorded%s", count,
            view->launch.argument_count,
            count > view->launch.argument_count ? "; give those at the end with --set-arg"
                                                : " or given");
    for (cl_uint i = 0; i < count; i++)
        CLC_TRY(check_parameter(kernel, view, i));
    return clc_ok();
}
