/* --write-kernel: an edited launch as one file for `clcapture --replace`. */
#include "analysis/source/units.h"
#include "base/source/preprocess.h"
#include "base/source/replacement.h"
#include "base/source/text.h"
#include "base/text/build_options.h"
#include "base/text/escape.h"
#include "base/text/terminal.h"
#include "format/fingerprint.h"
#include "tools/clreplay/workbench.h"

#include <inttypes.h>
#include <string.h>

struct writing {
    const struct clc_edits *edits;
    struct clc_reader *reader;
    struct clc_launch_view view;
    struct clc_variant variant;
    struct clc_buffer text;
};

static void put_sizes(struct writing *writing, const char *what, const uint64_t *sizes)
{
    clc_buffer_printf(&writing->text, CLC_DIRECTIVE " %s", what);
    for (uint32_t i = 0; i < writing->view.launch.dimensions && i < 3; i++)
        clc_buffer_printf(&writing->text, "%s%" PRIu64, i ? "," : " ", sizes[i]);
    clc_buffer_printf(&writing->text, "\n");
}

static clc_status put_ranges(struct writing *writing)
{
    const struct clc_overrides *overrides = &writing->variant.overrides;
    const struct clc_launch *launch = &writing->view.launch;
    uint64_t divisors[3] = {1, 1, 1};
    if (overrides->own_count)
        return clc_fail(CLC_UNSUPPORTED,
                        "--write-kernel cannot hold added arguments or resized buffers");
    if (overrides->has_local && !overrides->local[0])
        return clc_fail(CLC_UNSUPPORTED, "--write-kernel cannot hold --local auto");
    bool is_as_recorded = !clc_source_is_edited(&writing->edits->program) && !overrides->has_global;
    if (overrides->has_local)
        put_sizes(writing, is_as_recorded ? "prefer local" : "local", overrides->local);
    for (uint32_t i = 0; overrides->has_global && i < launch->dimensions; i++) {
        divisors[i] = launch->global[i] / overrides->global[i];
        if (launch->global[i] % overrides->global[i])
            return clc_fail(CLC_UNSUPPORTED, "--write-kernel needs a --global that divides the "
                                             "recorded one, to know what other launches get");
    }
    if (overrides->has_global)
        put_sizes(writing, "divide", divisors);
    for (size_t i = 0; i < overrides->argument_count; i++) {
        const struct clc_argument_override *argument = &overrides->arguments[i];
        if (argument->index >= launch->argument_count ||
            launch->arguments[argument->index].kind != CLC_ARGUMENT_LOCAL)
            return clc_fail(CLC_UNSUPPORTED, "--write-kernel takes --set-arg only for local "
                                             "memory: the app sets the other arguments");
        clc_buffer_printf(&writing->text, CLC_DIRECTIVE " bytes %zu %zu\n", argument->index,
                          argument->bytes.size);
    }
    return clc_ok();
}

/* The app will give its own options again, so the macros that changed in them go into the text. */
static void put_macros(struct writing *writing, struct clc_tree *tree)
{
    const struct clc_source_edits *edits = &writing->edits->program;
    struct clc_build_option option;
    for (const char *options = tree->options; clc_build_option_next(&options, &option);) {
        const char *macro = option.letter == 'D'
                                ? clc_build_option_definition(&option, ' ', tree->pool.arena)
                                : NULL;
        size_t length = macro ? clc_identifier_length(macro) : 0;
        for (size_t i = 0; length && i < edits->define_count; i++)
            if (clc_identifier_length(edits->defines[i]) == length &&
                strncmp(edits->defines[i], macro, length) == 0)
                clc_buffer_printf(&writing->text, "#undef %.*s\n#define %s\n", (int)length, macro,
                                  macro);
    }
}

