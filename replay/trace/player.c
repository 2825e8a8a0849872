#include "replay/trace/player_state.h"

#include <stdlib.h>

clc_status clc_player_open(struct clc_session *session, const struct clc_trace_plan *plan,
                           struct clc_comparer *comparer, struct clc_player **player)
{
    struct clc_player *made = calloc(1, sizeof *made);
    if (!made)
        return clc_no_memory();
    *made = (struct clc_player){.session = session, .plan = plan, .comparer = comparer};
    *player = made;
    return clc_ok();
}

void clc_player_close(struct clc_player *player)
{
    if (!player)
        return;
    clc_job_free(player->job);
    for (size_t i = 0; i < player->memory.count; i++) {
        struct clc_played_memory *played = clc_dictionary_at(&player->memory, i);
        clc_resident_release(played->resident);
        free(played->commanded);
    }
    clc_dictionary_free(&player->memory);
    clc_relocation_free(&player->relocation);
    clc_session_close(player->spare);
    clc_launch_free(&player->view);
    clc_arena_free(&player->scratch);
    free(player);
}

clc_status clc_player_context(struct clc_player *player, uint64_t device,
                              struct clc_context **context)
{
    const struct clc_choice *choice = NULL;
    if (!player->context)
        CLC_TRY(clc_session_choose(player->session, device, &choice));
    *context = choice ? choice->context : player->context;
    return clc_ok();
}

clc_status clc_player_hold(struct clc_player *player, const struct clc_planned_memory *memory,
                           struct clc_played_memory **played)
{
    *played = clc_ids_add(&player->memory, memory->allocation.id, sizeof **played);
    if (!*played)
        return clc_no_memory();
    (*played)->planned = memory;
    if ((*played)->resident)
        return clc_ok();
    struct clc_context *context = NULL;
    CLC_TRY(clc_player_context(player, memory->device, &context));
    struct clc_resident *resident = clc_resident_find(context, &memory->allocation, 0);
    if (!resident) {
        clc_residents_trim(context, memory->allocation.size);
        CLC_TRY(clc_resident_create(context, &memory->allocation, 0, &resident));
    }
    (*played)->resident = resident;
    if (!resident->memory.address)
        return clc_ok();
    return clc_relocation_add(&player->relocation, memory->allocation.address,
                              resident->memory.address, memory->allocation.size);
}

void clc_player_retire(struct clc_player *player, const struct clc_step *step)
{
    for (size_t i = 0; i < step->reach_count; i++) {
        const struct clc_allocation *allocation = &step->reach[i]->allocation;
        struct clc_played_memory *played = clc_ids_find(&player->memory, allocation->id);
        if (!played || !played->resident ||
            step->reach[i]->last_step > (size_t)(step - player->plan->steps) + 1)
            continue;
        if (played->resident->memory.address)
            clc_relocation_remove(&player->relocation, allocation->address,
                                  played->resident->memory.address, allocation->size);
        clc_resident_release(played->resident);
        played->resident = NULL;
        clc_player_settle(played, false);
    }
}

clc_status clc_player_put(struct clc_player *player, struct clc_played_memory *played,
                          const struct clc_content *content)
{
    CLC_TRY(clc_contents_put(played->resident, content, &player->relocation, &player->relocated));
    played->trust = CLC_TRUST_EXACT;
    clc_player_settle(played, true);
    return clc_ok();
}

clc_status clc_player_holds(struct clc_player *player, struct clc_played_memory *played,
                            const struct clc_content *content, bool *holds)
{
    struct clc_content actual;
    CLC_TRY(clc_contents_hash(played->resident, &player->relocation, &actual));
    *holds = clc_content_equal(&actual, content);
    return clc_ok();
}
