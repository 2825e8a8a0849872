#include "replay/workbench/rig.h"

#include "analysis/data/array.h"
#include "replay/workbench/resources.h"

#include <string.h>
#include <unistd.h>

#define MIN_SECONDS 3
#define TIMES_USUAL 100

struct span {
    struct clc_resident *resident;
    uint64_t offset, size;
};

static void add_span(struct rig *rig, uint64_t allocation, uint64_t offset, uint64_t end)
{
    struct span span = {clc_job_resident(rig->original, allocation), offset, end - offset};
    if (!span.resident || span.resident->allocation.kind == CLC_ALLOCATION_PIPE)
        return;
    clc_buffer_append(&rig->spans, &span, sizeof span);
    rig->size += span.size;
}

/* Pointers into one allocation divide it among them. Of equal views, the first stands for all. */
static void add_argument(struct rig *rig, size_t index)
{
    const struct clc_launch_view *view = rig->original->view;
    const struct clc_argument *argument = &view->launch.arguments[index];
    bool pointer = argument->kind == CLC_ARGUMENT_POINTER;
    uint64_t start = pointer ? argument->offset % rig->type.size : argument->offset;
    uint64_t end = argument->offset + argument->size;
    for (size_t i = 0; i < view->operand_count; i++) {
        const struct clc_argument *other = &view->launch.arguments[i];
        if (other->allocation != argument->allocation)
            continue;
        if (i < index && other->offset == argument->offset && other->size == argument->size &&
            !clc_argument_read_only(view, i))
            return;
        if (other->offset < argument->offset)
            start = argument->offset;
        else if (pointer && other->offset > argument->offset && other->offset < end &&
                 !clc_argument_read_only(view, i))
            end = other->offset;
    }
    add_span(rig, argument->allocation, start, end);
}

/* In a pool, an array ends with its label or at the next pointer. */
static void add_pooled(struct rig *rig, size_t index)
{
    const struct clc_launch_view *view = rig->original->view;
    struct clc_launch_operand operand = clc_operand(view, index);
    for (size_t i = 0; i < index; i++) {
        const struct clc_argument *other = &view->launch.arguments[i];
        if (other->allocation == operand.argument->allocation &&
            other->offset == operand.argument->offset &&
            clc_operand(view, i).typed.size == operand.typed.size &&
            !clc_argument_read_only(view, i))
            return;
    }
    add_span(rig, operand.argument->allocation, operand.typed.offset,
             operand.typed.offset + operand.typed.size);
}

static void add_rest_of_pool(struct rig *rig, const struct clc_allocation *allocation)
{
    const struct clc_launch_view *view = rig->original->view;
    struct clc_buffer rest = {0};
    clc_spans_add(&rest, 0, allocation->size);
    for (size_t i = 0; i < view->operand_count; i++) {
        struct clc_span typed = clc_operand(view, i).typed;
        if (view->launch.arguments[i].allocation == allocation->id)
            clc_spans_remove(&rest,
                             &(struct clc_buffer){.data = (uint8_t *)&typed, .size = sizeof typed});
    }
    const struct clc_span *spans = clc_spans(&rest);
    for (size_t i = 0; i < clc_span_count(&rest); i++)
        add_span(rig, allocation->id, spans[i].offset, spans[i].offset + spans[i].size);
    rig->spans.failed |= rest.failed;
    clc_buffer_free(&rest);
}

void clc_rig_choose_target(struct rig *rig, size_t target)
{
    const struct clc_launch_view *view = rig->original->view;
    const struct clc_launch *launch = &view->launch;
    bool pools = clc_launch_uses_pools(launch);
    clc_buffer_clear(&rig->spans);
    rig->size = 0;
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &rig->type);
    if (target < view->operand_count && clc_argument_has_memory(&launch->arguments[target])) {
        clc_argument_type(&rig->types, clc_job_reader(rig->original), view, target, &rig->type);
        (pools ? add_pooled : add_argument)(rig, target);
    }
    for (size_t i = 0; target >= view->operand_count && i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        bool named = clc_stretch_at(view, allocation, 0).argument >= 0;
        if (target == view->operand_count && !named)
            add_span(rig, allocation->id, 0, allocation->size);
        else if (target > view->operand_count && named && pools)
            add_rest_of_pool(rig, allocation);
    }
}

clc_status clc_rig_transfer(const struct rig *rig, bool write, uint8_t *data)
{
    const struct span *span = (const void *)rig->spans.data;
    for (size_t done = 0; done < rig->size; done += span++->size)
        CLC_TRY(write ? clc_resident_write(span->resident, (int64_t)span->offset, span->size,
                                           data + done)
                      : clc_resident_read(span->resident, (int64_t)span->offset, span->size,
                                          data + done));
    return clc_ok();
}

void clc_rig_spare_pointers(struct rig *rig)
{
    uint64_t lowest = UINT64_MAX, highest = 0, word;
    for (size_t i = 0; i < rig->original->view->memory_count; i++) {
        const struct clc_resident *resident = rig->original->residents[i];
        uint64_t start = clc_resident_address(resident);
        lowest = start && start < lowest ? start : lowest;
        highest = start + resident->allocation.size > highest && start
                      ? start + resident->allocation.size
                      : highest;
    }
    for (size_t at = 0; highest && at + sizeof word <= rig->size; at += sizeof(uint32_t)) {
        memcpy(&word, rig->before + at, sizeof word);
        if (word >= lowest && word <= highest)
            memcpy(rig->junk + at, &word, sizeof word);
    }
}

clc_status clc_rig_risk(struct rig *rig, struct clc_job *original, uint8_t *attempt)
{
    rig->notes->at_risk = attempt;
    /* The worker's own limit may be a minute, or none. A debugger may hold the caller up. */
    if (getpid() != rig->notes->caller)
        alarm((unsigned)(MIN_SECONDS + rig->usual_ns * TIMES_USUAL / 1000000000));
    clc_status status = clc_job_run(original, &(uint64_t){0});
    alarm(0);
    return status;
}

clc_status clc_rig_conclude(struct rig *rig, enum clc_verdict_kind kind, const char *reason)
{
    rig->verdict->kind = kind;
    rig->verdict->reason = reason;
    rig->verdict->unseen = kind == CLC_VERDICT_UNCHECKED;
    if (kind != CLC_VERDICT_DIFFERS)
        rig->verdict->differences.count = 0;
    return clc_ok();
}

clc_status clc_rig_give_up(struct rig *rig, const char *whether, const char *why)
{
    return clc_rig_conclude(
        rig, CLC_VERDICT_UNCHECKED,
        clc_message("its outputs are the recorded ones, but whether it %s was not checked: %s",
                    whether, why));
}
