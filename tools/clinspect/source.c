/* `clinspect source`: the source of a launch's program. */
#include "format/text/escape.h"
#include "format/text/json.h"
#include "tools/clinspect/clinspect.h"
#include "tools/clinspect/summary/summary.h"
#include "tools/common/terminal.h"

enum {
    MOST_UNITS = 1024
};

/* A program, and the builds that were linked into it at any depth. */
struct program {
    struct clc_reader *reader;
    uint64_t launch;
    unsigned process;
    const char *kernel;
    struct clc_build *units;
    size_t unit_count;
    struct clc_arena arena;
};

/* Any number of launches will do, as long as they share a program. */
static clc_status choose(struct clc_capture *capture, const struct clc_selection *selection,
                         struct program *program, uint64_t *build)
{
    struct clc_walk walk = {.capture = capture, .selection = selection};
    bool several = false;
    while (!several && clc_walk_next(&walk)) {
        several =
            walk.count > 1 && (walk.reader != program->reader || walk.view.kernel.build != *build);
        if (walk.count > 1)
            continue;
        *build = walk.view.kernel.build;
        program->reader = walk.reader;
        program->process = walk.process;
        program->launch = walk.id;
        program->kernel = clc_arena_printf(&program->arena, "%s", walk.view.kernel.name);
    }
    CLC_TRY(clc_walk_end(&walk));
    if (!several)
        return program->kernel ? clc_ok() : clc_no_memory();
    struct clc_selection choices = *selection;
    choices.distinct = true;
    struct clc_launch_view view = {0};
    clc_status status = clc_select_one_launch(capture, &choices, &program->reader, &view);
    clc_launch_free(&view);
    return clc_fail(CLC_INVALID, "%s", status.message);
}

static clc_status add_unit(struct program *program, uint64_t build)
{
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i].id == build)
            return clc_ok();
    if (program->unit_count == MOST_UNITS)
        return clc_fail(CLC_UNSUPPORTED, "the program links over %d others", MOST_UNITS);
    return clc_reader_find(program->reader, CLC_RECORD_BUILD, build, &program->arena,
                           &program->units[program->unit_count++]);
}

static clc_status load_units(struct program *program, uint64_t build)
{
    program->units = clc_arena_array(&program->arena, MOST_UNITS, sizeof *program->units);
    if (!program->units)
        return clc_no_memory();
    if (build == 0)
        return clc_fail(CLC_NOT_FOUND, "the capture holds no program for '%s'", program->kernel);
    CLC_TRY(add_unit(program, build));
    for (size_t i = 0; i < program->unit_count; i++)
        for (size_t j = 0; j < program->units[i].input_count; j++)
            CLC_TRY(add_unit(program, program->units[i].inputs[j]));
    return clc_ok();
}

static clc_status explain_no_source(const struct program *program)
{
    uint32_t origin = program->units[program->unit_count - 1].origin;
    if (origin == CLC_ORIGIN_BINARY)
        return clc_fail(CLC_NOT_FOUND,
                        "'%s' has no source: the app loaded its program as a "
                        "binary. %s",
                        program->kernel, cached_binary_advice);
    return clc_fail(CLC_NOT_FOUND, "'%s' has no source: %s", program->kernel,
                    origin == CLC_ORIGIN_IL ? "the app gave its program as IL, such as SPIR-V"
                                            : "it is built into the device");
}

static clc_status write_text(struct program *program, struct clc_json *json,
                             const struct clc_text *text)
{
    const char *data;
    CLC_TRY(clc_reader_text(program->reader, text, &program->arena, &data));
    if (json) {
        clc_json_string(json, "file", clc_reader_text_path(program->reader, text, &program->arena));
        clc_json_text(json, "source", data, text->size);
    } else if (clc_is_terminal(stdout)) {
        clc_write_escaped(stdout, CLC_ESCAPE_TERMINAL, data);
        fputs(text->size && data[text->size - 1] != '\n' ? "\n" : "", stdout);
    } else {
        fwrite(data, 1, text->size, stdout);
    }
    return clc_ok();
}

