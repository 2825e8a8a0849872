#include "format/launch.h"

#include "base/sort.h"
#include "base/text/words.h"
#include "format/record/label.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static clc_status inconsistent(const struct clc_launch_view *view, const char *what)
{
    return clc_fail(CLC_DAMAGED, CLC_RECORDS_DAMAGED "launch %" PRIu64 " %s", view->launch.id,
                    what);
}

/* Neither a graph's time nor its failure is any one kernel's. */
static bool ended_with_graph(struct clc_reader *reader, struct clc_launch_view *view)
{
    struct clc_command graph;
    bool found = false;
    clc_ignore(clc_reader_find_optional(reader, CLC_RECORD_COMMAND, view->launch.call, &view->arena,
                                        &graph, &found));
    return found && graph.status == 0;
}

/* A ring brings a launch's outputs, while only the driver of a living process has its times. */
static bool ended_with_outputs(struct clc_reader *reader, struct clc_launch_view *view)
{
    struct clc_snapshot outputs;
    bool found = false;
    clc_ignore(clc_reader_find_optional(reader, CLC_RECORD_OUTPUTS, view->launch.id, &view->arena,
                                        &outputs, &found));
    return found && !*outputs.reason;
}

clc_status clc_launch_load_brief(struct clc_reader *reader, uint64_t id,
                                 struct clc_launch_view *view)
{
    clc_arena_reset(&view->arena);
    *view = (struct clc_launch_view){.arena = view->arena};
    CLC_TRY(clc_reader_find(reader, CLC_RECORD_LAUNCH, id, &view->arena, &view->launch));
    CLC_TRY(clc_reader_find(reader, CLC_RECORD_KERNEL, view->launch.kernel, &view->arena,
                            &view->kernel));
    view->operand_count = view->launch.argument_count;
    /* A launch is whole without its timing; the reader remembers any damage. */
    clc_ignore(clc_reader_find_optional(reader, CLC_RECORD_EXECUTION, id, &view->arena,
                                        &view->execution, &view->finished));
    if (view->finished)
        return clc_ok();
    const struct clc_launch *launch = &view->launch;
    view->finished = launch->whole ? ended_with_graph(reader, view)
                                   : launch->saved && ended_with_outputs(reader, view);
    view->execution = view->finished
                          ? (struct clc_command){id, launch->call, launch->queue, launch->device,
                                                 .kind = CLC_COMMAND_KERNEL}
                          : (struct clc_command){0};
    return clc_ok();
}

/* `memory` is sorted by id, which is the first member of its items. */
static struct clc_launch_memory *find_memory(const struct clc_launch_view *view, uint64_t id)
{
    if (!view->memory_count)
        return NULL;
    return bsearch(&id, view->memory, view->memory_count, sizeof *view->memory,
                   clc_by_first_number);
}

static clc_status load_allocations(struct clc_reader *reader, struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    size_t count = launch->argument_count + launch->indirect_count, distinct = 0;
    uint64_t *ids = clc_arena_array(&view->arena, count, sizeof *ids);
    if (!ids)
        return clc_no_memory();
    for (size_t i = 0; i < count; i++)
        ids[i] = i < launch->argument_count ? launch->arguments[i].allocation
                                            : launch->indirect[i - launch->argument_count];
    qsort(ids, count, sizeof *ids, clc_by_first_number);
    for (size_t i = 0; i < count; i++)
        if (ids[i] && (!distinct || ids[i] != ids[distinct - 1]))
            ids[distinct++] = ids[i];
    if (distinct > CLC_MAX_LAUNCH_ALLOCATIONS)
        return inconsistent(view, "reaches more allocations than a launch may");
    view->memory = clc_arena_array(&view->arena, distinct, sizeof *view->memory);
    if (!view->memory)
        return clc_no_memory();
    for (; view->memory_count < distinct; view->memory_count++)
        CLC_TRY(clc_reader_find(reader, CLC_RECORD_ALLOCATION, ids[view->memory_count],
                                &view->arena, &view->memory[view->memory_count].allocation));
    for (size_t i = 0; i < launch->guessed_count && i < launch->indirect_count; i++) {
        struct clc_launch_memory *memory =
            find_memory(view, launch->indirect[launch->indirect_count - 1 - i]);
        if (memory)
            memory->guessed = true;
    }
    return clc_ok();
}

