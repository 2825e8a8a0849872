/* Turns an enqueued command into steps, as the API description tells what it reads and writes. */
#include "replay/backends/opencl/trace/planner.h"

#include "base/text/words.h"
#include "format/api/api.h"

#include <stdio.h>
#include <string.h>

#define WRITE_FLAGS (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)

/* A step that is kept for later: the upload that ends a mapping, or a command in a buffer. */
struct kept {
    struct clc_step step;
    bool does_nothing;
    struct kept *next;
};

struct kept_list {
    struct kept *first, *last;
};

static void add(struct clc_planner *planner, const struct clc_step *step)
{
    clc_buffer_append(&planner->steps, step, sizeof *step);
}

static clc_status keep(struct clc_planner *planner, struct clc_dictionary *table, uint64_t id,
                       const struct clc_step *step, bool does_nothing)
{
    struct kept_list *list = clc_ids_add(table, id, sizeof *list);
    struct kept *kept = clc_arena_array(&planner->arena, 1, sizeof *kept);
    if (!list || !kept)
        return clc_no_memory();
    *kept = (struct kept){*step, does_nothing, NULL};
    *(list->first ? &list->last->next : &list->first) = kept;
    list->last = kept;
    return clc_ok();
}

static clc_status add_launch(struct clc_planner *planner, struct clc_step step, uint64_t id)
{
    struct clc_trace_plan *plan = planner->plan;
    struct clc_launch launch;
    CLC_TRY(clc_reader_find(planner->reader, CLC_RECORD_LAUNCH, id, &planner->scratch, &launch));
    const struct clc_planned_queue *queue = clc_ids_find(&planner->queues, launch.queue);
    size_t count = launch.argument_count + launch.indirect_count;
    step.kind = CLC_STEP_LAUNCH;
    step.launch = id;
    step.device = queue ? queue->device : launch.device;
    step.stateful = launch.stateful;
    step.reach =
        (struct clc_planned_memory **)clc_arena_array(&plan->arena, count + 1, sizeof(void *));
    if (!step.reach)
        return clc_no_memory();
    for (size_t i = 0; i < count; i++) {
        uint64_t allocation = i < launch.argument_count
                                  ? launch.arguments[i].allocation
                                  : launch.indirect[i - launch.argument_count];
        step.reach[step.reach_count] = clc_ids_find(&plan->memories, allocation);
        step.reach_count += step.reach[step.reach_count] != NULL;
    }
    add(planner, &step);
    return clc_ok();
}

/* A command of `size` bytes that fits its target's allocation exactly can only start at 0. */
static clc_status describe(struct clc_planner *planner, const struct clc_call *call,
                           const struct clc_api_function *function, struct clc_step *step)
{
    const struct clc_api_enqueue *enqueue = function->enqueue;
    step->source =
        clc_planner_locate(planner, clc_planner_argument(call, function, enqueue->source));
    step->target =
        clc_planner_locate(planner, clc_planner_argument(call, function, enqueue->target));
    if (enqueue->kind == CLC_COMMAND_READ && enqueue->target < 0)
        step->target = clc_planner_locate(planner, clc_call_argument(call, "ptr"));
    step->size = clc_value_number(clc_planner_argument(call, function, enqueue->size));
    step->whole = step->target.memory && step->size == step->target.memory->allocation.size;
    return clc_planner_keep(planner, call, function, &step->command);
}

/* False where it touches no memory that is followed. */
static bool classify_transfer(struct clc_step *step)
{
    enum clc_command_kind kind = step->command.function->enqueue->kind;
    if (!step->target.memory || kind == CLC_COMMAND_READ) {
        step->kind = CLC_STEP_READ_BACK;
        return step->source.memory && step->target.is_pointer;
    }
    if (kind == CLC_COMMAND_FILL)
        step->kind = CLC_STEP_FILL;
    else if (step->source.memory)
        step->kind = CLC_STEP_COPY;
    else
        step->kind = step->source.is_pointer ? CLC_STEP_UPLOAD : CLC_STEP_FOREIGN;
    return true;
}

static clc_status add_map(struct clc_planner *planner, const struct clc_call *call,
                          struct clc_step step)
{
    const struct clc_value *flags = clc_call_argument(call, "map_flags");
    uint64_t access = clc_value_number(flags ? flags : clc_call_argument(call, "flags"));
    if (!step.source.memory)
        return clc_ok();
    step.source.memory->mapped = true;
    step.kind = CLC_STEP_READ_BACK;
    if (access & CL_MAP_READ)
        add(planner, &step);
    uint64_t address = step.source.is_pointer
                           ? step.source.memory->allocation.address + step.source.offset
                           : clc_value_number(&call->result);
    step.kind = CLC_STEP_UPLOAD;
    step.mapped_by = access & CL_MAP_WRITE_INVALIDATE_REGION ? 0 : call->id;
    step.target = step.source;
    step.source = (struct clc_step_side){.is_pointer = true};
    step.whole = step.size == step.target.memory->allocation.size;
    return keep(planner, &planner->mappings, address, &step, access && !(access & WRITE_FLAGS));
}

