/* Building and compiling. A build may finish after its call returns, so its outcome is
 * recorded when it is first needed. */
#include "base/source/search.h"
#include "base/text/build_options.h"
#include "capture/backends/opencl/objects/query.h"
#include "capture/backends/opencl/programs/kernel.h"
#include "capture/backends/opencl/programs/program.h"
#include "capture/core/guest.h"
#include "format/headers.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_LOG_SIZE = 1 << 20
};

/* Whether the options choose a version of the language that has variables at program scope. */
static bool asks_for_variables(const char *options)
{
    for (; (options = strstr(options, "-cl-std=")); options++)
        if (strncasecmp(options, "-cl-std=CL1", strlen("-cl-std=CL1")) != 0)
            return true;
    return false;
}

/* For a build that has succeeded on this device. Where it errs, it says yes. */
static bool program_has_variables(const struct program *program, const struct build *build,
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

void build_free(struct build *build)
{
    object_note_gone(build->record.id);
    clc_writer_let_go(recorder_writer(),
                      &(struct clc_build){.includes = build->record.includes,
                                          .include_count = build->record.include_count});
    descriptions_free(build);
    clc_arena_free(&build->arena);
    free(build);
}

struct build *build_new(const struct clc_build *origin, uint64_t call, const char *options)
{
    struct build *build = track_alloc(1, sizeof *build);
    if (!build)
        return NULL;
    char *directory = getcwd(NULL, 0);
    build->record = *origin;
    build->record.id = recorder_new_object_id();
    build->record.call = call;
    build->record.result_count = 0;
    build->record.directory = clc_arena_printf(&build->arena, "%s", directory ? directory : "");
    build->record.options = clc_arena_printf(&build->arena, "%s", options ? options : "");
    build->has_options = options != NULL;
    /* Until a source says otherwise. */
    build->declarations.variables =
        origin->origin != CLC_ORIGIN_LINK && options && asks_for_variables(options);
    free(directory);
    if (build->record.directory && build->record.options)
        return build;
    recorder_fail(clc_no_memory());
    build_free(build);
    return NULL;
}

static bool is_listed(cl_device_id device, const cl_device_id *list, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        if (list[i] == device)
            return true;
    return count == 0;
}

void build_attach(struct program *program, struct build *build, const cl_device_id *list,
                  cl_uint list_count)
{
    struct clc_build *record = &build->record;
    struct clc_bytes all =
        QUERY_BYTES(clGetProgramInfo, &build->arena, program->object.handle, CL_PROGRAM_DEVICES);
    size_t count = all.size / sizeof(cl_device_id);
    build->devices = (cl_device_id *)(void *)all.data;
    record->program = program->object.id;
    record->results = clc_arena_array(&build->arena, count, sizeof *record->results);
    for (size_t i = 0; record->results && i < count; i++) {
        if (!is_listed(build->devices[i], list, list_count))
            continue;
        struct clc_build_result *result = &record->results[record->result_count];
        result->device = object_id(device_of(build->devices[i]));
        for (size_t j = 0; j < program->origin.result_count; j++)
            if (program->origin.results[j].device == result->device)
                result->binary = program->origin.results[j].binary;
        build->devices[record->result_count++] = build->devices[i];
    }
    state_lock();
    build->older = program->newest;
    program->newest = build;
    state_unlock();
}

static void settle(const struct program *program, struct build *build)
{
    cl_program handle = program->object.handle;
    struct clc_build record = build->record;
    struct clc_arena arena = {0};
    record.results =
        clc_arena_copy(&arena, record.results, record.result_count * sizeof *record.results);
    bool finished = record.results != NULL, has_variables = false;
    for (size_t i = 0; finished && i < record.result_count; i++) {
        cl_device_id device = build->devices[i];
        cl_build_status status = CL_BUILD_NONE;
        if (QUERY(clGetProgramBuildInfo, &status, handle, device, CL_PROGRAM_BUILD_STATUS) &&
            status == CL_BUILD_IN_PROGRESS) {
            finished = false;
            break;
        }
        char *log =
            (char *)QUERY_BYTES(clGetProgramBuildInfo, &arena, handle, device, CL_PROGRAM_BUILD_LOG)
                .data;
        if (log &&
            (build->adds_option ? remove_argument_info_option(log) : strlen(log)) > MAX_LOG_SIZE)
            log[MAX_LOG_SIZE] = '\0';
        record.results[i].status = status;
        record.results[i].log = log;
        if (status == CL_BUILD_SUCCESS && !record.compile_only)
            has_variables |= program_has_variables(program, build, device);
    }
    /* Two threads may both record it, which is better than one launching before it is recorded. */
    if (finished) {
        build->has_variables = has_variables;
        recorder_write(CLC_RECORD_BUILD, &record);
        build->settled = true;
    }
    clc_arena_free(&arena);
}

void program_settle(struct program *program)
{
    /* A program of built-in kernels needs no call to be built. */
    struct build *build = program->newest;
    if (!build && program->origin.origin == CLC_ORIGIN_BUILT_IN &&
        (build = build_new(&program->origin, 0, NULL)))
        build_attach(program, build, NULL, 0);
    for (; build; build = build->older)
        if (!build->settled)
            settle(program, build);
}

bool build_arguments_readable(struct api_call *call, const void *list, cl_uint count)
{
    size_t length;
    const char *options = call_pointer(call, "options");
    return (!options || guest_string_length(options, &length)) &&
           guest_array_readable(call_pointer(call, "device_list"),
                                (cl_uint)call_number(call, "num_devices"), sizeof(cl_device_id)) &&
           guest_array_readable(list, count, sizeof(cl_program));
}

/* A link in a folder's path would make ".." lead elsewhere than its spelling says. */
static void resolve_folders(struct clc_tree *tree, const char *options)
{
    const char *folder;
    for (size_t i = 0; i < tree->folder_count &&
                       (folder = clc_build_option_next_value(&options, 'I', tree->pool.arena));
         i++) {
        char *real = realpath(folder, NULL);
        if (real)
            tree->folders[i] = clc_pool_copy(&tree->pool, real, strlen(real));
        free(real);
    }
}

/* Conditions are not evaluated: a replay may change them, so every header in reach is saved. */
static clc_status gather_includes(struct api_call *call, const struct program *program,
                                  struct build *build)
{
    struct clc_build *record = &build->record;
    struct clc_tree *tree = build->tree = clc_arena_array(&build->arena, 1, sizeof *tree);
    if (!tree)
        return clc_no_memory();
    clc_tree_start(tree, &build->arena, program->source, record->options, "/", record->directory);
    resolve_folders(tree, record->options);
    const cl_program *headers = call_pointer(call, "input_headers");
    const char *const *names = call_pointer(call, "header_include_names");
    cl_uint count = (cl_uint)call_number(call, "num_input_headers");
    size_t length;
    for (cl_uint i = 0; i < count && guest_readable(names + i, sizeof *names); i++) {
        const struct program *header = object_find(headers[i], OBJECT_PROGRAM);
        if (header && header->source && guest_string_length(names[i], &length) && length)
            clc_tree_add(tree, *names[i] == '/' ? tree->root : tree->directory, names[i],
                         (struct clc_tree_file){.text = clc_pool_copy(&tree->pool, header->source,
                                                                      strlen(header->source)),
                                                .identity = ""});
    }
    if (strstr(program->source, "include") || strstr(program->source, "import"))
        clc_tree_gather(tree, NULL);
    build->reason = tree->trouble;
    clc_declared_read(tree, asks_for_variables(record->options), &build->declarations);
    return clc_tree_store(tree, recorder_writer(), record);
}

const char *build_caveat(const struct build *build, const char *kernel)
{
    return clc_declared_caveat(&build->declarations, kernel);
}

static bool build_took_place(cl_int status)
{
    return status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE ||
           status == CL_COMPILE_PROGRAM_FAILURE;
}

void hook_build(struct api_call *call)
{
    /* Held, because the callback may release it. */
    struct program *program = object_take(as_pointer(call->slots[0]), OBJECT_PROGRAM);
    const char *options = call_pointer(call, "options");
    struct build *build = NULL;
    if (program && build_arguments_readable(call, call_pointer(call, "input_headers"),
                                            (cl_uint)call_number(call, "num_input_headers")))
        build = build_new(&program->origin, call->id, options);
    if (build) {
        program_settle(program);
        struct clc_build *record = &build->record;
        record->compile_only = call->function->number == CLC_API_clCompileProgram;
        record->constants =
            clc_arena_copy(&build->arena, program->constants.data, program->constants.size);
        record->constant_count = program->constants.size / sizeof *record->constants;
        const char *extended = clc_arena_printf(&build->arena, ARGUMENT_INFO_OPTION "%s%s",
                                                options ? " " : "", record->options);
        build->adds_option =
            program->source && extended && !strstr(record->options, ARGUMENT_INFO_OPTION);
        if (program->source)
            recorder_fail(gather_includes(call, program, build));
        if (build->adds_option)
            *call_slot(call, "options") = as_slot(extended);
        build_attach(program, build, call_pointer(call, "device_list"),
                     (cl_uint)call_number(call, "num_devices"));
    }
    call_forward(call);
    if (build && !build_took_place(call->status)) {
        build->record.result_count = 0;
        build->settled = true;
    }
    if (build && program->object.app_count > 0)
        program_settle(program);
    object_drop(program);
}
