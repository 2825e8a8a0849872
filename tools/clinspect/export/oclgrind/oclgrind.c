/* export --format oclgrind: a file for oclgrind-kernel, and the kernel's source beside it. */
#include "tools/clinspect/export/oclgrind/oclgrind.h"

#include "base/source/text.h"
#include "base/text/build_options.h"
#include "base/text/escape.h"
#include "base/text/terminal.h"
#include "tools/common/output.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define SPACES " \t\r\n"
/* The file's reader splits at blanks, and takes # for a comment. */
#define UNREADABLE SPACES "#"

struct simulation {
    struct standalone launch;
    struct clc_buffer source, options; /* the options that are no -D */
    const char *path, *source_path;
    const char *source_name; /* as the file gives it */
};

/* oclgrind-kernel builds without options, so each -D becomes a line of the source. */
static void take_defines(const char *options, struct simulation *simulation)
{
    struct clc_arena *arena = &simulation->launch.arena;
    for (struct clc_build_option option; clc_build_option_next(&options, &option);) {
        const char *definition =
            option.letter == 'D' ? clc_build_option_definition(&option, ' ', arena) : "";
        if (!definition)
            simulation->source.failed = true;
        else if (*definition)
            clc_buffer_printf(&simulation->source, "#define %s\n", definition);
        else
            clc_buffer_printf(&simulation->options, "%s%.*s", simulation->options.size ? " " : "",
                              (int)option.length, option.text);
    }
}

/* It always launches three dimensions from the origin. */
static void emulate_range(const struct clc_launch *launch, const char *source,
                          struct clc_buffer *out)
{
    if (strstr(source, "get_work_dim"))
        clc_buffer_printf(out, "#define get_work_dim() %" PRIu32 "u\n", launch->dimensions);
    if (launch->offset[0] || launch->offset[1] || launch->offset[2])
        clc_buffer_printf(out,
                          "#define get_global_offset(d) ((size_t)((d) == 0 ? %" PRIu64
                          " : (d) == 1 ? %" PRIu64 " : (d) == 2 ? %" PRIu64 " : 0))\n"
                          "#define get_global_id(d) (get_global_id(d) + get_global_offset(d))\n",
                          launch->offset[0], launch->offset[1], launch->offset[2]);
}

static clc_status make_source(struct simulation *simulation)
{
    struct standalone *launch = &simulation->launch;
    struct clc_build build;
    CLC_TRY(clc_reader_find(launch->reader, CLC_RECORD_BUILD, launch->view.kernel.build,
                            &launch->arena, &build));
    const char *obstacle = build.origin == CLC_ORIGIN_SOURCE
                               ? oclgrind_obstacle(launch->reader, &launch->view)
                               : "a program that is not one source";
    if (obstacle)
        return clc_fail(
            CLC_UNSUPPORTED,
            "oclgrind-kernel cannot take %s; run 'oclgrind clreplay CAPTURE --kernel %" PRIu64
            " --in-process' instead",
            obstacle, launch->view.launch.id);
    const char *source, *options;
    CLC_TRY(standalone_source(launch, &build, &source, &options));
    take_defines(options, simulation);
    emulate_range(&launch->view.launch, source, &simulation->source);
    bool shifted = simulation->source.size && strstr(source, "_LINE");
    clc_buffer_printf(&simulation->source, "%s%s", shifted ? "#line 1\n" : "", source);
    return clc_buffer_status(&simulation->source);
}

/* The source is opened from the working directory. Its full path would give that of the user away.
 */
