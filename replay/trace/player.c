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
    clc_played_launch_free(&player->launch);
    for (size_t i = 0; i < player->memory.count; i++) {
        struct clc_played_memory *played = clc_dictionary_at(&player->memory, i);
        clc_resident_release(played->resident);
        free(played->commanded);
    }
    clc_dictionary_free(&player->memory);
    clc_relocation_free(&player->relocation);
    clc_session_close(player->spare);
    clc_dictionary_free(&player->stateful_builds);
    clc_buffer_free(&player->mends);
    free(player->memos);
    clc_arena_free(&player->scratch);
    free(player);
}

unsigned clc_player_take_doubts(struct clc_player *player)
{
    unsigned doubts = player->doubts;
    player->doubts = 0;
    return doubts;
}

void clc_player_relocate(struct clc_player *player, const struct clc_resident *resident,
                         uint8_t *bytes, size_t size)
{
    if (resident->allocation.kind != CLC_ALLOCATION_IMAGE &&
        clc_relocate(&player->relocation, bytes, size))
        player->relocated = true;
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

struct clc_resident *clc_player_resident(const struct clc_player *player,
                                         const struct clc_planned_memory *memory)
{
    const struct clc_played_memory *played =
        memory ? clc_ids_find(&player->memory, memory->allocation.id) : NULL;
    return played ? played->resident : NULL;
}

static void let_go(struct clc_player *player, struct clc_played_memory *played)
{
    if (!played || !played->resident)
        return;
    const struct clc_allocation *allocation = &played->planned->allocation;
    if (played->resident->memory.address)
        clc_relocation_remove(&player->relocation, allocation->address,
                              played->resident->memory.address, allocation->size);
    clc_resident_release(played->resident);
    played->resident = NULL;
    clc_player_settle(played, false);
}

void clc_player_retire(struct clc_player *player, const struct clc_step *step)
{
    for (size_t i = 0; i < step->reach_count; i++)
        if (step->reach[i]->last_step <= (size_t)(step - player->plan->steps) + 1)
            let_go(player, clc_ids_find(&player->memory, step->reach[i]->allocation.id));
}

clc_status clc_player_remember(struct clc_player *player)
{
    player->memos = calloc(player->plan->step_count + 1, sizeof *player->memos);
    player->remembers = player->memos;
    return player->memos ? clc_ok() : clc_no_memory();
}

void clc_player_note_run(struct clc_player *player, struct clc_memo memo)
{
    memo.ran = true;
    if (player->remembers)
        player->memos[player->now / 2] = memo;
}

clc_status clc_player_note_mend(struct clc_player *player, const struct clc_played_memory *played,
                                struct clc_merge merge)
{
    struct clc_mend mend = {player->now, played->planned, merge};
    if (player->remembers)
        clc_buffer_append(&player->mends, &mend, sizeof mend);
    return clc_buffer_status(&player->mends);
}

void clc_player_rewind(struct clc_player *player)
{
    player->remembers = false;
    for (size_t i = 0; i < player->memory.count; i++)
        let_go(player, clc_dictionary_at(&player->memory, i));
    clc_session_forget_state(player->session);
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
