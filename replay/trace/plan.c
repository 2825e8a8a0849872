#include "replay/trace/planner.h"

#include "format/api/api.h"

#include <search.h>
#include <string.h>

uint64_t clc_value_number(const struct clc_value *value)
{
    bool is_number = value && value->kind >= CLC_VALUE_UNSIGNED && value->kind <= CLC_VALUE_ADDRESS;
    return is_number ? value->number : 0;
}

static const struct clc_value *argument_named(const struct clc_call *call, const char *name)
{
    static const struct clc_value null = {.kind = CLC_VALUE_NULL};
    const struct clc_value *value = name ? clc_call_argument(call, name) : NULL;
    return value ? value : &null;
}

const struct clc_value *clc_planner_argument(const struct clc_call *call,
                                             const struct clc_api_function *function, int index)
{
    return argument_named(call, index < 0 ? NULL : function->parameters[index].name);
}

clc_status clc_planner_keep(struct clc_planner *planner, const struct clc_call *call,
                            const struct clc_api_function *function, struct clc_planned_call *kept)
{
    struct clc_buffer *values = &planner->values;
    clc_buffer_clear(values);
    for (size_t i = 0; i < function->parameter_count; i++)
        clc_put_value(values, argument_named(call, function->parameters[i].name));
    CLC_TRY(clc_buffer_status(values));
    const uint8_t *copy = clc_arena_copy(&planner->plan->arena, values->data, values->size);
    *kept = (struct clc_planned_call){function, {copy, values->size}};
    return copy ? clc_ok() : clc_no_memory();
}

static clc_status plan_call(struct clc_planner *planner, const struct clc_call *call)
{
    planner->plan->calls++;
    if (CLC_FUNCTION_DOMAIN(call->function->id) != CLC_DOMAIN_OPENCL)
        return clc_ok();
    const struct clc_api_function *function = clc_api_describe(call->function);
    if (!function || (call->returned && call->status != CL_SUCCESS))
        return clc_ok();
    if (function->number == CLC_API_clCreateUserEvent)
        return clc_planner_user_event(planner, clc_value_number(&call->result), false);
    if (function->number == CLC_API_clSetUserEventStatus)
        return clc_planner_user_event(planner, clc_value_number(argument_named(call, "event")),
                                      true);
    clc_buffer_clear(&planner->steps);
    clc_arena_reset(&planner->scratch);
    CLC_TRY(clc_planner_create(planner, call, function));
    CLC_TRY(clc_planner_command(planner, call, function));
    CLC_TRY(clc_buffer_status(&planner->steps));
    return clc_planner_order(planner, call, function);
}

static clc_status walk_calls(struct clc_planner *planner)
{
    struct clc_cursor *cursor = NULL;
    CLC_TRY(clc_cursor_open(
        planner->reader, CLC_KIND_BIT(CLC_RECORD_ENTRY) | CLC_KIND_BIT(CLC_RECORD_FREE), &cursor));
    clc_status status = clc_ok();
    for (struct clc_record record; !clc_failed(status) && clc_cursor_next(cursor, &record);) {
        if (record.kind == CLC_RECORD_FREE)
            clc_planner_forget_address(planner, ((const struct clc_free *)record.data)->id);
        else
            status = plan_call(planner, record.data);
    }
    clc_cursor_close(cursor);
    return clc_failed(status) ? status : clc_reader_damage(planner->reader);
}

static clc_status index_steps(struct clc_trace_plan *plan)
{
    plan->steps = (const void *)plan->step_bytes.data;
    plan->step_count = plan->step_bytes.size / sizeof *plan->steps;
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct clc_step *step = &plan->steps[i];
        if (step->source.memory)
            step->source.memory->last_step = i;
        if (step->target.memory)
            step->target.memory->last_step = i;
        for (size_t j = 0; j < step->reach_count; j++)
            step->reach[j]->last_step = i;
        if (step->kind != CLC_STEP_LAUNCH)
            continue;
        size_t *position = clc_ids_add(&plan->launch_steps, step->launch, sizeof i, &plan->arena);
        if (!position)
            return clc_no_memory();
        *position = i;
    }
    return clc_ok();
}

static void leave_alone(void *node)
{
    (void)node;
}

clc_status clc_trace_plan_make(struct clc_reader *reader, struct clc_trace_plan *plan)
{
    *plan = (struct clc_trace_plan){0};
    const struct clc_process *process = clc_reader_info(reader)->process;
    if (process->derived && *process->derived)
        return clc_fail(CLC_UNSUPPORTED,
                        "this capture was made by %s, and has launches but not the "
                        "app's calls; use the capture that it was made from",
                        process->derived);
    struct clc_planner planner = {.reader = reader, .plan = plan};
    clc_status status;
    CLC_TRY_CLEANUP(clc_planner_survey(&planner));
    CLC_TRY_CLEANUP(walk_calls(&planner));
    status = index_steps(plan);
cleanup:
    tdestroy(planner.addresses, leave_alone);
    clc_ids_clear(&planner.queues);
    clc_ids_clear(&planner.creations);
    clc_ids_clear(&planner.launches);
    clc_ids_clear(&planner.mappings);
    clc_ids_clear(&planner.command_buffers);
    clc_ids_clear(&planner.events);
    clc_ids_clear(&planner.buffer_queues);
    clc_buffer_free(&planner.steps);
    clc_buffer_free(&planner.values);
    clc_arena_free(&planner.scratch);
    clc_arena_free(&planner.arena);
    return status;
}

void clc_trace_plan_free(struct clc_trace_plan *plan)
{
    clc_ids_clear(&plan->objects);
    clc_ids_clear(&plan->memories);
    clc_ids_clear(&plan->launch_steps);
    clc_buffer_free(&plan->step_bytes);
    clc_arena_free(&plan->arena);
    *plan = (struct clc_trace_plan){0};
}

const struct clc_planned_object *clc_trace_plan_object(const struct clc_trace_plan *plan,
                                                       uint64_t id)
{
    return clc_ids_find(plan->objects, id);
}

const struct clc_planned_memory *clc_trace_plan_memory(const struct clc_trace_plan *plan,
                                                       uint64_t allocation)
{
    return clc_ids_find(plan->memories, allocation);
}

const struct clc_step *clc_trace_plan_launch(const struct clc_trace_plan *plan, uint64_t launch)
{
    const size_t *position = clc_ids_find(plan->launch_steps, launch);
    return position ? &plan->steps[*position] : NULL;
}
