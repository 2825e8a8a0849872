/* Picks the steps that a launch's inputs depend on. */
#include "replay/trace/player_state.h"

enum need {
    UNNEEDED,
    NEEDED, /* as it was at the step that the walk has come back to */
    HELD,   /* the device has it as a later step needs it, so no earlier one may touch it */
};

struct slicer {
    struct clc_player *player;
    struct clc_buffer *steps;
    struct clc_dictionary needs; /* an enum need, by allocation */
    struct clc_buffer heap;      /* of steps that use needed memory, as `earlier` numbers them */
    bool stateful;               /* all earlier stateful launches must run */
    bool reuse, conflict;
    struct clc_launch_view view;
};

static bool is_needed(const struct slicer *slicer, const struct clc_planned_memory *memory)
{
    const enum need *need = memory ? clc_ids_find(&slicer->needs, memory->allocation.id) : NULL;
    return need && *need == NEEDED;
}

static void set_need(struct slicer *slicer, const struct clc_planned_memory *memory, enum need need)
{
    if (!memory)
        return;
    enum need *known = clc_ids_add(&slicer->needs, memory->allocation.id, sizeof need);
    slicer->steps->failed |= !known;
    if (known) {
        slicer->conflict = slicer->conflict || *known == HELD;
        *known = need;
    }
}

static const struct clc_planned_memory *planned(const struct slicer *slicer,
                                                const struct clc_launch_memory *memory)
{
    return clc_ids_find(&slicer->player->plan->memories, memory->allocation.id);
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
        bool unchanged = view->has_outputs && !clc_memory_changed(memory);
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

static void push(struct clc_buffer *heap, size_t number)
{
    clc_buffer_append(heap, &number, sizeof number);
    size_t *items = (void *)heap->data;
    for (size_t i = heap->size / sizeof number - 1;
         !heap->failed && i && items[(i - 1) / 2] < number;) {
        items[i] = items[(i - 1) / 2];
        i = (i - 1) / 2;
        items[i] = number;
    }
}

static size_t pop(struct clc_buffer *heap)
{
    if (!heap->size)
        return 0;
    heap->size -= sizeof(size_t);
    size_t *items = (void *)heap->data, count = heap->size / sizeof *items, top = items[0], at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && items[child + 1] > items[child];
        if (items[child] <= items[count])
            break;
        items[at] = items[child];
    }
    items[at] = items[count];
    return top;
}

/* The latest earlier step that may matter, or NULL. The cost does not grow with those that do not.
 */
static const struct clc_step *step_before(struct slicer *slicer, const struct clc_step *step)
{
    const struct clc_step *first = slicer->player->plan->steps;
    size_t position = (size_t)(step - first), number = slicer->stateful ? position : SIZE_MAX;
    for (size_t i = 0; !slicer->stateful && i < step->reach_count; i++)
        if (is_needed(slicer, step->reach[i]))
            push(&slicer->heap, step->earlier[i]);
    while (number > position)
        number = pop(&slicer->heap);
    return number ? first + number - 1 : NULL;
}

static clc_status walk_back(struct slicer *slicer, const struct clc_step *step,
                            const struct clc_launch_view *view)
{
    clc_buffer_clear(slicer->steps);
    clc_buffer_clear(&slicer->heap);
    clc_dictionary_free(&slicer->needs);
    slicer->stateful = slicer->conflict = false;
    need_inputs(slicer, view);
    while (!slicer->conflict && (step = step_before(slicer, step))) {
        if (step->kind == CLC_STEP_LAUNCH)
            CLC_TRY(pass_launch(slicer, step));
        else
            pass_transfer(slicer, step);
    }
    CLC_TRY(clc_buffer_status(&slicer->heap));
    return clc_buffer_status(slicer->steps);
}

clc_status clc_slice(struct clc_player *player, const struct clc_step *launch,
                     const struct clc_launch_view *view, struct clc_buffer *steps)
{
    struct slicer slicer = {.player = player, .steps = steps, .reuse = true};
    clc_status status = walk_back(&slicer, launch, view);
    slicer.reuse = false;
    if (!clc_failed(status) && slicer.conflict)
        status = walk_back(&slicer, launch, view);
    clc_launch_free(&slicer.view);
    clc_dictionary_free(&slicer.needs);
    clc_buffer_free(&slicer.heap);
    return status;
}
