#include "replay/core/build.h"

#include "analysis/source/parts.h"
#include "replay/core/build_options.h"
#include "replay/core/folder.h"
#include "replay/core/worker.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Also ends the walk through a damaged capture whose links form a circle. */
#define MAX_PARTS 4096
#define MAX_LINK_DEPTH 16
#define MAX_QUOTED_LOG 300

struct builder {
    const struct clc_build_request *request;
    struct clc_arena arena;
    struct clc_source_edits edits;
    size_t parts;
};

static clc_status load_build(struct builder *builder, uint64_t id, unsigned depth,
                             struct clc_build *build)
{
    if (depth > MAX_LINK_DEPTH || ++builder->parts > MAX_PARTS)
        return clc_fail(CLC_UNSUPPORTED, "its program is linked from too many parts");
    return clc_reader_find(builder->request->reader, CLC_RECORD_BUILD, id, &builder->arena, build);
}

static clc_status explain_failure(const struct clc_build_request *request, cl_program program,
                                  cl_int error, const char *function)
{
    cl_device_id device = request->target->device;
    size_t size = 0;
    if (program)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    clc_buffer_clear(request->log);
    uint8_t *room = clc_buffer_room(request->log, size + 1);
    if (size && room &&
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, room, NULL) ==
            CL_SUCCESS)
        request->log->size = strnlen((const char *)room, size);
    const char *log = clc_buffer_text(request->log);
    const char *line = strstr(log, "error");
    if (!line)
        line = log + strspn(log, "\n");
    while (line > log && line[-1] != '\n')
        line--;
    size_t length = strcspn(line, "\n");
    if (length == 0)
        return clc_cl_status(error, function);
    return clc_fail(CLC_RUNTIME, "its program does not build: %.*s",
                    (int)(length < MAX_QUOTED_LOG ? length : MAX_QUOTED_LOG), line);
}

static clc_status compile(const struct clc_build_request *request, cl_program program,
                          bool compile_only, struct clc_buffer *options)
{
    const cl_device_id *device = &request->target->device;
    const char *text = clc_buffer_text(options);
    CLC_TRY(clc_buffer_status(options));
    cl_int error = compile_only
                       ? clCompileProgram(program, 1, device, text, 0, NULL, NULL, NULL, NULL)
                       : clBuildProgram(program, 1, device, text, NULL, NULL);
    if (error == CL_SUCCESS)
        return clc_ok();
    return explain_failure(request, program, error,
                           compile_only ? "clCompileProgram" : "clBuildProgram");
}