/* The app's CUDA compiler finds the headers of its libraries by itself. */
static bool needs_headers(const struct writing *writing, struct clc_tree *tree,
                          struct clc_tree *recorded)
{
    for (const struct clc_tree_file *file = tree->source.next; file; file = file->next) {
        const struct clc_tree_file *was = clc_tree_find(recorded, "/", file->path);
        if (writing->view.launch.domain != CLC_DOMAIN_CUDA || !*file->identity || !was ||
            strcmp(was->text, file->text) != 0)
            return true;
    }
    return false;
}

/* Blanks the `// clcapture:` lines. Returns whether there were any. */
static bool drop_directives(char *line)
{
    bool any = false;
    for (size_t length; *line; line += length + (line[length] != 0)) {
        length = strcspn(line, "\r\n");
        if (clc_replacement_directive(line))
            any = memset(line, ' ', length);
    }
    return any;
}

static clc_status put_source(struct writing *writing)
{
    struct clc_source_edits edits = writing->edits->program;
    const struct clc_kernel *kernel = &writing->view.kernel;
    struct clc_arena *arena = &writing->variant.arena;
    struct clc_build build;
    struct clc_tree tree, recorded;
    CLC_TRY(clc_source_edits_aim(writing->reader, kernel->build, kernel->name, &edits));
    CLC_TRY(clc_reader_find(writing->reader, CLC_RECORD_BUILD, kernel->build, arena, &build));
    if (edits.binary.size || edits.options || edits.unit != build.id ||
        (!edits.source && !build.source.size))
        return clc_fail(CLC_UNSUPPORTED, "--write-kernel needs a program of one source or PTX, "
                                         "with --add-options in place of --build-options");
    CLC_TRY(clc_tree_load(writing->reader, &build, &edits, arena, &tree));
    CLC_TRY(clc_tree_load(writing->reader, &build, NULL, arena, &recorded));
    char *was = clc_arena_printf(arena, "%s", recorded.source.text ? recorded.source.text : "");
    if (was && drop_directives(was))
        return clc_fail(CLC_UNSUPPORTED, "--write-kernel needs the app's own sizes and options: "
                                         "take a capture that was made without --replace");
    if (edits.extra_options)
        clc_buffer_printf(&writing->text, CLC_DIRECTIVE " options %s\n", edits.extra_options);
    put_macros(writing, &tree);
    size_t start = writing->text.size;
    if (needs_headers(writing, &tree, &recorded))
        CLC_TRY(clc_tree_preprocess(&tree, (struct clc_preprocessing){.flat = &writing->text}));
    else
        clc_buffer_printf(&writing->text, "%s", tree.source.text);
    clc_buffer_text(&writing->text);
    CLC_TRY(clc_buffer_status(&writing->text));
    drop_directives((char *)writing->text.data + start);
    return clc_ok();
}

clc_status workbench_write_kernel(const struct workbench *workbench)
{
    const struct clreplay *clreplay = workbench->clreplay;
    const char *path = workbench->options->write_kernel;
    struct writing writing = {.edits = &workbench->edits};
    struct clc_buffer option = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_select_one_launch(clreplay->capture, &clreplay->selection, &writing.reader,
                                          &writing.view));
    CLC_TRY_CLEANUP(
        clc_variant_resolve(&writing.variant, writing.reader, &writing.view, writing.edits));
    CLC_TRY_CLEANUP(put_ranges(&writing));
    CLC_TRY_CLEANUP(put_source(&writing));
    CLC_TRY_CLEANUP(clc_print_program_line(writing.reader, &writing.view, &writing.text));
    CLC_TRY_CLEANUP(clc_output_bytes(path, writing.text.data, writing.text.size));
    clc_escape(&option, CLC_ESCAPE_SHELL, clc_message("%s=%s", writing.view.kernel.name, path));
    clc_print_note("next: clcapture --replace %s APP", clc_buffer_text(&option));
cleanup:
    clc_buffer_free(&option);
    clc_buffer_free(&writing.text);
    clc_variant_free(&writing.variant);
    clc_launch_free(&writing.view);
    return status;
}
