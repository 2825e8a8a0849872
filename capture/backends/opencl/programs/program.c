/* How programs are made. */
#include "capture/backends/opencl/programs/program.h"
#include "capture/backends/opencl/programs/substitute.h"

#include "capture/backends/opencl/objects/query.h"
#include "capture/core/save.h"

#define MAX_QUICK_KERNELS 8

static void destroy_program(void *object)
{
    struct program *program = object;
    substitute_release_programs(program->substitutes);
    for (struct build *build = program->newest, *older; build; build = older) {
        older = build->older;
        build_free(build);
    }
    clc_writer_let_go(recorder_writer(), &program->origin);
    clc_buffer_free(&program->constants);
    clc_arena_free(&program->arena);
    object_drop(program->context);
}

struct program *program_new(cl_program handle, cl_context context, enum clc_origin origin)
{
    struct program *program = object_new(sizeof *program, OBJECT_PROGRAM, handle, destroy_program);
    if (!program)
        return NULL;
    program->context = object_hold(context_of(context));
    program->origin = (struct clc_build){.program = program->object.id, .origin = origin};
    return program;
}

static clc_status keep_source(struct program *program, struct clCreateProgramWithSource_args *args)
{
    struct clc_buffer text = {0};
    for (cl_uint i = 0; i < args->count; i++) {
        size_t size =
            args->lengths && args->lengths[i] ? args->lengths[i] : strlen(args->strings[i]);
        /* Apps often count the NUL, or the unused end of a buffer. */
        while (size && !args->strings[i][size - 1])
            size--;
        clc_buffer_append(&text, args->strings[i], size);
    }
    program->source = text.failed ? NULL : clc_arena_copy(&program->arena, text.data, text.size);
    clc_status status = program->source ? clc_writer_text(recorder_writer(), text.data, text.size,
                                                          &program->origin.source)
                                        : clc_no_memory();
    clc_buffer_free(&text);
    return status;
}

static clc_status keep_binaries(struct program *program,
                                struct clCreateProgramWithBinary_args *args)
{
    struct clc_build_result *results =
        clc_arena_array(&program->arena, args->num_devices, sizeof *results);
    if (!results)
        return clc_no_memory();
    program->origin.results = results;
    program->origin.result_count = args->num_devices;
    for (cl_uint i = 0; i < args->num_devices; i++) {
        results[i].device = object_id(device_of(args->device_list[i]));
        CLC_TRY(clc_writer_content(recorder_writer(), args->binaries[i], args->lengths[i],
                                   &results[i].binary));
    }
    return clc_ok();
}

static clc_status keep_origin(struct program *program, struct api_call *call)
{
    struct clc_build *origin = &program->origin;
    const char *names = call_pointer(call, "kernel_names");
    switch (call->function->number) {
    case CLC_API_clCreateProgramWithSource:
        return keep_source(program, ARGS(call, clCreateProgramWithSource));
    case CLC_API_clCreateProgramWithBinary:
        origin->origin = CLC_ORIGIN_BINARY;
        return keep_binaries(program, ARGS(call, clCreateProgramWithBinary));
    case CLC_API_clCreateProgramWithBuiltInKernels:
        origin->origin = CLC_ORIGIN_BUILT_IN;
        origin->built_in_names = clc_arena_printf(&program->arena, "%s", names ? names : "");
        return origin->built_in_names ? clc_ok() : clc_no_memory();
    default:
        origin->origin = CLC_ORIGIN_IL;
        return clc_writer_content(recorder_writer(), call_pointer(call, "il"),
                                  call_number(call, "length"), &origin->il);
    }
}

void hook_create_program(struct api_call *call)
{
    call_forward(call);
    struct program *program =
        call->result
            ? program_new(as_pointer(call->result), as_pointer(call->slots[0]), CLC_ORIGIN_SOURCE)
            : NULL;
    if (!program)
        return;
    recorder_fail(keep_origin(program, call));
    object_publish(program);
}

void hook_release_program(struct api_call *call)
{
    struct program *program = object_find(as_pointer(call->slots[0]), OBJECT_PROGRAM);
    if (program && program->object.app_count > 0)
        program_settle(program);
    hook_release(call);
}

