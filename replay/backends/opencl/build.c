/* Makes a program from a recorded build. */
#include "replay/backends/opencl/opencl.h"

#include "base/file.h"
#include "base/text/build_log.h"
#include "replay/worker/worker.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Also ends the walk through a damaged capture whose links form a circle. */
#define MAX_UNITS 4096
#define MAX_LINK_DEPTH 16

static clc_status load_build(struct clc_builder *builder, uint64_t id, unsigned depth,
                             struct clc_build *build)
{
    if (depth > MAX_LINK_DEPTH || ++builder->units > MAX_UNITS)
        return clc_fail(CLC_UNSUPPORTED, "its program is linked from too many parts");
    return clc_reader_find(builder->request->reader, CLC_RECORD_BUILD, id, &builder->arena, build);
}

static clc_status explain_failure(const struct clc_builder *builder, cl_program program,
                                  cl_int error, const char *function)
{
    cl_device_id device = builder->cl->device.id;
    size_t size = 0;
    if (program)
        clc_cl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    clc_buffer_clear(builder->request->log);
    uint8_t *room = clc_buffer_room(builder->request->log, size + 1);
    if (size && room &&
        clc_cl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, room, NULL) ==
            CL_SUCCESS)
        builder->request->log->size = strnlen((const char *)room, size);
    const char *log = clc_buffer_text(builder->request->log);
    if (!log[strspn(log, "\n")])
        return clc_cl_status(error, function);
    return clc_build_log_failure(log, "its program does not build");
}

static clc_status compile(const struct clc_builder *builder, cl_program program, bool compile_only,
                          struct clc_buffer *options)
{
    const cl_device_id *device = &builder->cl->device.id;
    const char *text = clc_buffer_text(options);
    CLC_TRY(clc_buffer_status(options));
    cl_int error =
        compile_only ? clc_cl.clCompileProgram(program, 1, device, text, 0, NULL, NULL, NULL, NULL)
                     : clc_cl.clBuildProgram(program, 1, device, text, NULL, NULL);
    if (error == CL_SUCCESS)
        return clc_ok();
    return explain_failure(builder, program, error,
                           compile_only ? "clCompileProgram" : "clBuildProgram");
}

/* Compilers search the working directory, which must be the recorded one and not this machine's. */
static clc_status compile_in_tree(struct clc_builder *builder, struct clc_tree *tree,
                                  bool compile_only, cl_program program, struct clc_buffer *options)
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
        status = compile(builder, program, compile_only, options);
cleanup:
    if (origin >= 0) {
        if (fchdir(origin) != 0)
            status = clc_fail_errno("cannot return to the working directory");
        close(origin);
    }
    (void)clc_remove_tree(AT_FDCWD, folder);
    clc_worker_using_folder(NULL);
    return status;
}

static clc_status build_source(struct clc_builder *builder, const struct clc_build *build,
                               struct clc_tree *tree, struct clc_buffer *options,
                               cl_program *program)
{
    if (builder->request->edits)
        clc_buffer_printf(options, " -cl-kernel-arg-info");
    struct clc_buffer source = {0};
    clc_tree_labelled(&tree->source, &source);
    const char *text = clc_buffer_text(&source);
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (!source.failed)
        *program = clc_cl.clCreateProgramWithSource(builder->cl->context, 1, &text, NULL, &error);
    clc_buffer_free(&source);
    CLC_TRY(clc_cl_status(error, "clCreateProgramWithSource"));
    if (!tree->source.next && !strstr(tree->source.text, "include"))
        return compile(builder, *program, build->compile_only, options);
    return compile_in_tree(builder, tree, build->compile_only, *program, options);
}

static clc_status make(struct clc_builder *builder, uint64_t id, unsigned depth,
                       cl_program *program);

static clc_status link_units(struct clc_builder *builder, const struct clc_build *build,
                             unsigned depth, const char *options, cl_program *program)
{
    cl_program *inputs =
        clc_arena_array(&builder->arena, build->input_count + 1, sizeof(cl_program));
    if (!inputs)
        return clc_no_memory();
    clc_status status = clc_ok();
    for (size_t i = 0; i < build->input_count; i++)
        CLC_TRY_CLEANUP(make(builder, build->inputs[i], depth + 1, &inputs[i]));
    cl_int error = CL_SUCCESS;
    *program = clc_cl.clLinkProgram(builder->cl->context, 1, &builder->cl->device.id, options,
                                    (cl_uint)build->input_count, inputs, NULL, NULL, &error);
    if (error != CL_SUCCESS)
        status = explain_failure(builder, *program, error, "clLinkProgram");
cleanup:
    for (size_t i = 0; i < build->input_count; i++)
        if (inputs[i])
            clc_cl.clReleaseProgram(inputs[i]);
    return status;
}

static clc_status make_with(struct clc_builder *builder, const struct clc_build *build,
                            unsigned depth, struct clc_buffer *options, cl_program *program)
{
    const struct clc_build_request *request = builder->request;
    const struct clc_source_edits *edits = request->edits;
    bool edited = edits && edits->unit == build->id;
    bool loaded = build->origin == CLC_ORIGIN_BINARY || build->origin == CLC_ORIGIN_BUILT_IN;
    struct clc_tree tree = {.options = build->options, .source.text = ""};
    if (!request->binary)
        CLC_TRY(clc_tree_load(request->reader, build, edits, &builder->arena, &tree));
    if (edited && edits->options)
        clc_buffer_printf(options, "%s", tree.options);
    else if (!request->binary || build->origin != CLC_ORIGIN_LINK)
        clc_adapt_options(tree.options, builder->cl->target, options);
    if (build->origin == CLC_ORIGIN_SOURCE ? !request->binary : edited && edits->source)
        return build_source(builder, build, &tree, options, program);
    if (request->binary && !loaded)
        CLC_TRY(clc_load_recorded_binary(builder, build, program));
    else if (build->origin == CLC_ORIGIN_LINK)
        return link_units(builder, build, depth, clc_buffer_text(options), program);
    else
        CLC_TRY(clc_load_program(builder, build, program));
    if (build->origin == CLC_ORIGIN_BUILT_IN) {
        /* The specification has these ready to use, but PoCL wants them built. */
        (void)clc_cl.clBuildProgram(*program, 1, &builder->cl->device.id, "", NULL, NULL);
        return clc_ok();
    }
    if (loaded && depth > 0 && !strstr(build->options, "-x spir"))
        return clc_ok();
    return compile(builder, *program, build->compile_only, options);
}

static clc_status make(struct clc_builder *builder, uint64_t id, unsigned depth,
                       cl_program *program)
{
    struct clc_build build;
    CLC_TRY(load_build(builder, id, depth, &build));
    struct clc_buffer options = {0};
    clc_status status = make_with(builder, &build, depth, &options, program);
    clc_buffer_free(&options);
    return status;
}

clc_status clc_opencl_build(void *context, const struct clc_build_request *request, void **program)
{
    struct clc_builder builder = {.cl = context, .request = request};
    if (request->edits && request->edits->binary.size)
        return clc_fail(CLC_INVALID, "%s is no text; an OpenCL launch needs OpenCL C",
                        request->edits->source_path);
    cl_program made = NULL;
    clc_status status = make(&builder, request->build, 0, &made);
    if (clc_failed(status) && made)
        clc_cl.clReleaseProgram(made);
    *program = made;
    clc_arena_free(&builder.arena);
    return status;
}