static clc_status choose_paths(struct simulation *simulation, const char *path)
{
    struct clc_arena *arena = &simulation->launch.arena;
    struct stat facts;
    if (strcmp(path, "-") == 0)
        return clc_fail(CLC_INVALID,
                        "this export is two files, so -o needs a name such as launch.sim");
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode) &&
        !(path = clc_arena_printf(arena, "%s/launch.sim", path)))
        return clc_no_memory();
    const char *name = basename(path);
    /* The suffix is added, so that kernel.sim cannot replace a user's kernel.cl. */
    char *source_name = clc_arena_printf(arena, "%s.cl", name);
    if (!source_name)
        return clc_no_memory();
    for (char *at = source_name; (at = strpbrk(at, UNREADABLE));)
        *at = '_';
    simulation->path = path;
    simulation->source_name = source_name;
    simulation->source_path =
        clc_arena_printf(arena, "%.*s%s", (int)(name - path), path, source_name);
    return simulation->source_path ? clc_ok() : clc_no_memory();
}

static void write_sizes(const struct clc_launch *launch, const uint64_t sizes[3], FILE *out)
{
    for (uint32_t i = 0; i < 3; i++)
        fprintf(out, "%" PRIu64 "%c", i < launch->dimensions && sizes[i] ? sizes[i] : 1,
                i < 2 ? ' ' : '\n');
}

static clc_status write_simulation(struct simulation *simulation, FILE *out)
{
    const struct clc_launch_view *view = &simulation->launch.view;
    const char *name = view->kernel.name;
    if (!*name || clc_identifier_length(name) != strlen(name))
        return clc_fail(CLC_UNSUPPORTED, "oclgrind-kernel cannot take the kernel's name");
    fprintf(out,
            "# Launch %" PRIu64
            ", for oclgrind-kernel, to be run in the folder of this source:\n%s\n%s\n",
            view->launch.id, simulation->source_name, name);
    write_sizes(&view->launch, view->launch.global, out);
    bool open = !view->launch.local[0] && view->kernel.limit_count;
    write_sizes(&view->launch, open ? view->kernel.limits[0].required_size : view->launch.local,
                out);
    for (size_t i = 0; i < view->launch.argument_count; i++)
        CLC_TRY(oclgrind_write_argument(&simulation->launch, i, out));
    return clc_ok();
}

static void print_command(struct simulation *simulation)
{
    struct clc_buffer command = {0};
    const char *slash = strrchr(simulation->path, '/');
    clc_buffer_printf(&command, "oclgrind-kernel --data-races ");
    if (simulation->options.size) {
        clc_buffer_printf(&command, "--build-options ");
        clc_escape(&command, CLC_ESCAPE_SHELL, clc_buffer_text(&simulation->options));
        clc_buffer_printf(&command, " ");
    }
    clc_escape(&command, CLC_ESCAPE_SHELL, slash ? slash + 1 : simulation->path);
    clc_print_note("run it%s with: %s", slash ? " in its folder" : "", clc_buffer_text(&command));
    clc_buffer_free(&command);
}

static clc_status write_oclgrind(const struct clc_export *request)
{
    struct simulation simulation = {0};
    struct clc_output output = {0};
    clc_status status;
    CLC_TRY_CLEANUP(standalone_open(&simulation.launch, request));
    if (simulation.launch.view.launch.domain == CLC_DOMAIN_CUDA)
        CLC_TRY_CLEANUP(standalone_refuse(&simulation.launch, "Oclgrind cannot run CUDA"));
    CLC_TRY_CLEANUP(make_source(&simulation));
    CLC_TRY_CLEANUP(choose_paths(&simulation, request->path));
    CLC_TRY_CLEANUP(clc_output_file(&output, simulation.path));
    CLC_TRY_CLEANUP(write_simulation(&simulation, output.file));
    CLC_TRY_CLEANUP(
        clc_output_bytes(simulation.source_path, simulation.source.data, simulation.source.size));
    CLC_TRY_CLEANUP(clc_output_commit(&output));
    print_command(&simulation);
cleanup:
    clc_output_close(&output);
    clc_buffer_free(&simulation.source);
    clc_buffer_free(&simulation.options);
    standalone_close(&simulation.launch);
    return status;
}

static const struct clc_export_format oclgrind_format = {
    "oclgrind", "one launch as a file for oclgrind-kernel, with its source in PATH.cl",
    write_oclgrind};

CLC_EXPORT_FORMAT(oclgrind_format, 60)