void hook_set_constant(struct api_call *call)
{
    struct clSetProgramSpecializationConstant_args *args =
        ARGS(call, clSetProgramSpecializationConstant);
    call_forward(call);
    struct program *program = object_find(args->program, OBJECT_PROGRAM);
    if (!program || call->status != CL_SUCCESS)
        return;
    struct clc_constant constant = {
        args->spec_id,
        {clc_arena_copy(&program->arena, args->spec_value, args->spec_size), args->spec_size}};
    struct clc_constant *earlier = (void *)program->constants.data;
    size_t count = program->constants.size / sizeof constant, same = 0;
    while (same < count && earlier[same].id != constant.id)
        same++;
    if (constant.value.data && same < count)
        earlier[same] = constant;
    else if (constant.value.data)
        clc_buffer_append(&program->constants, &constant, sizeof constant);
    recorder_fail(constant.value.data ? clc_buffer_status(&program->constants) : clc_no_memory());
}

struct build *program_build(const struct program *program, cl_device_id device)
{
    for (struct build *build = program->newest; build; build = build->older)
        for (size_t i = 0; i < build->record.result_count; i++)
            if (!device || build->devices[i] == device)
                return build;
    /* A sub-device runs what was built for its parent. */
    return device ? program_build(program, NULL) : NULL;
}

static void save_binaries(struct program *program, const struct build *build,
                          struct clc_arena *arena)
{
    struct clc_bytes devices =
        QUERY_BYTES(clGetProgramInfo, arena, program->object.handle, CL_PROGRAM_DEVICES);
    struct clc_bytes size_list =
        QUERY_BYTES(clGetProgramInfo, arena, program->object.handle, CL_PROGRAM_BINARY_SIZES);
    const size_t *sizes = (const void *)size_list.data;
    size_t count = devices.size / sizeof(cl_device_id);
    struct clc_binary record = {.id = build->record.id};
    uint8_t **binaries = clc_arena_array(arena, count, sizeof *binaries);
    record.results = clc_arena_array(arena, count, sizeof *record.results);
    if (!binaries || !record.results || !count || size_list.size != count * sizeof *sizes)
        return;
    for (size_t i = 0; i < count; i++)
        if (!(binaries[i] = clc_arena_array(arena, sizes[i], 1)))
            return;
    if (driver.clGetProgramInfo(program->object.handle, CL_PROGRAM_BINARIES,
                                count * sizeof *binaries, binaries, NULL) != CL_SUCCESS)
        return;
    struct clc_lease lease = {0};
    save_lease(&lease);
    for (size_t i = 0; i < count; i++) {
        cl_device_id device = ((const cl_device_id *)(const void *)devices.data)[i];
        struct clc_build_result *result = &record.results[record.result_count];
        result->device = object_id(device_of(device));
        if (sizes[i] && program_build(program, device) == build &&
            !save_content(binaries[i], sizes[i], true, &result->binary))
            record.result_count++;
    }
    recorder_write(CLC_RECORD_BINARY, &record);
    save_end_lease(&lease);
}

static bool is_pocl(const struct build *build, struct clc_arena *arena)
{
    if (!build->record.result_count)
        return false;
    const struct device *device = device_of(build->devices[0]);
    return device && strcmp(QUERY_TEXT(clGetPlatformInfo, arena, OPENCL(device, device)->platform,
                                       CL_PLATFORM_NAME),
                            "Portable Computing Language") == 0;
}

/* PoCL compiles every kernel of a program to make its binary, even those that never run. */
static bool has_many_kernels(const struct program *program)
{
    size_t kernels = 0;
    return QUERY(clGetProgramInfo, &kernels, program->object.handle, CL_PROGRAM_NUM_KERNELS) &&
           kernels > MAX_QUICK_KERNELS;
}

void program_save_binaries(struct program *program, struct build *build, uint64_t call)
{
    uint32_t origin = build->record.origin;
    enum clc_binaries wanted = recorder_settings()->binaries;
    if (wanted == CLC_BINARIES_NONE || recorder_settings()->memory == CLC_MEMORY_DIGESTS ||
        origin == CLC_ORIGIN_BINARY || origin == CLC_ORIGIN_BUILT_IN ||
        atomic_exchange(&build->has_binaries, true))
        return;
    uint64_t start = recorder_now();
    struct clc_arena arena = {0};
    if (build->has_variables && is_pocl(build, &arena))
        recorder_note(CLC_NOTE_INFO, "the binaries of programs with program-scope variables were "
                                     "not saved, as PoCL loses their values when it makes one");
    else if (wanted == CLC_BINARIES_AUTO && has_many_kernels(program) && is_pocl(build, &arena))
        recorder_note(CLC_NOTE_INFO,
                      "the binaries of programs with over %d kernels were not saved, as PoCL is "
                      "slow to make them; --binaries all saves them",
                      MAX_QUICK_KERNELS);
    else
        save_binaries(program, build, &arena);
    clc_arena_free(&arena);
    recorder_overhead(call, start, "save binaries");
}
