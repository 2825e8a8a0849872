#include "replay/workbench/variant.h"

#include "analysis/data/shape.h"
#include "base/source/replacement.h"
#include "base/text/escape.h"

#include <inttypes.h>
#include <string.h>

bool clc_edits_any(const struct clc_edits *edits)
{
    return clc_source_is_edited(&edits->program) || edits->local || edits->global ||
           edits->arguments.count;
}

void clc_option_format(const char *option, const char *value, struct clc_buffer *out)
{
    if (!value)
        return;
    clc_buffer_printf(out, "%s%s", out->size ? " " : "", option);
    clc_buffer_printf(out, *value == '-' ? "=" : " ");
    clc_escape(out, CLC_ESCAPE_SHELL, value);
}

void clc_edits_format(const struct clc_edits *edits, struct clc_buffer *out)
{
    clc_option_format("--source", edits->program.source_path, out);
    clc_option_format("--build-options", edits->program.options, out);
    clc_option_format("--add-options", edits->program.extra_options, out);
    for (size_t i = 0; i < edits->program.define_count; i++)
        clc_option_format("-D", edits->program.defines[i], out);
    clc_option_format("--global", edits->global, out);
    clc_option_format("--local", edits->local, out);
    for (size_t i = 0; i < edits->arguments.count; i++)
        clc_option_format("--set-arg", edits->arguments.items[i], out);
}

/* Sizes after the `least` may be left out, and are then 1. */
static clc_status parse_range(const char *option, const char *text, uint32_t dimensions,
                              uint32_t least, uint64_t sizes[3])
{
    static const char *const forms[] = {"X", "X,Y", "X,Y,Z"};
    struct clc_shape shape;
    bool fits = !clc_failed(clc_shape_parse(text, &shape)) && clc_shape_elements(&shape) != 0 &&
                clc_shape_elements(&shape) != UINT64_MAX && shape.count >= least;
    for (size_t i = dimensions; fits && i < shape.count; i++)
        fits = shape.sizes[i] == 1;
    if (!fits)
        return clc_fail(CLC_INVALID,
                        "%s %s does not fit a launch of %" PRIu32
                        " dimension%s: give %s in positive whole numbers",
                        option, text, dimensions, dimensions == 1 ? "" : "s",
                        forms[dimensions == 2   ? 1
                              : dimensions == 3 ? 2
                                                : 0]);
    for (size_t i = 0; i < 3; i++)
        sizes[i] = i < shape.count ? shape.sizes[i] : 1;
    return clc_ok();
}

static clc_status resolve_ranges(const struct clc_edits *edits, const struct clc_launch *launch,
                                 struct clc_overrides *overrides)
{
    overrides->has_global = edits->global != NULL;
    overrides->has_local = edits->local != NULL;
    /* CUDA's launches always have three dimensions. */
    uint32_t used = launch->dimensions;
    while (used > 1 && used <= 3 && launch->global[used - 1] == 1)
        used--;
    if (edits->global)
        CLC_TRY(
            parse_range("--global", edits->global, launch->dimensions, used, overrides->global));
    if (edits->local && strcasecmp(edits->local, "auto") != 0)
        CLC_TRY(parse_range("--local", edits->local, launch->dimensions, 1, overrides->local));
    return clc_ok();
}

/* Follows the `// clcapture:` lines of a source, where the command line gives no size. A recorded
 * source that has such lines ran with their sizes already. */
static clc_status resize(struct clc_variant *variant, const struct clc_edits *edits,
                         struct clc_reader *reader, const struct clc_launch_view *view,
                         struct clc_replacement said)
{
    struct clc_overrides *overrides = &variant->overrides;
    const struct clc_launch *launch = &view->launch;
    struct clc_replacement recorded = {.path = "the recorded source", CLC_NO_DIRECTIVES};
    struct clc_build build;
    const char *text;
    bool divides = clc_volume(said.divisors) > 1 && !edits->global;
    if (divides) {
        CLC_TRY(
            clc_reader_find(reader, CLC_RECORD_BUILD, view->kernel.build, &variant->arena, &build));
        CLC_TRY(clc_reader_text(reader, &build.source, &variant->arena, &text));
        CLC_TRY(clc_replacement_parse(text, &variant->arena, &recorded));
    }
    uint64_t global[3], local[3];
    for (size_t i = 0; i < 3; i++) {
        global[i] = edits->global ? overrides->global[i] : launch->global[i] * recorded.divisors[i];
        local[i] = edits->local ? 0 : launch->local[i];
        said.local[i] = edits->local ? 0 : said.local[i];
        said.divisors[i] = divides ? said.divisors[i] : 1;
    }
    if (!clc_replacement_resize(&said, launch->dimensions, global, local))
        return clc_fail(CLC_INVALID,
                        "the sizes in the '" CLC_DIRECTIVE "' lines of %s do not divide "
                        "this launch's",
                        said.path);
    if ((overrides->has_global |= divides))
        memcpy(overrides->global, global, sizeof global);
    if (said.local[0] && memcmp(local, said.local, launch->dimensions * sizeof *local) == 0) {
        overrides->has_local = true;
        memcpy(overrides->local, said.local, sizeof local);
    }
    return clc_ok();
}

