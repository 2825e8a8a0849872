/* Works out which allocation each memory object and pointer of a call stream refers to. */
#include "replay/backends/opencl/trace/planner.h"

#include <string.h>

static clc_status survey_queue(struct clc_planner *planner, uint64_t id)
{
    struct clc_queue record;
    CLC_TRY(clc_reader_find(planner->reader, CLC_RECORD_QUEUE, id, &planner->scratch, &record));
    uint64_t *device = clc_ids_add(&planner->contexts, record.context, sizeof *device);
    struct clc_planned_queue *queue = clc_ids_add(&planner->queues, id, sizeof *queue);
    if (!device || !queue)
        return clc_no_memory();
    *device = *device ? *device : record.device;
    queue->device = *device;
    queue->out_of_order = record.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return clc_ok();
}

static clc_status survey_allocation(struct clc_planner *planner, uint64_t id)
{
    struct clc_trace_plan *plan = planner->plan;
    struct clc_allocation record;
    CLC_TRY(
        clc_reader_find(planner->reader, CLC_RECORD_ALLOCATION, id, &planner->scratch, &record));
    const uint64_t *device = clc_ids_find(&planner->contexts, record.context);
    /* No command can touch the memory of a context that has no queue. */
    if (!device)
        return clc_ok();
    struct clc_planned_memory *memory = clc_ids_add(&plan->memories, id, sizeof *memory);
    uint64_t *creation = clc_ids_add(&planner->creations, record.call, sizeof id);
    if (!memory || !creation)
        return clc_no_memory();
    *memory = (struct clc_planned_memory){.allocation = record, .device = *device};
    memory->given = record.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    memory->host_can_write = clc_allocation_has_address(&record)
                                 ? record.kind != CLC_ALLOCATION_USM_DEVICE
                                 : record.flags & CL_MEM_USE_HOST_PTR;
    memory->host_writes_freely = record.kind == CLC_ALLOCATION_SVM
                                     ? record.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER
                                     : memory->host_can_write;
    /* The host may watch such memory for a kernel's word. */
    plan->has_unseen_waits |=
        record.kind == CLC_ALLOCATION_SVM && record.flags & CL_MEM_SVM_ATOMICS;
    *creation = id;
    return clc_ok();
}

static clc_status survey_launch(struct clc_planner *planner, uint64_t id)
{
    struct clc_launch record;
    CLC_TRY(clc_reader_find(planner->reader, CLC_RECORD_LAUNCH, id, &planner->scratch, &record));
    struct clc_call_launches *last = clc_ids_find(&planner->launches, record.call), *added = NULL;
    while (last && last->next)
        last = last->next;
    if (last)
        added = last->next = clc_arena_array(&planner->arena, 1, sizeof *added);
    else
        added = clc_ids_add(&planner->launches, record.call, sizeof *added);
    if (!added)
        return clc_no_memory();
    added->id = id;
    return clc_ok();
}

clc_status clc_planner_survey(struct clc_planner *planner)
{
    static const struct {
        enum clc_kind kind;
        clc_status (*survey)(struct clc_planner *planner, uint64_t id);
    } passes[] = {{CLC_RECORD_QUEUE, survey_queue},
                  {CLC_RECORD_ALLOCATION, survey_allocation},
                  {CLC_RECORD_LAUNCH, survey_launch}};
    for (size_t i = 0; i < CLC_COUNT(passes); i++) {
        for (uint64_t id = 0;
             clc_reader_next_id(planner->reader, passes[i].kind, id, &id) && id < UINT64_MAX;
             id++) {
            clc_arena_reset(&planner->scratch);
            CLC_TRY(passes[i].survey(planner, id));
        }
    }
    return clc_ok();
}

void clc_planner_forget_address(struct clc_planner *planner, uint64_t allocation)
{
    const struct clc_planned_memory *memory = clc_ids_find(&planner->plan->memories, allocation);
    if (memory && clc_address_map_find(&planner->addresses, memory->allocation.address) == memory)
        (void)clc_address_map_take(&planner->addresses, memory->allocation.address, 1);
}

