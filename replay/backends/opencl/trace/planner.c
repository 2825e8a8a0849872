/* Walks the calls of a process, to make the steps of its plan. */
#include "replay/backends/opencl/trace/planner.h"

#include "format/api/api.h"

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
    CLC_TRY(clc_planner_end_waits(planner, call->start_ns));
    CLC_TRY(clc_planner_note_wait(planner, call, function));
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

clc_status clc_opencl_plan(struct clc_reader *reader, struct clc_trace_plan *plan)
{
    struct clc_planner planner = {.reader = reader, .plan = plan};
    clc_status status;
    CLC_TRY_CLEANUP(clc_planner_survey(&planner));
    status = walk_calls(&planner);
cleanup:
    clc_address_map_free(&planner.addresses);
    clc_dictionary_free(&planner.contexts);
    clc_dictionary_free(&planner.queues);
    clc_dictionary_free(&planner.creations);
    clc_dictionary_free(&planner.launches);
    clc_dictionary_free(&planner.mappings);
    clc_dictionary_free(&planner.command_buffers);
    clc_dictionary_free(&planner.events);
    clc_dictionary_free(&planner.buffer_queues);
    clc_dictionary_free(&planner.event_orders);
    clc_buffer_free(&planner.waits);
    clc_buffer_free(&planner.steps);
    clc_buffer_free(&planner.values);
    clc_arena_free(&planner.scratch);
    clc_arena_free(&planner.arena);
    return status;
}
