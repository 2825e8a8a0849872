/* clinspect show: gathers one launch's arguments, what it changed, and how it was built. */
#include "tools/clinspect/show/show.h"

#include "analysis/clang/types.h"
#include "analysis/compare/pool.h"
#include "analysis/history/history.h"
#include "format/call_path.h"
#include "tools/clinspect/clinspect.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <string.h>

enum {
    MOST_LANES = 4
};

double shown_share_changed(const struct shown_argument *shown)
{
    uint64_t changed = 0;
    uint64_t total = 0;
    for (uint32_t m = 0; m < shown->type.member_count; m++) {
        changed += shown->changed[m];
        total += shown->items * shown->type.members[m].count;
    }
    return total ? (double)changed / (double)total : 0;
}

static const char *qualifier(const struct clc_kernel_parameter *parameter)
{
    /* Some drivers spell a pointer to an array with its qualifiers. */
    if (strstr(parameter->type, "__global ") || strstr(parameter->type, "__constant ") ||
        strstr(parameter->type, "__local "))
        return "";
    switch (parameter->access) {
    case CL_KERNEL_ARG_ACCESS_READ_ONLY:
        return "read_only ";
    case CL_KERNEL_ARG_ACCESS_WRITE_ONLY:
        return "write_only ";
    case CL_KERNEL_ARG_ACCESS_READ_WRITE:
        return "read_write ";
    }
    bool constant = parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    switch (parameter->address_space) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return constant ? "global const " : "global ";
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return "constant ";
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return "local ";
    }
    return "";
}

static clc_status tally_versions(const struct clc_reader *reader,
                                 const struct clc_launch_view *view, size_t index,
                                 struct shown_argument *item, struct clc_arena *arena)
{
    struct clc_array arrays[2];
    for (int when = SHOWN_BEFORE; when <= SHOWN_AFTER; when++) {
        clc_status status = clc_array_open(reader, view, index, when, &item->type, &arrays[when]);
        if (status.code == CLC_NOT_FOUND)
            continue;
        CLC_TRY(status);
        if (item->own_size / item->type.size < arrays[when].count)
            arrays[when].count = item->own_size / item->type.size;
        CLC_TRY(clc_array_gather(&arrays[when], &item->operand, arena));
        if (item->saved[SHOWN_BEFORE] &&
            clc_content_equal(arrays[SHOWN_BEFORE].content, arrays[when].content))
            memcpy(item->figures[when], item->figures[SHOWN_BEFORE], sizeof item->figures[when]);
        else
            CLC_TRY(clc_array_figures(&arrays[when], item->figures[when]));
        item->saved[when] = true;
        item->items = arrays[when].count;
    }
    if (!item->saved[SHOWN_BEFORE] || !item->saved[SHOWN_AFTER])
        return clc_ok();
    return clc_array_changes(&arrays[SHOWN_BEFORE], &arrays[SHOWN_AFTER], item->changed);
}

static clc_status tally_memory(const struct clc_reader *reader, const struct clc_launch_view *view,
                               size_t index, struct shown_argument *item)
{
    struct clc_arena arena = {0};
    clc_status status = tally_versions(reader, view, index, item, &arena);
    clc_arena_free(&arena);
    return status;
}

/* Lanes often mean different things, and one that is unused may hold garbage. */
static clc_status tally_lanes(struct shown_launch *shown, const struct clc_reader *reader,
                              size_t index)
{
    struct shown_argument *item = &shown->arguments[index];
    const struct clc_member *vector = &item->type.members[0];
    if (*vector->name || vector->count < 2 || vector->count > MOST_LANES)
        return clc_ok();
    if (!(item->lanes = clc_arena_array(&shown->arena, 1, sizeof *item->lanes)))
        return clc_no_memory();
    *item->lanes = (struct shown_argument){.operand = item->operand,
                                           .own_size = item->own_size,
                                           .name = item->name,
                                           .type = item->type};
    item->lanes->type.member_count = vector->count;
    for (uint32_t lane = 0; lane < vector->count; lane++) {
        struct clc_member *member = &item->lanes->type.members[lane];
        *member = *vector;
        snprintf(member->name, sizeof member->name, "s%u", lane);
        member->offset += lane * vector->size;
        member->first += lane;
        member->count = 1;
    }
    return tally_memory(reader, &shown->view, index, item->lanes);
}