/* Compilers search the working directory, which must be the recorded one and not this machine's. */
static clc_status compile_in_tree(struct builder *builder, struct clc_tree *tree, bool compile_only,
                                  cl_program program, struct clc_buffer *options)
{
    for (size_t i = 0; i <= tree->folder_count; i++) {
        const char *way = i < tree->folder_count ? clc_tree_way_to(tree, tree->folders[i]) : ".";
        clc_buffer_printf(options, strchr(way, ' ') ? " -I \"%s\"" : " -I %s", way);
    }
    const char *folder = NULL;
    CLC_TRY(clc_folder_create(&builder->arena, &folder));
    clc_worker_using_folder(folder);
    int origin = open(".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    clc_status status;
    CLC_TRY_CLEANUP(clc_tree_write(tree, folder));
    if (chdir(clc_pool_printf(&tree->pool, "%s%s", folder, tree->directory)) != 0)
        status = clc_fail_errno("cannot enter %s", folder);
    else
        status = compile(builder->request, program, compile_only, options);
cleanup:
    if (origin >= 0) {
        if (fchdir(origin) != 0)
            status = clc_fail_errno("cannot return to the working directory");
        close(origin);
    }
    clc_folder_remove(folder);
    clc_worker_using_folder(NULL);
    return status;
}

static clc_status build_source(struct builder *builder, const struct clc_build *build,
                               struct clc_tree *tree, struct clc_buffer *options,
                               cl_program *program)
{
    const struct clc_build_request *request = builder->request;
    if (builder->edits.part)
        clc_buffer_printf(options, " -cl-kernel-arg-info");
    struct clc_buffer source = {0};
    clc_tree_labelled(&tree->source, &source);
    const char *text = clc_buffer_text(&source);
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (!source.failed)
        *program = clCreateProgramWithSource(request->context, 1, &text, NULL, &error);
    clc_buffer_free(&source);
    CLC_TRY(clc_cl_status(error, "clCreateProgramWithSource"));
    if (!tree->source.next && !strstr(tree->source.text, "include"))
        return compile(request, *program, build->compile_only, options);
    return compile_in_tree(builder, tree, build->compile_only, *program, options);
}

static clc_status make(struct builder *builder, uint64_t id, unsigned depth, cl_program *program);

static clc_status link_parts(struct builder *builder, const struct clc_build *build, unsigned depth,
                             const char *options, cl_program *program)
{
    const struct clc_build_request *request = builder->request;
    cl_program *inputs =
        clc_arena_array(&builder->arena, build->input_count + 1, sizeof(cl_program));
    if (!inputs)
        return clc_no_memory();
    clc_status status = clc_ok();
    for (size_t i = 0; i < build->input_count; i++)
        CLC_TRY_CLEANUP(make(builder, build->inputs[i], depth + 1, &inputs[i]));
    cl_int error = CL_SUCCESS;
    *program = clLinkProgram(request->context, 1, &request->target->device, options,
                             (cl_uint)build->input_count, inputs, NULL, NULL, &error);
    if (error != CL_SUCCESS)
        status = explain_failure(request, *program, error, "clLinkProgram");
cleanup:
    for (size_t i = 0; i < build->input_count; i++)
        if (inputs[i])
            clReleaseProgram(inputs[i]);
    return status;
}

static clc_status make_with(struct builder *builder, const struct clc_build *build, unsigned depth,
                            struct clc_buffer *options, cl_program *program)
{
    const struct clc_build_request *request = builder->request;
    const struct clc_source_edits *edits = builder->edits.part ? &builder->edits : NULL;
    bool edited = edits && edits->part == build->id;
    bool loaded = build->origin == CLC_ORIGIN_BINARY || build->origin == CLC_ORIGIN_BUILT_IN;
    struct clc_tree tree = {.options = build->options, .source.text = ""};
    if (!request->binary)
        CLC_TRY(clc_tree_load(request->reader, build, edits, &builder->arena, &tree));
    if (edited && edits->options)
        clc_buffer_printf(options, "%s", tree.options);
    else if (!request->binary || build->origin != CLC_ORIGIN_LINK)
        clc_adapt_options(tree.options, request->target, options);
    if (build->origin == CLC_ORIGIN_SOURCE ? !request->binary : edited && edits->source)
        return build_source(builder, build, &tree, options, program);
    if (request->binary && !loaded)
        CLC_TRY(clc_load_recorded_binary(request, build, &builder->arena, program));
    else if (build->origin == CLC_ORIGIN_LINK)
        return link_parts(builder, build, depth, clc_buffer_text(options), program);
    else
        CLC_TRY(clc_load_program(request, build, &builder->arena, program));
    if (build->origin == CLC_ORIGIN_BUILT_IN) {
        /* The specification has these ready to use, but PoCL wants them built. */
        (void)clBuildProgram(*program, 1, &request->target->device, "", NULL, NULL);
        return clc_ok();
    }
    if (loaded && depth > 0 && !strstr(build->options, "-x spir"))
        return clc_ok();
    return compile(request, *program, build->compile_only, options);
}

static clc_status make(struct builder *builder, uint64_t id, unsigned depth, cl_program *program)
{
    struct clc_build build;
    CLC_TRY(load_build(builder, id, depth, &build));
    struct clc_buffer options = {0};
    clc_status status = make_with(builder, &build, depth, &options, program);
    clc_buffer_free(&options);
    return status;
}

struct clc_source_edits clc_overrides_edits(const struct clc_overrides *overrides)
{
    return (struct clc_source_edits){.source = overrides->source,
                                     .source_path = overrides->source_path,
                                     .options = overrides->options,
                                     .extra_options = overrides->extra_options,
                                     .defines = overrides->defines,
                                     .define_count = overrides->define_count};
}

clc_status clc_build_program(const struct clc_build_request *request, uint64_t build,
                             cl_program *program)
{
    bool changes = clc_overrides_change_program(request->overrides);
    if (changes && request->binary)
        return clc_fail(CLC_INVALID, "a recorded binary cannot take another source or options");
    clc_worker_doing("building the program");
    struct builder builder = {.request = request, .edits = clc_overrides_edits(request->overrides)};
    clc_status status =
        changes ? clc_source_edits_aim(request->reader, build, request->kernel, &builder.edits)
                : clc_ok();
    *program = NULL;
    if (!clc_failed(status))
        status = make(&builder, build, 0, program);
    if (clc_failed(status) && *program) {
        clReleaseProgram(*program);
        *program = NULL;
    }
    clc_arena_free(&builder.arena);
    return status;
}
