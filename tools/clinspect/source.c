/* `clinspect source`: the source of a launch's program. */
#include "analysis/timeline/program.h"
#include "base/text/escape.h"
#include "base/text/json.h"
#include "base/text/terminal.h"
#include "tools/clinspect/clinspect.h"
#include "tools/clinspect/module.h"

#define MOST_NAMED_HEADERS 100

/* Any number of launches will do, as long as they share a program. */
static clc_status choose(struct clc_capture *capture, struct clc_selection selection,
                         struct clc_reader **reader, struct clc_launch_view *view)
{
    selection.distinct = true;
    struct clc_walk walk = {.capture = capture, .selection = &selection};
    uint64_t id = 0, build = 0;
    bool several = false;
    while (!several && clc_walk_next(&walk)) {
        if (walk.count == 1) {
            *reader = walk.reader;
            id = walk.id;
            build = walk.view.kernel.build;
        }
        several = walk.reader != *reader || walk.view.kernel.build != build;
    }
    CLC_TRY(clc_walk_end(&walk));
    return several ? clc_select_one_launch(capture, &selection, reader, view)
                   : clc_launch_load_brief(*reader, id, view);
}

static const char *file_of(struct program *program, const struct clc_text *text)
{
    return clc_reader_text_path(program->reader, text, &program->arena);
}

static void write_unit(struct program *program, struct clc_json *json,
                       const struct program_unit *unit)
{
    const struct clc_build *build = &unit->build;
    clc_json_string(json, "options", build->options);
    clc_json_string(json, "file", file_of(program, &build->source));
    clc_json_text(json, "source", unit->source, build->source.size);
    clc_json_begin_array(json, "includes");
    for (size_t i = 0; i < build->include_count; i++) {
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "name", build->includes[i].name);
        clc_json_string(json, "file", file_of(program, &build->includes[i].text));
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

static void print_json(struct program *program, const struct clc_launch_view *view)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_unsigned(&json, "process", clc_reader_info(program->reader)->number);
    clc_json_unsigned(&json, "id", view->launch.id);
    clc_json_string(&json, "kernel", view->kernel.name);
    write_unit(program, &json, &program->units[0]);
    clc_json_begin_array(&json, "linked");
    for (size_t i = 1; i < program->unit_count; i++) {
        clc_json_begin_object(&json, NULL);
        write_unit(program, &json, &program->units[i]);
        clc_json_end_object(&json);
    }
    clc_json_end_array(&json);
    clc_json_end_object(&json);
}

static void print_unit(struct program *program, const struct program_unit *unit,
                       const char *capture)
{
    size_t size = unit->build.source.size;
    if (clc_is_terminal(stdout)) {
        clc_write_escaped(stdout, CLC_ESCAPE_TERMINAL, unit->source);
        fputs(size && unit->source[size - 1] != '\n' ? "\n" : "", stdout);
    } else {
        fwrite(unit->source, 1, size, stdout);
    }
    if (unit->build.include_count > MOST_NAMED_HEADERS) {
        clc_print_note("--json says where its %zu included files are", unit->build.include_count);
        return;
    }
    for (size_t i = 0; i < unit->build.include_count; i++) {
        const struct clc_include *include = &unit->build.includes[i];
        const char *file = file_of(program, &include->text);
        if (file && !program_include_repeats(&unit->build, i))
            clc_print_note("the included file '%s' is %s/%s", include->name, capture, file);
    }
}

static clc_status show_source(struct clc_capture *capture, const void *values)
{
    const struct clc_listing_options *options = values;
    struct program program = {0};
    struct clc_launch_view view = {0};
    clc_status status;
    CLC_TRY_CLEANUP(choose(capture, options->selection, &program.reader, &view));
    status = program_load(&program, view.kernel.build, view.kernel.name);
    if (status.code == CLC_NOT_FOUND && view.launch.domain == CLC_DOMAIN_CUDA &&
        view.kernel.build) {
        status = show_module(program.reader, &view, options->json);
        goto cleanup;
    }
    CLC_TRY_CLEANUP(status);
    if (options->json)
        print_json(&program, &view);
    for (size_t i = 0; !options->json && i < program.unit_count; i++) {
        if (program.unit_count > 1)
            printf("%s// Linked program %zu of %zu\n", i ? "\n" : "", i + 1, program.unit_count);
        print_unit(&program, &program.units[i], clc_capture_path(capture));
    }
    if (!options->json)
        status = print_program_line(program.reader, &view, stdout);
cleanup:
    clc_launch_free(&view);
    program_free(&program);
    return status;
}

static const struct clc_tool source = {
    .name = "source",
    ONE_CAPTURE,
    .summary = "print the source of a launch's program",
    .description =
        "The selected launches must share one program. A linked program prints each of "
        "its sources. --json adds the build options and the included files. A CUDA module "
        "with no source gives its PTX, or else its cubin.",
    CLC_EXAMPLES({"clinspect source run1 --kernel 42 > kernel.cl",
                  "save it, to edit it and pass it to clreplay --source"}),
    CLC_TAKES(struct clc_listing_options, {&clc_json_option, LISTING(json)},
              {&clc_launch_options, LISTING(selection)}),
    .read = show_source,
};
CLC_SUBCOMMAND(source, 40)