static clc_status resolve_arguments(struct clc_variant *variant, const struct clc_edits *edits,
                                    const struct clc_replacement *said, struct clc_reader *reader,
                                    const struct clc_launch_view *view)
{
    struct clc_overrides *overrides = &variant->overrides;
    size_t room = edits->arguments.count + view->launch.argument_count + 1;
    struct clc_argument_override *items = clc_arena_array(&variant->arena, room, sizeof *items);
    struct clc_own_argument *own = clc_arena_array(&variant->arena, room, sizeof *own);
    if (!items || !own)
        return clc_no_memory();
    overrides->arguments = items;
    overrides->own = own;
    for (size_t i = 0; i < view->launch.argument_count && i < CLC_MOST_SIZED_ARGUMENTS; i++)
        if (view->launch.arguments[i].kind == CLC_ARGUMENT_LOCAL &&
            view->launch.arguments[i].size < said->local_bytes[i])
            items[overrides->argument_count++] =
                (struct clc_argument_override){i, {.size = said->local_bytes[i]}};
    for (size_t i = 0; i < edits->arguments.count; i++) {
        struct clc_assignment setting;
        CLC_TRY(clc_assignment_parse(edits->arguments.items[i], edits, reader, view,
                                     &variant->arena, &setting));
        size_t at = 0;
        while (at < overrides->argument_count && items[at].index != setting.override.index)
            at++;
        items[at] = setting.overrides ? setting.override : items[at];
        overrides->argument_count += setting.overrides && at == overrides->argument_count;
        for (at = 0; at < overrides->own_count && own[at].index != setting.own.index;)
            at++;
        own[at] = setting.own.kind ? setting.own : own[at];
        overrides->own_count += setting.own.kind && at == overrides->own_count;
    }
    return clc_ok();
}

static clc_status vet(struct clc_variant *variant, struct clc_session *session,
                      struct clc_job **job)
{
    struct clc_overrides *overrides = &variant->overrides;
    const struct clc_launch_view *view = clc_job_view(*job);
    struct clc_resources resources;
    CLC_TRY(clc_resources_of(*job, &resources));
    if (!overrides->has_local && resources.limits.required_size[0] &&
        memcmp(resources.ranges.local, resources.limits.required_size, sizeof overrides->local) !=
            0) {
        clc_job_free(*job);
        *job = NULL;
        overrides->has_local = true;
        memcpy(overrides->local, resources.limits.required_size, sizeof overrides->local);
        CLC_TRY(clc_job_prepare(session, view, overrides, job));
        CLC_TRY(clc_resources_of(*job, &resources));
    }
    return clc_resources_vet(&resources);
}

clc_status clc_variant_resolve(struct clc_variant *variant, struct clc_reader *reader,
                               const struct clc_launch_view *view, const struct clc_edits *edits)
{
    variant->overrides.program = edits->program;
    struct clc_replacement said = {.path = edits->program.source_path, CLC_NO_DIRECTIVES};
    CLC_TRY(resolve_ranges(edits, &view->launch, &variant->overrides));
    if (edits->program.source) {
        CLC_TRY(clc_replacement_parse(edits->program.source, &variant->arena, &said));
        CLC_TRY(resize(variant, edits, reader, view, said));
    }
    return resolve_arguments(variant, edits, &said, reader, view);
}

clc_status clc_variant_prepare(struct clc_variant *variant, struct clc_session *session,
                               const struct clc_launch_view *view, const struct clc_edits *edits,
                               size_t guard_bytes, struct clc_job **job)
{
    *job = NULL;
    clc_arena_reset(&variant->arena);
    variant->overrides = (struct clc_overrides){.guard_bytes = guard_bytes};
    if (!clc_edits_any(edits) || view->reason)
        return clc_job_prepare(session, view, &variant->overrides, job);

    CLC_TRY(clc_variant_resolve(variant, clc_session_reader(session), view, edits));
    clc_status status = clc_job_prepare(session, view, &variant->overrides, job);
    if (!clc_failed(status))
        status = vet(variant, session, job);
    if (clc_failed(status)) {
        clc_job_free(*job);
        *job = NULL;
    }
    return status;
}

void clc_variant_free(struct clc_variant *variant)
{
    clc_arena_free(&variant->arena);
}
