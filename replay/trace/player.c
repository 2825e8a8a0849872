#include "replay/trace/player_state.h"

#include "replay/engine/contents.h"

#include <stdlib.h>

clc_status clc_player_open(struct clc_session *session, const struct clc_trace_plan *plan,
                           struct clc_comparer *comparer, struct clc_player **player)
{
    struct clc_player *made = calloc(1, sizeof *made);
    struct clc_played_memory *memory = calloc(plan->memory_count + 1, sizeof *memory);
    if (!made || !memory) {
        free(made);
        free(memory);
        return clc_no_memory();
    }
    *made = (struct clc_player){
        .session = session, .plan = plan, .comparer = comparer, .memory = memory};
    *player = made;
    return clc_ok();
}

void clc_player_close(struct clc_player *player)
{
    if (!player)
        return;
    clc_job_free(player->job);
    for (size_t i = 0; i < player->plan->memory_count; i++)
        clc_resident_release(player->memory[i].resident);
    clc_relocation_free(&player->relocation);
    clc_session_close(player->spare);
    clc_launch_free(&player->view);
    clc_arena_free(&player->scratch);
    free(player->memory);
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
    *played = &player->memory[memory->index];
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
    (*played)->planned = memory;
    player->moved += clc_resident_has_moved(resident);
    player->relocation_stale = player->relocation_stale || resident->memory.address;
    return clc_ok();
}

static void retire(struct clc_player *player, const struct clc_planned_memory *memory, size_t step)
{
    struct clc_played_memory *played = memory ? &player->memory[memory->index] : NULL;
    if (!played || !played->resident || memory->last_step > step)
        return;
    player->moved -= clc_resident_has_moved(played->resident);
    player->relocation_stale = player->relocation_stale || played->resident->memory.address;
    clc_resident_release(played->resident);
    played->resident = NULL;
}

void clc_player_retire(struct clc_player *player, const struct clc_step *step)
{
    size_t position = (size_t)(step - player->plan->steps);
    retire(player, step->source.memory, position);
    retire(player, step->target.memory, position);
    for (size_t i = 0; i < step->reach_count; i++)
        retire(player, step->reach[i], position);
}

clc_status clc_player_relocation(struct clc_player *player, struct clc_relocation **relocation)
{
    *relocation = &player->relocation;
    if (!player->relocation_stale)
        return clc_ok();
    clc_relocation_free(&player->relocation);
    for (size_t i = 0; player->moved && i < player->plan->memory_count; i++) {
        struct clc_resident *resident = player->memory[i].resident;
        if (!resident)
            continue;
        resident->scanned = false;
        if (resident->memory.address)
            CLC_TRY(clc_relocation_add(&player->relocation, resident->allocation.address,
                                       resident->memory.address, resident->allocation.size));
    }
    player->relocation_stale = false;
    return clc_ok();
}

clc_status clc_player_put(struct clc_player *player, struct clc_played_memory *played,
                          const struct clc_content *content)
{
    struct clc_relocation *relocation = NULL;
    CLC_TRY(clc_player_relocation(player, &relocation));
    CLC_TRY(clc_contents_put(played->resident, content, relocation, &player->relocated));
    played->trust = CLC_TRUST_EXACT;
    return clc_ok();
}

clc_status clc_player_holds(struct clc_player *player, struct clc_played_memory *played,
                            const struct clc_content *content, bool *holds)
{
    struct clc_relocation *relocation = NULL;
    struct clc_content actual;
    CLC_TRY(clc_player_relocation(player, &relocation));
    CLC_TRY(clc_contents_hash(played->resident, relocation, &actual));
    *holds = clc_content_equal(&actual, content);
    return clc_ok();
}