static clc_status check_views(const struct clc_launch_view *view)
{
    for (size_t i = 0; i < view->launch.argument_count; i++) {
        const struct clc_argument *argument = &view->launch.arguments[i];
        const struct clc_launch_memory *memory = find_memory(view, argument->allocation);
        bool needs_memory =
            argument->kind == CLC_ARGUMENT_BUFFER || argument->kind == CLC_ARGUMENT_IMAGE;
        if (memory ? argument->offset > memory->allocation.size ||
                         argument->size > memory->allocation.size - argument->offset
                   : needs_memory)
            return inconsistent(view, "has an argument outside its allocation");
    }
    return clc_ok();
}

/* A label only names bytes, so a launch is whole without one that its memory does not hold. */
static void keep_labels_that_fit(struct clc_launch_view *view)
{
    struct clc_launch *launch = &view->launch;
    size_t kept = 0;
    for (size_t i = 0; i < launch->label_count; i++) {
        const struct clc_label *label = &launch->labels[i];
        const struct clc_launch_memory *memory = find_memory(view, label->allocation);
        if (memory && label->offset + label->size <= memory->allocation.size)
            launch->labels[kept++] = *label;
    }
    launch->label_count = kept;
}

/* Sets `missing` to why the snapshot is not there, or to NULL. */
static clc_status load_snapshot(struct clc_reader *reader, enum clc_kind kind,
                                struct clc_launch_view *view, const char **missing)
{
    struct clc_snapshot snapshot;
    bool found, before = kind == CLC_RECORD_INPUTS;
    CLC_TRY(
        clc_reader_find_optional(reader, kind, view->launch.id, &view->arena, &snapshot, &found));
    if (!found) {
        *missing = clc_or_else(clc_reader_info(reader)->incomplete,
                               before ? "the app ended before this launch could start"
                                      : "the app ended before this launch finished");
        return clc_ok();
    }
    view->caveat = clc_or_else(view->caveat, clc_or_else(snapshot.caveat, NULL));
    view->launch.unseen |= snapshot.unseen;
    if ((*missing = clc_or_else(snapshot.reason, NULL)))
        return clc_ok();
    for (size_t i = 0; i < snapshot.version_count; i++) {
        const struct clc_version *version = &snapshot.versions[i];
        struct clc_launch_memory *memory = find_memory(view, version->allocation);
        if (!memory || memory->allocation.size != version->content.size)
            return inconsistent(view, "has memory that fits none of its allocations");
        if (before)
            memory->before = *version;
        else
            memory->after = version->content;
    }
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        uint64_t size = before ? memory->before.content.size : memory->after.size;
        if (size != memory->allocation.size && memory->allocation.kind != CLC_ALLOCATION_PIPE)
            return inconsistent(view, "lacks the memory of an allocation");
    }
    return clc_ok();
}

clc_status clc_launch_load(struct clc_reader *reader, uint64_t id, struct clc_launch_view *view)
{
    CLC_TRY(clc_launch_load_brief(reader, id, view));
    CLC_TRY(load_allocations(reader, view));
    CLC_TRY(check_views(view));
    keep_labels_that_fit(view);
    CLC_TRY(clc_launch_find_inner_pointers(view));
    view->caveat = clc_or_else(view->launch.caveat, NULL);
    const char *no_inputs =
        clc_reader_info(reader)->process->memory_mode == CLC_MEMORY_NONE
            ? "its memory was not saved, because the capture was made with --memory none"
            : "its memory was not saved, because the capture's --kernel did not select it";
    no_inputs = clc_or_else(view->launch.reason, no_inputs);
    view->unchecked = no_inputs;
    if (view->launch.saved) {
        CLC_TRY(load_snapshot(reader, CLC_RECORD_INPUTS, view, &no_inputs));
        CLC_TRY(load_snapshot(reader, CLC_RECORD_OUTPUTS, view, &view->unchecked));
    }
    view->has_inputs = !no_inputs;
    view->has_outputs = !view->unchecked;
    view->reason = clc_or_else(view->launch.reason, no_inputs);
    return clc_ok();
}

bool clc_launch_selected(const struct clc_selector *selector, const struct clc_launch *launch,
                         const struct clc_kernel *kernel)
{
    return clc_selector_matches(selector, launch->id, kernel->name, launch->ordinal) ||
           (clc_or_else(kernel->symbol, NULL) &&
            clc_selector_matches(selector, launch->id, kernel->symbol, launch->ordinal));
}

bool clc_launch_in_range(const struct clc_launch *launch, const char *range)
{
    for (size_t i = 0; range && i < launch->range_count; i++)
        if (clc_name_matches(range, launch->ranges[i]))
            return true;
    return !range;
}