static clc_status gather_argument(struct shown_launch *shown, struct clc_reader *reader,
                                  struct clc_types *types, size_t index)
{
    struct shown_argument *item = &shown->arguments[index];
    const struct clc_kernel_parameter *parameter = clc_launch_parameter(&shown->view, index);
    item->argument = &shown->view.launch.arguments[index];
    item->operand = clc_operand(&shown->view, index);
    item->name = parameter->name;
    item->declaration =
        clc_arena_printf(&shown->arena, "%s%s", qualifier(parameter), parameter->type);
    clc_argument_type(types, reader, &shown->view, index, &item->type);

    struct clc_buffer text = {0};
    describe_argument(reader, &item->operand, &item->type, &text);
    item->value = clc_arena_printf(&shown->arena, "%s", clc_buffer_text(&text));
    clc_buffer_free(&text);
    if (!item->declaration || !item->value)
        return clc_no_memory();
    if (!clc_argument_has_memory(item->argument))
        return clc_ok();
    item->own_size =
        shown->history ? clc_history_array(shown->history, &shown->view, index).size : UINT64_MAX;
    struct clc_span own = item->operand.typed;
    own.size = item->own_size < own.size && item->own_size ? item->own_size : own.size;
    /* Damage in what came before takes nothing from this launch. */
    if (shown->history && item->operand.memory &&
        clc_failed(clc_history_last_writer(shown->history, &shown->view, item->argument->allocation,
                                           own, &item->writer, &item->copied)))
        item->writer = (struct clc_writer_of){0};
    CLC_TRY(tally_memory(reader, &shown->view, index, item));
    return tally_lanes(shown, reader, index);
}

static clc_status gather_builds(struct shown_launch *shown, struct clc_reader *reader)
{
    struct program *program = &shown->program;
    if (!shown->view.kernel.build)
        return clc_ok();
    program->reader = reader;
    CLC_TRY(program_load_builds(program, shown->view.kernel.build));
    shown->builds = clc_arena_array(&shown->arena, program->unit_count, sizeof *shown->builds);
    if (!shown->builds)
        return clc_no_memory();
    for (size_t unit = 0; unit < program->unit_count; unit++) {
        const struct clc_build *build = &program->units[unit].build;
        struct shown_build *item = &shown->builds[unit];
        *item = (struct shown_build){build, .log = ""};
        item->source_path = clc_reader_text_path(reader, &build->source, &shown->arena);
        for (size_t i = 0; i < build->result_count; i++) {
            if (i == 0 || build->results[i].device == shown->view.launch.device)
                item->log = build->results[i].log;
        }
    }
    return clc_ok();
}

static clc_status gather_call_path(struct shown_launch *shown, struct clc_reader *reader)
{
    struct clc_arena *arena = &shown->arena;
    struct clc_caller caller;
    clc_status status =
        clc_reader_find(reader, CLC_RECORD_CALLER, shown->view.launch.call, arena, &caller);
    if (clc_failed(status))
        return status.code == CLC_NOT_FOUND ? clc_ok() : status;
    struct clc_frame *frames;
    CLC_TRY(clc_path_load(reader, caller.path, arena, &frames, &shown->call_depth));
    shown->call_path = clc_arena_array(arena, shown->call_depth + 1, sizeof *shown->call_path);
    if (!shown->call_path)
        return clc_no_memory();
    for (size_t i = 0; i < shown->call_depth; i++) {
        const char *name = frames[i].function;
        const char *place = clc_frame_place(&frames[i], arena);
        if (place && *name)
            place = clc_arena_printf(arena, "%s (%s)", names_readable(&shown->names, name), place);
        if (!(shown->call_path[i] = place))
            return clc_no_memory();
    }
    return clc_ok();
}

