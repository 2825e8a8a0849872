#include "analysis/launches/selection.h"
#include "base/dictionary.h"
#include "base/text/human.h"

#include <stdlib.h>
#include <string.h>

struct clc_walk_state {
    struct clc_selector *selector;
    unsigned end_process;
    uint64_t next_id;
    uint64_t matched; /* before sharding */
    struct clc_dictionary shapes;
    struct clc_buffer shape, damage;
    /* The first failure. Its message is copied, because the walk goes on past damage. */
    enum clc_code code;
    struct clc_buffer message;
};

static bool succeeded(struct clc_walk_state *state, clc_status status)
{
    if (clc_failed(status) && state->code == CLC_OK) {
        state->code = status.code;
        clc_buffer_printf(&state->message, "%s", status.message);
    }
    return !clc_failed(status);
}

static clc_status begin(struct clc_walk *walk)
{
    if (walk->selection->kernel)
        CLC_TRY(clc_selector_parse(walk->selection->kernel, &walk->state->selector));
    return clc_select_processes(walk->capture, walk->selection, &walk->process,
                                &walk->state->end_process);
}

/* Finds the next id that the selector allows and that exists, or was lost to damage. */
static bool next_id(struct clc_walk *walk)
{
    struct clc_walk_state *state = walk->state;
    const struct clc_stream_info *info = clc_reader_info(walk->reader);
    for (uint64_t id = state->next_id, allowed;;) {
        if (!clc_selector_next(state->selector, id, &allowed) || allowed >= info->launch_limit ||
            !clc_reader_next_id(walk->reader, CLC_RECORD_LAUNCH, allowed, &id))
            return false;
        if (id == allowed) {
            walk->id = id;
            state->next_id = id + 1;
            return true;
        }
    }
}

static bool next_candidate(struct clc_walk *walk)
{
    struct clc_walk_state *state = walk->state;
    for (; walk->process < state->end_process; walk->process++) {
        bool open =
            walk->reader ||
            succeeded(state, clc_capture_process(walk->capture, walk->process, &walk->reader));
        if (open && next_id(walk))
            return true;
        /* Launches may be missing from a damaged stream without a trace in its index. */
        if (open && (!state->selector || state->matched == 0))
            succeeded(state, clc_reader_damage(walk->reader));
        walk->reader = NULL;
        state->next_id = 0;
    }
    return false;
}

static bool is_new_shape(struct clc_walk *walk)
{
    struct clc_walk_state *state = walk->state;
    const struct clc_launch *launch = &walk->view.launch;
    uint64_t identity[] = {walk->process, walk->view.kernel.build, launch->device};
    clc_buffer_clear(&state->shape);
    clc_buffer_append(&state->shape, identity, sizeof identity);
    clc_buffer_append(&state->shape, launch->global, sizeof launch->global);
    clc_buffer_append(&state->shape, launch->local, sizeof launch->local);
    clc_buffer_printf(&state->shape, "%s", walk->view.kernel.name);
    size_t before = state->shapes.count;
    if (state->shape.failed ||
        !clc_dictionary_add(&state->shapes, state->shape.data, state->shape.size))
        return succeeded(state, clc_no_memory());
    return state->shapes.count > before;
}

static bool is_selected(struct clc_walk *walk)
{
    struct clc_walk_state *state = walk->state;
    const struct clc_selection *selection = walk->selection;
    const struct clc_launch *launch = &walk->view.launch;
    walk->damage = NULL;
    clc_status status = clc_launch_load_brief(walk->reader, walk->id, &walk->view);
    if (status.code == CLC_DAMAGED && selection->keep_damaged) {
        clc_buffer_clear(&state->damage);
        clc_buffer_printf(&state->damage, "%s", status.message);
        walk->damage = clc_buffer_text(&state->damage);
        clc_launch_free(&walk->view);
        walk->view = (struct clc_launch_view){.launch.id = walk->id, .kernel.name = ""};
        return true;
    }
    return succeeded(state, status) &&
           clc_launch_selected(state->selector, launch, &walk->view.kernel) &&
           clc_launch_in_range(launch, selection->range) &&
           (launch->saved || !selection->saved_only ||
            (selection->keep_damaged && clc_api_facts(launch->domain)->saves_memory &&
             !clc_launch_left_out(walk->reader, &walk->view))) &&
           (!selection->distinct || is_new_shape(walk));
}

bool clc_walk_next(struct clc_walk *walk)
{
    const struct clc_selection *selection = walk->selection;
    if (!walk->state) {
        walk->state = calloc(1, sizeof *walk->state);
        if (!walk->state || !succeeded(walk->state, begin(walk)))
            return false;
    }
    while (next_candidate(walk)) {
        if (!is_selected(walk))
            continue;
        uint64_t position = walk->state->matched++;
        if (!selection->shard_count || position % selection->shard_count + 1 == selection->shard) {
            walk->count++;
            return true;
        }
    }
    return false;
}

clc_status clc_walk_end(struct clc_walk *walk)
{
    struct clc_walk_state *state = walk->state;
    if (!state)
        return clc_no_memory();
    clc_status status = clc_ok();
    if (state->code != CLC_OK)
        status = clc_fail(state->code, "%s", clc_buffer_text(&state->message));
    else if (state->matched == 0)
        status = clc_explain_no_match(walk->capture, walk->selection, state->selector);
    else if (walk->count == 0 && !walk->selection->may_be_empty)
        status = clc_fail(CLC_NOT_FOUND, "this shard is empty, as the selection has only %s",
                          clc_human_plural(state->matched, "launch", "launches").text);
    clc_launch_free(&walk->view);
    clc_selector_free(state->selector);
    clc_dictionary_free(&state->shapes);
    clc_buffer_free(&state->shape);
    clc_buffer_free(&state->damage);
    clc_buffer_free(&state->message);
    free(state);
    walk->state = NULL;
    return status;
}
