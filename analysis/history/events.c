#include "analysis/history/events.h"

#include "base/sort.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static clc_status add_event(struct clc_history *history, uint64_t allocation, struct event event,
                            const char *type)
{
    struct memory *memory = clc_dictionary_add(&history->memories, &allocation, sizeof allocation);
    if (!memory)
        return clc_no_memory();
    memory->id = allocation;
    memory->divided |= event.start > 0;
    if (type && *type) {
        uint64_t hash = clc_hash_bytes(type, strlen(type)).low;
        memory->mixed |= memory->type && memory->type != hash;
        memory->type = hash;
    }
    event.order = (uint32_t)(memory->events.size / sizeof event);
    event.skip = UINT32_MAX;
    clc_buffer_append(&memory->events, &event, sizeof event);
    return clc_buffer_status(&memory->events);
}

/* In a pool, an operand stands only for its own array, and any other byte may have been reached
 * through a stored pointer. */
static clc_status add_pools(struct clc_history *history, struct event event)
{
    const struct clc_launch_view *view = &history->view;
    CLC_TRY(clc_launch_load(history->reader, event.launch, &history->view));
    event.pooled = true;
    event.unsaved = !view->has_outputs;
    event.argument = -1;
    for (const struct clc_launch_memory *memory = view->memory;
         memory < view->memory + view->memory_count; memory++) {
        event.end = memory->allocation.size;
        if (!view->has_outputs || clc_memory_changed(memory))
            CLC_TRY(add_event(history, memory->allocation.id, event, NULL));
    }
    for (int writing = 0; writing < 2; writing++) {
        for (size_t i = MIN(view->operand_count, INT16_MAX); i-- > 0;) {
            struct clc_launch_operand operand = clc_operand(view, i);
            event.read_only = clc_launch_parameter(view, i)->qualifiers & CL_KERNEL_ARG_TYPE_CONST;
            if (!operand.memory || event.read_only == writing)
                continue;
            event.argument = (int16_t)i;
            event.labelled = operand.label != NULL;
            event.base = operand.shown.offset;
            event.start = operand.typed.offset;
            event.end = operand.typed.offset + operand.typed.size;
            CLC_TRY(add_event(history, operand.argument->allocation, event, NULL));
        }
    }
    return clc_ok();
}

/* Of two arguments on the same bytes, the later event wins, so those that can write go last. */
static clc_status add_launch(struct clc_history *history, const struct clc_move *move)
{
    const struct clc_launch *launch = move->launch;
    struct event event = {
        .call = move->call, .step = move->step, .by = CLC_BY_LAUNCH, .launch = launch->id};
    if (clc_launch_uses_pools(launch)) {
        clc_status status = add_pools(history, event);
        return clc_system_failed(status) ? status : clc_ok();
    }
    if (history->kernel.id != launch->kernel) {
        clc_arena_reset(&history->scratch);
        CLC_TRY(clc_reader_find(history->reader, CLC_RECORD_KERNEL, launch->kernel,
                                &history->scratch, &history->kernel));
    }
    for (size_t i = 0; i < launch->indirect_count; i++) {
        event.argument = -1;
        event.end = UINT64_MAX;
        CLC_TRY(add_event(history, launch->indirect[i], event, NULL));
    }
    const struct clc_launch_view view = {.kernel = history->kernel};
    for (int writing = 0; writing < 2; writing++) {
        for (size_t i = MIN(launch->argument_count, INT16_MAX); i-- > 0;) {
            const struct clc_argument *argument = &launch->arguments[i];
            const struct clc_kernel_parameter *parameter = clc_launch_parameter(&view, i);
            event.argument = (int16_t)i;
            event.read_only = parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST ||
                              parameter->access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
            if (!argument->allocation || event.read_only == writing)
                continue;
            struct clc_span reach = clc_argument_reach(launch, argument);
            event.base = argument->offset;
            event.start = reach.offset;
            event.end = reach.offset + reach.size;
            CLC_TRY(
                add_event(history, argument->allocation, event, writing ? parameter->type : NULL));
        }
    }
    return clc_ok();
}

static clc_status add_move(const struct clc_move *move, void *context)
{
    static const enum clc_author ways[] = {[CLC_COMMAND_WRITE] = CLC_BY_UPLOAD,
                                           [CLC_COMMAND_READ] = CLC_BY_COPY,
                                           [CLC_COMMAND_COPY] = CLC_BY_COPY,
                                           [CLC_COMMAND_FILL] = CLC_BY_FILL,
                                           [CLC_COMMAND_UNMAP] = CLC_BY_HOST};
    struct clc_history *history = context;
    const struct clc_box *box = &move->target;
    if (move->launch)
        return add_launch(history, move);
    if (!box->size)
        return clc_ok();
    struct event event = {.call = move->call,
                          .step = move->step,
                          .start = box->offset,
                          .end = clc_box_offset(box, box->size - 1) + 1,
                          .by = ways[move->kind]};
    if ((event.by == CLC_BY_COPY || box->row_size < box->size) &&
        !(event.move = clc_arena_copy(&history->arena, move, sizeof *move)))
        return clc_no_memory();
    return add_event(history, box->allocation, event, NULL);
}

int clc_events_by_time(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    if (a->call != b->call)
        return a->call < b->call ? -1 : 1;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

clc_status clc_history_open(struct clc_reader *reader, struct clc_history **history)
{
    if (!(*history = calloc(1, sizeof **history)))
        return clc_no_memory();
    (*history)->reader = reader;
    (*history)->memories.value_size = sizeof(struct memory);
    clc_status status = clc_moves_walk(reader, true, add_move, *history);
    for (size_t i = 0; i < (*history)->memories.count; i++) {
        struct memory *memory = clc_dictionary_at(&(*history)->memories, i);
        clc_sort(&memory->events, sizeof(struct event), clc_events_by_time);
    }
    if (clc_failed(status)) {
        clc_history_close(*history);
        *history = NULL;
    }
    return status;
}

void clc_history_close(struct clc_history *history)
{
    if (!history)
        return;
    for (size_t i = 0; i < history->memories.count; i++)
        clc_buffer_free(&((struct memory *)clc_dictionary_at(&history->memories, i))->events);
    clc_dictionary_free(&history->memories);
    clc_arena_free(&history->arena);
    clc_arena_free(&history->scratch);
    clc_launch_free(&history->view);
    clc_types_free(&history->types);
    clc_buffer_free(&history->tasks);
    clc_buffer_free(&history->stretches);
    free(history);
}
