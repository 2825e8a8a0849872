#include "replay/trace/plan.h"

/* Commands that are left out would make the others' results mean nothing. */
static clc_status find_backend(struct clc_reader *reader, const struct clc_trace_backend **found)
{
    struct clc_arena arena = {0};
    struct clc_device device;
    const struct clc_backend *backend = NULL;
    clc_status status = clc_ok();
    *found = clc_backends[0]->trace;
    for (uint64_t id = 0; !clc_failed(status) &&
                          clc_reader_next_id(reader, CLC_RECORD_DEVICE, id, &id) && id < UINT64_MAX;
         id++) {
        status = clc_reader_find(reader, CLC_RECORD_DEVICE, id, &arena, &device);
        if (clc_failed(status) || clc_failed(clc_backend_of(device.domain, &backend)))
            continue;
        *found = backend->trace;
        if (!*found)
            status = clc_backend_lacks(backend, "replaying a whole trace");
    }
    clc_arena_free(&arena);
    return status;
}

static clc_status link_step(struct clc_trace_plan *plan, struct clc_step *step, size_t position)
{
    if (step->kind != CLC_STEP_LAUNCH) {
        struct clc_planned_memory *sides[] = {step->source.memory, step->target.memory};
        step->reach_count = (size_t)(sides[0] != NULL) + (sides[1] != NULL);
        step->reach = (struct clc_planned_memory **)clc_arena_copy(
            &plan->arena, (const void *)(sides + !sides[0]), step->reach_count * sizeof(void *));
    }
    step->earlier = clc_arena_array(&plan->arena, step->reach_count + 1, sizeof *step->earlier);
    if (!step->reach || !step->earlier)
        return clc_no_memory();
    for (size_t i = 0; i < step->reach_count; i++)
        step->earlier[i] = step->reach[i]->last_step;
    for (size_t i = 0; i < step->reach_count; i++)
        step->reach[i]->last_step = position + 1;
    return clc_ok();
}

static clc_status index_steps(struct clc_trace_plan *plan)
{
    plan->steps = (const void *)plan->step_bytes.data;
    plan->step_count = plan->step_bytes.size / sizeof *plan->steps;
    plan->orders = (const void *)plan->order_bytes.data;
    for (size_t i = 0, order = 0; i < plan->step_count; i++) {
        struct clc_step *step = (struct clc_step *)plan->step_bytes.data + i;
        while (plan->orders[order].end <= i)
            order++;
        step->order = order;
        CLC_TRY(link_step(plan, step, i));
        if (step->kind != CLC_STEP_LAUNCH)
            continue;
        size_t *position = clc_ids_add(&plan->launch_steps, step->launch, sizeof i);
        if (!position)
            return clc_no_memory();
        *position = i;
    }
    return clc_ok();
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
    CLC_TRY(find_backend(reader, &plan->backend));
    CLC_TRY(plan->backend->plan(reader, plan));
    return index_steps(plan);
}

void clc_trace_plan_free(struct clc_trace_plan *plan)
{
    clc_dictionary_free(&plan->objects);
    clc_dictionary_free(&plan->memories);
    clc_dictionary_free(&plan->launch_steps);
    clc_buffer_free(&plan->step_bytes);
    clc_buffer_free(&plan->order_bytes);
    clc_arena_free(&plan->arena);
    *plan = (struct clc_trace_plan){0};
}

const struct clc_step *clc_trace_plan_launch(const struct clc_trace_plan *plan, uint64_t launch)
{
    const size_t *position = clc_ids_find(&plan->launch_steps, launch);
    return position ? &plan->steps[*position] : NULL;
}