struct clc_step_side clc_planner_locate(struct clc_planner *planner, const struct clc_value *value)
{
    if (value && value->kind == CLC_VALUE_OBJECT) {
        const struct clc_planned_object *object =
            clc_ids_find(&planner->plan->objects, value->number);
        return (struct clc_step_side){object ? object->memory : NULL, object ? object->offset : 0,
                                      false};
    }
    uint64_t address = clc_value_number(value);
    struct clc_planned_memory *memory = clc_address_map_find(&planner->addresses, address);
    return (struct clc_step_side){memory, memory ? address - memory->allocation.address : 0, true};
}

static clc_status add_object(struct clc_planner *planner, const struct clc_call *call,
                             struct clc_planned_object value)
{
    struct clc_trace_plan *plan = planner->plan;
    if (call->result.kind != CLC_VALUE_OBJECT)
        return clc_ok();
    struct clc_planned_object *object =
        clc_ids_add(&plan->objects, call->result.number, sizeof value);
    if (!object)
        return clc_no_memory();
    *object = value;
    return clc_ok();
}

/* The memory object among some arguments, or among the members of a struct there. */
static const struct clc_planned_object *find_parent(const struct clc_trace_plan *plan,
                                                    const struct clc_value *values, size_t count)
{
    const struct clc_planned_object *parent = NULL;
    for (size_t i = 0; i < count && !parent; i++) {
        if (values[i].kind == CLC_VALUE_OBJECT)
            parent = clc_ids_find(&plan->objects, values[i].number);
        else if (values[i].kind == CLC_VALUE_LIST)
            parent = find_parent(plan, values[i].items, values[i].item_count);
    }
    return parent;
}

static clc_status add_view(struct clc_planner *planner, const struct clc_call *call,
                           const struct clc_api_function *function)
{
    const struct clc_planned_object *parent =
        find_parent(planner->plan, call->arguments, call->function->parameter_count);
    const struct clc_value *region = clc_call_argument(call, "buffer_create_info");
    if (parent && region && region->kind == CLC_VALUE_LIST && region->item_count == 2)
        return add_object(planner, call,
                          (struct clc_planned_object){.memory = parent->memory,
                                                      .offset = parent->offset +
                                                                clc_value_number(&region->items[0]),
                                                      .size = clc_value_number(&region->items[1])});
    if (parent) {
        struct clc_planned_object view = {.memory = parent->memory, .offset = parent->offset};
        CLC_TRY(clc_planner_keep(planner, call, function, &view.creation));
        return add_object(planner, call, view);
    }
    struct clc_step_side shared = clc_planner_locate(planner, clc_call_argument(call, "host_ptr"));
    uint64_t size = clc_value_number(clc_call_argument(call, "size"));
    if (!shared.memory || size > shared.memory->allocation.size - shared.offset)
        return clc_ok();
    return add_object(planner, call,
                      (struct clc_planned_object){
                          .memory = shared.memory, .offset = shared.offset, .size = size});
}

clc_status clc_planner_create(struct clc_planner *planner, const struct clc_call *call,
                              const struct clc_api_function *function)
{
    if (!function->result || !call->returned)
        return clc_ok();
    const uint64_t *created = clc_ids_find(&planner->creations, call->id);
    if (!created)
        return strcmp(function->result->name, "cl_mem") == 0 ? add_view(planner, call, function)
                                                             : clc_ok();
    struct clc_planned_memory *memory = clc_ids_find(&planner->plan->memories, *created);
    struct clc_step step = {.kind = CLC_STEP_ALLOCATE,
                            .call = call->id,
                            .name = function->name,
                            .target.memory = memory,
                            .whole = true};
    clc_buffer_append(&planner->steps, &step, sizeof step);
    if (clc_allocation_has_address(&memory->allocation))
        return clc_address_map_add(&planner->addresses, memory->allocation.address,
                                   memory->allocation.size, memory)
                   ? clc_ok()
                   : clc_no_memory();
    return add_object(
        planner, call,
        (struct clc_planned_object){.memory = memory, .size = memory->allocation.size});
}