static void add_unmap(struct clc_planner *planner, const struct clc_call *call,
                      const struct clc_step *unmap)
{
    const struct clc_value *pointer = clc_call_argument(call, "mapped_ptr");
    struct kept_list *list =
        clc_ids_find(&planner->mappings,
                     clc_value_number(pointer ? pointer : clc_call_argument(call, "svm_ptr")));
    /* An address is handed out again after its buffer was released while it was still mapped. */
    while (list && list->first && list->first->step.target.memory != unmap->target.memory)
        list->first = list->first->next;
    if (!list || !list->first)
        return;
    struct kept *mapping = list->first;
    list->first = mapping->next;
    mapping->step.call = unmap->call;
    mapping->step.name = unmap->name;
    if (!mapping->does_nothing)
        add(planner, &mapping->step);
}

/* Native kernels, and other APIs before an acquire, write to the memory objects that are listed. */
static void add_foreign(struct clc_planner *planner, const struct clc_call *call,
                        struct clc_step step)
{
    const struct clc_value *list =
        clc_call_argument(call, strstr(step.name, "Acquire") ? "mem_objects" : "mem_list");
    step.kind = CLC_STEP_FOREIGN;
    for (size_t i = 0; list && list->kind == CLC_VALUE_LIST && i < list->item_count; i++) {
        step.target = clc_planner_locate(planner, &list->items[i]);
        if (step.target.memory)
            add(planner, &step);
    }
}

/* clCommandCopyBufferKHR takes what clEnqueueCopyBuffer takes, and so on. */
static clc_status record_in_buffer(struct clc_planner *planner, const struct clc_call *call,
                                   const struct clc_api_function *function)
{
    const char *verb = function->name + strlen("clCommand");
    const char *suffix = strstr(verb, "KHR");
    char name[96];
    snprintf(name, sizeof name, "clEnqueue%.*s", suffix ? (int)(suffix - verb) : 0, verb);
    const struct clc_api_function *twin = clc_api_find(name);
    if (!twin || !twin->enqueue || twin->enqueue->kind == CLC_COMMAND_OTHER)
        return clc_ok();
    struct clc_step step = {.kind = CLC_STEP_LAUNCH, .name = function->name};
    if (twin->enqueue->kind != CLC_COMMAND_KERNEL) {
        CLC_TRY(describe(planner, call, twin, &step));
        if (!classify_transfer(&step) || step.kind == CLC_STEP_READ_BACK)
            return clc_ok();
    }
    return keep(planner, &planner->command_buffers,
                clc_value_number(clc_call_argument(call, "command_buffer")), &step, false);
}

static clc_status add_launches(struct clc_planner *planner, const struct clc_call *call,
                               const struct clc_step *step)
{
    const struct clc_call_launches *launch = clc_ids_find(&planner->launches, call->id);
    const struct kept_list *buffer = clc_ids_find(
        &planner->command_buffers, clc_value_number(clc_call_argument(call, "command_buffer")));
    for (const struct kept *kept = buffer ? buffer->first : NULL; kept; kept = kept->next) {
        struct clc_step command = kept->step;
        command.call = call->id;
        if (command.kind != CLC_STEP_LAUNCH) {
            add(planner, &command);
        } else if (launch) {
            CLC_TRY(add_launch(planner, *step, launch->id));
            launch = launch->next;
        }
    }
    for (; launch; launch = launch->next)
        CLC_TRY(add_launch(planner, *step, launch->id));
    return clc_ok();
}

clc_status clc_planner_command(struct clc_planner *planner, const struct clc_call *call,
                               const struct clc_api_function *function)
{
    if (clc_starts_with(function->name, "clCommand"))
        return record_in_buffer(planner, call, function);
    if (!function->enqueue || function->enqueue->kind == CLC_COMMAND_MIGRATE)
        return clc_ok();
    enum clc_command_kind kind = function->enqueue->kind;
    struct clc_step step = {.call = call->id, .name = function->name};
    if (kind == CLC_COMMAND_KERNEL || kind == CLC_COMMAND_OTHER) {
        CLC_TRY(add_launches(planner, call, &step));
        add_foreign(planner, call, step);
        return clc_ok();
    }
    CLC_TRY(describe(planner, call, function, &step));
    if (kind == CLC_COMMAND_MAP)
        return add_map(planner, call, step);
    if (kind == CLC_COMMAND_UNMAP)
        add_unmap(planner, call, &step);
    else if (classify_transfer(&step))
        add(planner, &step);
    return clc_ok();
}