static clc_status write_unit_json(struct program *program, struct clc_json *json,
                                  const struct clc_build *unit)
{
    clc_json_string(json, "options", unit->options);
    CLC_TRY(write_text(program, json, &unit->source));
    clc_json_begin_array(json, "includes");
    for (size_t i = 0; i < unit->include_count; i++) {
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "name", unit->includes[i].name);
        CLC_TRY(write_text(program, json, &unit->includes[i].text));
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
    return clc_ok();
}

static clc_status print_json(struct program *program, size_t count)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_unsigned(&json, "process", program->process);
    clc_json_unsigned(&json, "id", program->launch);
    clc_json_string(&json, "kernel", program->kernel);
    CLC_TRY(write_unit_json(program, &json, &program->units[0]));
    clc_json_begin_array(&json, "linked");
    for (size_t i = 1; i < count; i++) {
        clc_json_begin_object(&json, NULL);
        CLC_TRY(write_unit_json(program, &json, &program->units[i]));
        clc_json_end_object(&json);
    }
    clc_json_end_array(&json);
    clc_json_end_object(&json);
    return clc_ok();
}

static clc_status print_text(struct program *program, size_t count, const char *capture)
{
    for (size_t i = 0; i < count; i++) {
        const struct clc_build *unit = &program->units[i];
        if (count > 1)
            printf("%s// Linked program %zu of %zu\n", i ? "\n" : "", i + 1, count);
        CLC_TRY(write_text(program, NULL, &unit->source));
        for (size_t j = 0; j < unit->include_count; j++) {
            const char *file =
                clc_reader_text_path(program->reader, &unit->includes[j].text, &program->arena);
            if (file && unit->includes[j].text.size)
                clc_print_note("the included file '%s' is %s/%s", unit->includes[j].name, capture,
                               file);
        }
    }
    return clc_ok();
}

/* Moves the units that have source to the front, and reads their texts, so that a damaged one
 * fails before anything is printed. */
static clc_status keep_sources(struct program *program, size_t *count)
{
    const char *data;
    for (size_t i = 0; i < program->unit_count; i++) {
        struct clc_build unit = program->units[i];
        if (unit.origin != CLC_ORIGIN_SOURCE)
            continue;
        program->units[(*count)++] = unit;
        CLC_TRY(clc_reader_text(program->reader, &unit.source, &program->arena, &data));
        for (size_t j = 0; j < unit.include_count; j++)
            CLC_TRY(
                clc_reader_text(program->reader, &unit.includes[j].text, &program->arena, &data));
    }
    return *count ? clc_ok() : explain_no_source(program);
}

static clc_status show_source(struct clc_capture *capture, const void *values)
{
    const struct clc_listing_options *options = values;
    struct program program = {0};
    uint64_t build = 0;
    size_t count = 0;
    clc_status status;
    CLC_TRY_CLEANUP(choose(capture, &options->selection, &program, &build));
    CLC_TRY_CLEANUP(load_units(&program, build));
    CLC_TRY_CLEANUP(keep_sources(&program, &count));
    status = options->json ? print_json(&program, count)
                           : print_text(&program, count, clc_capture_path(capture));
cleanup:
    clc_arena_free(&program.arena);
    return status;
}

static clc_status run(struct clc_invocation *invocation)
{
    return clc_with_capture(invocation, show_source);
}

static const struct clc_tool source = {
    .name = "source",
    .operands = "CAPTURE",
    .summary = "print the source of a launch's program",
    .description = "The selected launches must share one program. A linked program prints each of "
                   "its sources. --json adds the build options and the included files.",
    .examples =
        (const struct clc_example[]){{"clinspect source run1 --kernel 42 > kernel.cl",
                                      "save it, to edit it and pass it to clreplay --source"},
                                     {0}},
    .groups =
        (const struct clc_option_use[]){
            {&clc_json_option, offsetof(struct clc_listing_options, json)},
            {&clc_launch_options, offsetof(struct clc_listing_options, selection)},
            {0}},
    .options_size = sizeof(struct clc_listing_options),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
CLC_SUBCOMMAND(source, 40)
