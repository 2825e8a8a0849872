/* Creates the programs that have no source. */
#include "replay/backends/opencl/opencl.h"

#include <string.h>

#define MAX_PROGRAM_SIZE ((uint64_t)2 << 30)

static clc_status read_whole(struct clc_builder *builder, const struct clc_content *content,
                             const unsigned char **data)
{
    if (content->size > MAX_PROGRAM_SIZE)
        return clc_fail(CLC_UNSUPPORTED, "its program is larger than 2 GiB");
    void *bytes = clc_arena_array(&builder->arena, content->size + 1, 1);
    if (!bytes)
        return clc_no_memory();
    *data = bytes;
    return clc_reader_content(builder->request->reader, content, 0, content->size, bytes);
}

static clc_status load_il(struct clc_builder *builder, const struct clc_build *build,
                          cl_program *program)
{
    const struct clc_target *target = builder->cl->target;
    size_t versions = 0;
    clc_cl.clGetDeviceInfo(builder->cl->device.id, CL_DEVICE_IL_VERSION, 0, NULL, &versions);
    if (versions <= 1)
        return clc_fail(CLC_UNSUPPORTED, "its program is SPIR-V, which %s (%s) cannot load",
                        target->name, target->platform_name);
    const unsigned char *il = NULL;
    CLC_TRY(read_whole(builder, &build->il, &il));
    clCreateProgramWithILKHR_fn create = clc_cl.clCreateProgramWithIL;
    if (strcmp(target->version, "OpenCL 2.1") < 0) {
        void *address = clc_cl.clGetExtensionFunctionAddressForPlatform(
            builder->cl->device.platform, "clCreateProgramWithILKHR");
        if (!address)
            return clc_fail(CLC_UNSUPPORTED, "%s has no function that loads SPIR-V", target->name);
        memcpy((void *)&create, (const void *)&address, sizeof address);
    }
    cl_int error = CL_SUCCESS;
    *program = create(builder->cl->context, il, build->il.size, &error);
    CLC_TRY(clc_cl_status(error, "clCreateProgramWithIL"));
    for (size_t i = 0; i < build->constant_count; i++) {
        const struct clc_constant *constant = &build->constants[i];
        error = clc_cl.clSetProgramSpecializationConstant(
            *program, constant->id, constant->value.size, constant->value.data);
        CLC_TRY(clc_cl_status(error, "clSetProgramSpecializationConstant"));
    }
    return clc_ok();
}

/* A sub-device runs the binary of its parent. */
static const struct clc_content *binary_for(const struct clc_device *device,
                                            const struct clc_build_result *results, size_t count)
{
    const struct clc_content *found = NULL;
    for (size_t i = 0; i < count; i++)
        if (results[i].binary.size && (!found || results[i].device == device->parent))
            found = &results[i].binary;
    for (size_t i = 0; i < count; i++)
        if (results[i].binary.size && results[i].device == device->id)
            found = &results[i].binary;
    return found;
}

static clc_status load_binary(struct clc_builder *builder, const struct clc_content *content,
                              cl_program *program)
{
    if (!content)
        return clc_fail(CLC_NOT_FOUND, "the capture has no device binary of its program");
    const unsigned char *data = NULL;
    CLC_TRY(read_whole(builder, content, &data));
    size_t size = content->size;
    cl_int error = CL_SUCCESS;
    *program = clc_cl.clCreateProgramWithBinary(builder->cl->context, 1, &builder->cl->device.id,
                                                &size, &data, NULL, &error);
    if (error == CL_INVALID_BINARY)
        return clc_fail(CLC_UNSUPPORTED,
                        "driver %s refuses the binary, which was made for driver %s",
                        builder->cl->target->driver, builder->request->recorded->driver);
    return clc_cl_status(error, "clCreateProgramWithBinary");
}

static clc_status refuse_other_device(struct clc_builder *builder, const char *cause,
                                      const char *advice)
{
    if (clc_target_is_recorded(builder->cl->target, builder->request->recorded))
        return clc_ok();
    return clc_fail(CLC_UNSUPPORTED, "%s for %s, which does not run on %s; %s", cause,
                    builder->request->recorded->name, builder->cl->target->name, advice);
}

clc_status clc_load_recorded_binary(struct clc_builder *builder, const struct clc_build *build,
                                    cl_program *program)
{
    CLC_TRY(refuse_other_device(builder, "the recorded binary is", "replay from source instead"));
    struct clc_binary binary = {0};
    clc_status status = clc_reader_find(builder->request->reader, CLC_RECORD_BINARY, build->id,
                                        &builder->arena, &binary);
    if (clc_failed(status) && status.code != CLC_NOT_FOUND)
        return status;
    const struct clc_content *content =
        binary_for(builder->request->recorded, binary.results, binary.result_count);
    if (!content)
        return clc_fail(CLC_NOT_FOUND, "its program's binary was not saved; capture with "
                                       "--binaries all, or replay from source");
    return load_binary(builder, content, program);
}

clc_status clc_load_program(struct clc_builder *builder, const struct clc_build *build,
                            cl_program *program)
{
    if (build->origin == CLC_ORIGIN_IL)
        return load_il(builder, build, program);
    if (build->origin == CLC_ORIGIN_BINARY) {
        /* SPIR is loaded as a binary, but belongs to no device. */
        if (!strstr(build->options, "-x spir"))
            CLC_TRY(refuse_other_device(builder, "the app gave its program only as a binary",
                                        "capture it again with the app's binary cache turned off"));
        return load_binary(
            builder, binary_for(builder->request->recorded, build->results, build->result_count),
            program);
    }
    if (build->origin != CLC_ORIGIN_BUILT_IN)
        return clc_fail(CLC_UNSUPPORTED,
                        "its program is of a kind that this version does not know");
    /* Intel's CPU runtime has none, yet takes any name and then crashes. */
    size_t names = 0;
    clc_cl.clGetDeviceInfo(builder->cl->device.id, CL_DEVICE_BUILT_IN_KERNELS, 0, NULL, &names);
    cl_int error = CL_INVALID_VALUE;
    if (names > 1)
        *program = clc_cl.clCreateProgramWithBuiltInKernels(
            builder->cl->context, 1, &builder->cl->device.id, build->built_in_names, &error);
    if (error == CL_INVALID_VALUE)
        return clc_fail(CLC_UNSUPPORTED, "%s does not have the built-in kernels %s",
                        builder->cl->target->name, build->built_in_names);
    return clc_cl_status(error, "clCreateProgramWithBuiltInKernels");
}
