#include "replay/trace/slice.h"

#include "replay/engine/contents.h"

#include <stdlib.h>
#include <string.h>

enum need {
    UNNEEDED,
    NEEDED, /* as it was at the step that the walk has come back to */
    HELD,   /* the device has it as a later step needs it, so no earlier one may touch it */
};

struct slicer {
    struct clc_player *player;
    struct clc_buffer *steps;
    uint8_t *needs; /* an enum need for each allocation */
    size_t open;    /* how many are NEEDED */
    bool stateful;  /* all earlier stateful launches must run */
    bool reuse, conflict;
    struct clc_launch_view view;
};

static bool is_needed(const struct slicer *slicer, const struct clc_planned_memory *memory)
{
    return memory && slicer->needs[memory->index] == NEEDED;
}

static void set_need(struct slicer *slicer, const struct clc_planned_memory *memory, enum need need)
{
    if (!memory)
        return;
    slicer->conflict = slicer->conflict || slicer->needs[memory->index] == HELD;
    slicer->open -= is_needed(slicer, memory);
    slicer->needs[memory->index] = need;
    slicer->open += need == NEEDED;
}

static const struct clc_planned_memory *planned(const struct slicer *slicer,
                                                const struct clc_launch_memory *memory)
{
    return clc_trace_plan_memory(slicer->player->plan, memory->allocation.id);
}

static void need_inputs(struct slicer *slicer, const struct clc_launch_view *view)
{
    for (size_t i = 0; i < view->memory_count; i++)
        set_need(slicer, planned(slicer, &view->memory[i]),
                 clc_content_stored(&view->memory[i].before.content) ? UNNEEDED : NEEDED);
    slicer->stateful = slicer->stateful || view->launch.stateful;
}

static bool device_holds(struct slicer *slicer, const struct clc_launch_memory *memory)
{
    struct clc_resident *resident =
        slicer->reuse && memory->after.size
            ? clc_resident_find(slicer->player->context, &memory->allocation, 0)
            : NULL;
    struct clc_content content;
    bool holds = resident && !resident->blank &&
                 !clc_failed(clc_contents_hash(resident, NULL, &content)) &&
                 clc_content_equal(&content, &memory->after);
    clc_resident_release(resident);
    return holds;
}

static bool must_run(struct slicer *slicer)
{
    const struct clc_launch_view *view = &slicer->view;
    bool runs = slicer->stateful && view->launch.stateful;
    for (size_t i = 0; !runs && i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        bool unchanged =
            view->has_outputs && clc_content_equal(&memory->before.content, &memory->after);
        runs = is_needed(slicer, planned(slicer, memory)) && !unchanged &&
               !device_holds(slicer, memory);
    }
    return runs;
}

static clc_status pass_launch(struct slicer *slicer, const struct clc_step *step)
{
    bool matters = slicer->stateful && step->stateful;
    for (size_t i = 0; i < step->reach_count; i++)
        matters = matters || is_needed(slicer, step->reach[i]);
    if (!matters)
        return clc_ok();
    CLC_TRY(clc_launch_load(slicer->player->session->reader, step->launch, &slicer->view));
    if (must_run(slicer)) {
        clc_buffer_append(slicer->steps, &(struct clc_slice_step){.step = step},
                          sizeof(struct clc_slice_step));
        need_inputs(slicer, &slicer->view);
        return clc_ok();
    }
    for (size_t i = 0; i < slicer->view.memory_count; i++) {
        const struct clc_launch_memory *memory = &slicer->view.memory[i];
        struct clc_slice_step load = {step, planned(slicer, memory), memory->before.content};
        if (!is_needed(slicer, load.load))
            continue;
        if (device_holds(slicer, memory)) {
            struct clc_played_memory *played = NULL;
            CLC_TRY(clc_player_hold(slicer->player, load.load, &played));
            set_need(slicer, load.load, HELD);
        } else if (clc_content_stored(&load.content)) {
            clc_buffer_append(slicer->steps, &load, sizeof load);
            set_need(slicer, load.load, UNNEEDED);
        }
    }
    return clc_ok();
}

static void pass_transfer(struct slicer *slicer, const struct clc_step *step)
{
    if (!is_needed(slicer, step->target.memory))
        return;
    clc_buffer_append(slicer->steps, &(struct clc_slice_step){.step = step},
                      sizeof(struct clc_slice_step));
    if (step->whole)
        set_need(slicer, step->target.memory, UNNEEDED);
    set_need(slicer, step->source.memory, NEEDED);
}

static clc_status walk_back(struct slicer *slicer, const struct clc_step *launch,
                            const struct clc_launch_view *view)
{
    const struct clc_trace_plan *plan = slicer->player->plan;
    clc_buffer_clear(slicer->steps);
    memset(slicer->needs, UNNEEDED, plan->memory_count);
    slicer->open = 0;
    slicer->stateful = slicer->conflict = false;
    need_inputs(slicer, view);
    for (const struct clc_step *step = launch;
         step > plan->steps && (slicer->open || slicer->stateful) && !slicer->conflict;) {
        if ((--step)->kind == CLC_STEP_LAUNCH)
            CLC_TRY(pass_launch(slicer, step));
        else
            pass_transfer(slicer, step);
    }
    return clc_buffer_status(slicer->steps);
}

clc_status clc_slice(struct clc_player *player, const struct clc_step *launch,
                     const struct clc_launch_view *view, struct clc_buffer *steps)
{
    struct slicer slicer = {.player = player,
                            .steps = steps,
                            .needs = malloc(player->plan->memory_count + 1),
                            .reuse = true};
    if (!slicer.needs)
        return clc_no_memory();
    clc_status status = walk_back(&slicer, launch, view);
    slicer.reuse = false;
    if (!clc_failed(status) && slicer.conflict)
        status = walk_back(&slicer, launch, view);
    clc_launch_free(&slicer.view);
    free(slicer.needs);
    return status;
}