static clc_status gather_other_changes(struct shown_launch *shown, struct clc_reader *reader)
{
    const struct clc_launch_view *view = &shown->view;
    const struct clc_pool_part *parts;
    size_t count = 0;
    struct clc_pool *pool = clc_pool_create();
    shown->also_changed = clc_arena_array(&shown->arena, view->memory_count + 1, sizeof(char *));
    clc_status status = pool && shown->also_changed
                            ? clc_pool_changes(pool, reader, view, &parts, &count)
                            : clc_no_memory();
    const struct clc_launch_memory *last = NULL;
    for (size_t i = 0; !clc_failed(status) && i < count; i++) {
        if (parts[i].anchor.operand[0] >= 0 || parts[i].anchor.memory[0] == last)
            continue;
        last = parts[i].anchor.memory[0];
        /* Without the bytes, all changes seem to lie there. */
        if (!clc_content_stored(&last->before.content) || !clc_content_stored(&last->after))
            continue;
        const char *name =
            *last->allocation.symbol
                ? last->allocation.symbol
                : clc_arena_printf(&shown->arena, "allocation %" PRIu64, last->allocation.id);
        shown->also_changed[shown->also_count++] = name;
        status = name ? status : clc_no_memory();
    }
    clc_pool_free(pool);
    return status;
}

static clc_status gather(struct shown_launch *shown, struct clc_reader *reader)
{
    const struct clc_launch *launch = &shown->view.launch;
    shown->process = clc_reader_info(reader)->number;
    shown->kernel = names_readable(&shown->names, shown->view.kernel.name);
    struct clc_device device;
    clc_status status =
        clc_reader_find(reader, CLC_RECORD_DEVICE, launch->device, &shown->arena, &device);
    if (status.code != CLC_NOT_FOUND)
        CLC_TRY(status);
    shown->device = clc_failed(status) ? NULL : device.name;
    shown->prospect = clc_launch_prospect(reader, &shown->view);
    if (shown->view.has_inputs)
        clc_ignore(clc_history_open(reader, &shown->history));
    /* A CUDA module has no source, options or log. */
    if (launch->domain != CLC_DOMAIN_CUDA)
        CLC_TRY(gather_builds(shown, reader));
    if (clc_launch_uses_pools(launch) && shown->view.has_inputs && shown->view.has_outputs)
        CLC_TRY(gather_other_changes(shown, reader));
    CLC_TRY(gather_call_path(shown, reader));

    shown->arguments =
        clc_arena_array(&shown->arena, shown->view.operand_count + 1, sizeof *shown->arguments);
    if (!shown->arguments)
        return clc_no_memory();
    struct clc_types types = {0};
    status = clc_ok();
    for (size_t i = 0; i < shown->view.operand_count && !clc_failed(status); i++)
        status = gather_argument(shown, reader, &types, i);
    clc_types_free(&types);
    return status;
}

static clc_status show(struct clc_capture *capture, const void *values)
{
    const struct clc_listing_options *options = values;
    struct shown_launch shown = {.names.shorten = options->short_names};
    struct clc_reader *reader;
    clc_status status;
    CLC_TRY_CLEANUP(clc_select_one_launch(capture, &options->selection, &reader, &shown.view));
    CLC_TRY_CLEANUP(gather(&shown, reader));
    status = options->json ? show_as_json(&shown) : show_as_text(&shown);
cleanup:
    program_free(&shown.program);
    names_free(&shown.names);
    clc_history_close(shown.history);
    clc_arena_free(&shown.arena);
    clc_launch_free(&shown.view);
    return status;
}

static const struct clc_tool show_tool = {
    .name = "show",
    ONE_CAPTURE,
    .summary = "show one launch: its arguments, what it changed, and its build",
    CLC_EXAMPLES(
        {"clinspect show run1 --kernel 42", "launch 42"},
        {"clinspect show run1 --kernel 'jacobi#0' --json", "a kernel's first launch, as JSON"}),
    CLC_TAKES(struct clc_listing_options, {&clc_launch_options, LISTING(selection)},
              {&clc_json_option, LISTING(json)}, {&short_names_option, LISTING(short_names)},
              {&clc_typing_options, 0}),
    .read = show,
};

CLC_SUBCOMMAND(show_tool, 30)
