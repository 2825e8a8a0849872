/* Changes a trace's launches as the user asks, and keeps track of what that may have changed. */
#include "replay/trace/player_state.h"

#include "analysis/clang/types.h"
#include "analysis/data/strided.h"

#include <string.h>

/* A program that is built anew has variables of its own. */
static clc_status require_one_program(struct clc_player *player, const struct clc_launch_view *view,
                                      bool rebuilt)
{
    if (!view->launch.stateful)
        return clc_ok();
    unsigned *seen = clc_ids_add(&player->stateful_builds, view->kernel.build, sizeof *seen);
    if (!seen)
        return clc_no_memory();
    *seen |= rebuilt ? 2 : 1;
    if (*seen != 3)
        return clc_ok();
    return clc_fail(CLC_UNSUPPORTED, "the changed program would not share its variables with the "
                                     "recorded one; select all of that program's kernels");
}

static clc_status vet(struct clc_job *job)
{
    struct clc_resources resources;
    CLC_TRY(clc_resources_of(job, &resources));
    if (!job->overrides.has_local && resources.limits.required_size[0]) {
        job->overrides.has_local = true;
        memcpy(job->overrides.local, resources.limits.required_size, sizeof job->overrides.local);
        CLC_TRY(clc_resources_of(job, &resources));
    }
    return clc_resources_vet(&resources);
}

clc_status clc_player_make_job(struct clc_player *player, const struct clc_step *step,
                               const struct clc_edits *edits, struct clc_played_launch *launch)
{
    const struct clc_choice *choice = NULL;
    /* The devices of one context share its memory, so here they share one device. */
    CLC_TRY(clc_session_choose(player->session, launch->view.launch.device, &choice));
    launch->choice = *choice;
    CLC_TRY(clc_player_context(player, step->device, &launch->choice.context));
    clc_arena_reset(&launch->variant.arena);
    launch->variant.overrides = (struct clc_overrides){0};
    if (edits)
        CLC_TRY(
            clc_variant_resolve(&launch->variant, player->session->reader, &launch->view, edits));
    if (launch->variant.overrides.own_count)
        return clc_fail(CLC_UNSUPPORTED,
                        "in a trace, --set-arg cannot add an argument or resize a buffer");
    CLC_TRY(
        require_one_program(player, &launch->view, edits && clc_source_is_edited(&edits->program)));
    CLC_TRY(
        clc_job_assemble(&launch->choice, &launch->view, &launch->variant.overrides, &launch->job));
    launch->job->relocated_memory = player->relocated;
    return edits ? vet(launch->job) : clc_ok();
}

void clc_played_launch_free(struct clc_played_launch *launch)
{
    clc_job_free(launch->job);
    clc_variant_free(&launch->variant);
    clc_launch_free(&launch->view);
}

static struct clc_played_memory *memory_of(struct clc_player *player,
                                           const struct clc_launch_view *view, size_t argument)
{
    return clc_ids_find(&player->memory, view->launch.arguments[argument].allocation);
}

bool clc_player_sets_inputs(struct clc_player *player, const struct clc_played_launch *launch)
{
    for (size_t i = 0; i < launch->job->overrides.argument_count; i++)
        if (memory_of(player, &launch->view, launch->job->overrides.arguments[i].index))
            return true;
    return false;
}

/* An array that is a slice comes with the recorded bytes between its items. This gives it those
 * that are there now, which are the ones that stay the same whatever its items are. */
static clc_status keep_gaps(struct clc_player *player, const struct clc_played_launch *launch,
                            struct clc_argument_override *override)
{
    struct clc_reader *reader = player->session->reader;
    struct clc_launch_operand operand = clc_operand(&launch->view, override->index);
    if (!operand.label)
        return clc_ok();
    struct clc_types types = {0};
    struct clc_type type;
    clc_argument_type(&types, reader, &launch->view, override->index, &type);
    clc_types_free(&types);
    struct clc_strided strided = clc_strided_of(&operand, &type);
    size_t size = override->bytes.size;
    if (!strided.label || strided.size >= size)
        return clc_ok();
    clc_arena_reset(&player->scratch);
    uint8_t *items = clc_arena_array(&player->scratch, size, 1),
            *now = clc_arena_array(&player->scratch, size, 1);
    if (!items || !now)
        return clc_no_memory();
    struct clc_bytes spread[2];
    for (int i = 0; i < 2; i++) {
        spread[i] = (struct clc_bytes){memset(items, i, strided.size), strided.size};
        CLC_TRY(clc_strided_scatter(&strided, reader, &operand, &player->scratch, &spread[i]));
    }
    const struct clc_argument *argument = &launch->view.launch.arguments[override->index];
    CLC_TRY(clc_job_read(launch->job, argument->allocation, argument->offset, size, now));
    for (size_t i = 0; i < size && i < spread[0].size; i++)
        if (spread[0].data[i] != spread[1].data[i])
            now[i] = override->bytes.data[i];
    override->bytes.data = now;
    return clc_ok();
}

clc_status clc_player_set_inputs(struct clc_player *player, const struct clc_played_launch *launch)
{
    const struct clc_overrides *overrides = &launch->job->overrides;
    for (size_t i = 0; i < overrides->argument_count; i++) {
        struct clc_argument_override override = overrides->arguments[i];
        struct clc_played_memory *played = memory_of(player, &launch->view, override.index);
        if (!played)
            continue;
        CLC_TRY(keep_gaps(player, launch, &override));
        CLC_TRY(clc_job_apply_override(launch->job, &override));
        CLC_TRY(clc_contents_hash(played->resident, &player->relocation, &played->set));
        played->trust |= CLC_TRUST_EDITED | CLC_TRUST_WRONG;
        clc_player_settle(played, false);
    }
    return clc_ok();
}

/* Whether the argument still has just what the user gave it, and was only read in the app too. */
static clc_status is_set_input(struct clc_player *player, int argument, bool *is_input)
{
    const struct clc_launch_view *view = &player->launch.view;
    struct clc_played_memory *played =
        argument < 0 ? NULL : memory_of(player, view, (size_t)argument);
    const struct clc_launch_memory *memory =
        played && played->set.size ? clc_launch_memory(view, played->planned->allocation.id) : NULL;
    *is_input = false;
    return memory && !clc_memory_changed(memory)
               ? clc_player_holds(player, played, &played->set, is_input)
               : clc_ok();
}

clc_status clc_player_pass_over_set_inputs(struct clc_player *player, struct clc_verdict *verdict)
{
    struct clc_differences *differences = &verdict->differences;
    size_t kept = 0;
    for (size_t i = 0; i < differences->count; i++) {
        bool is_input = false;
        CLC_TRY(is_set_input(player, differences->items[i].argument, &is_input));
        if (!is_input)
            differences->items[kept++] = differences->items[i];
    }
    /* With a reason, what it printed differs too. */
    if (differences->count && !kept && verdict->kind == CLC_VERDICT_DIFFERS && !verdict->reason) {
        verdict->kind = CLC_VERDICT_MATCH;
        verdict->repeat = CLC_REPEAT_NOT_RUN;
    }
    differences->count = kept;
    return clc_ok();
}