bool clc_launch_left_out(struct clc_reader *reader, const struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    const struct clc_process *process = clc_reader_info(reader)->process;
    if (launch->saved)
        return false;
    if (!*launch->reason || process->memory_mode == CLC_MEMORY_NONE ||
        (clc_reader_info(reader)->stopped && launch->id > clc_reader_info(reader)->stop.launch) ||
        strcmp(launch->reason, "capture was paused") == 0 ||
        strcmp(launch->reason, "it lay outside the capture's --range") == 0)
        return true;
    struct clc_selector *selector = NULL;
    bool chosen = !*process->selection ||
                  clc_failed(clc_selector_parse(process->selection, &selector)) ||
                  clc_launch_selected(selector, launch, &view->kernel);
    clc_selector_free(selector);
    return !chosen;
}

void clc_launch_free(struct clc_launch_view *view)
{
    clc_arena_free(&view->arena);
    *view = (struct clc_launch_view){0};
}

const struct clc_launch_memory *clc_launch_memory(const struct clc_launch_view *view,
                                                  uint64_t allocation)
{
    return find_memory(view, allocation);
}

const struct clc_kernel_parameter *clc_launch_parameter(const struct clc_launch_view *view,
                                                        size_t index)
{
    static const struct clc_kernel_parameter unknown = {.name = "", .type = ""};
    if (view->inner && index >= view->launch.argument_count && index < view->operand_count)
        return &view->inner[index - view->launch.argument_count].parameter;
    return index < view->kernel.parameter_count ? &view->kernel.parameters[index] : &unknown;
}

clc_status clc_launch_find_argument(const struct clc_launch_view *view, const char *text,
                                    size_t *index)
{
    size_t plain = view->launch.argument_count, count = view->inner ? view->operand_count : plain;
    bool is_number = text[0] && !text[strspn(text, "0123456789")];
    for (*index = 0; *index < count; ++*index)
        if (is_number ? strtoull(text, NULL, 10) == *index && *index < plain
                      : text[0] && strcmp(clc_launch_parameter(view, *index)->name, text) == 0)
            return clc_ok();
    for (*index = 0; text[0] && !is_number && *index < count; ++*index) {
        const struct clc_inner_pointer *inner =
            *index < plain ? NULL : &view->inner[*index - plain];
        const struct clc_label *label = clc_label_find(
            &view->launch, inner ? inner->argument : *index, inner ? inner->offset : 0);
        if (label && strcmp(label->name, text) == 0)
            return clc_ok();
    }
    struct clc_buffer list = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = clc_launch_parameter(view, i)->name;
        if (i < plain)
            clc_buffer_printf(&list, "%s%zu%s%s", i ? ", " : "", i, name[0] ? " " : "", name);
        else
            clc_buffer_printf(&list, ", %s", name);
    }
    clc_status status = clc_fail(CLC_INVALID, "kernel %.120s has no argument '%s'; it has: %s",
                                 view->kernel.name, text, count ? clc_buffer_text(&list) : "none");
    clc_buffer_free(&list);
    return status;
}

bool clc_launch_duration(const struct clc_launch_view *view, uint64_t *ns)
{
    const struct clc_command *execution = &view->execution;
    bool known = view->finished && execution->timed && execution->end_ns &&
                 execution->end_ns >= execution->start_ns;
    *ns = known ? execution->end_ns - execution->start_ns : 0;
    return known;
}

bool clc_launch_changed_nothing(const struct clc_launch_view *view)
{
    for (size_t i = 0; i < view->memory_count; i++)
        if (!clc_content_equal(&view->memory[i].before.content, &view->memory[i].after))
            return false;
    return view->has_outputs;
}

const char *clc_property_of(const struct clc_device *device, const char *name)
{
    for (size_t i = 0; i < device->property_count; i++)
        if (strcmp(device->properties[i].name, name) == 0)
            return device->properties[i].value;
    return NULL;
}

const char *clc_build_origin(const struct clc_build *build)
{
    static const char *const origins[] = {
        [CLC_ORIGIN_SOURCE] = "source", [CLC_ORIGIN_IL] = "il",
        [CLC_ORIGIN_BINARY] = "binary", [CLC_ORIGIN_BUILT_IN] = "built-in",
        [CLC_ORIGIN_LINK] = "link",
    };
    return build->origin < CLC_COUNT(origins) ? origins[build->origin] : "unknown";
}
