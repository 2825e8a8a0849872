/* Holds the player's memory against a launch's snapshots, and puts in what no command brought. */
#include "replay/trace/player_state.h"

#include <string.h>

bool clc_launch_shares(const struct clc_launch_view *view, const struct clc_launch_memory *memory)
{
    bool shares = view->caveat && memory->allocation.kind == CLC_ALLOCATION_BUFFER;
    for (size_t i = 0; shares && i < view->launch.argument_count; i++) {
        const struct clc_argument *argument = &view->launch.arguments[i];
        shares = argument->allocation != memory->allocation.id ||
                 argument->size < memory->allocation.size;
    }
    return shares;
}

static clc_status meet_span(struct clc_player *player, struct clc_resident *resident,
                            const struct clc_content *content, struct clc_span span, bool put,
                            bool *holds)
{
    const size_t piece = CLC_WINDOW_SIZE / 2;
    uint8_t *theirs = player->session->window, *ours = theirs + piece;
    struct clc_relocation *relocation = NULL;
    CLC_TRY(clc_player_relocation(player, &relocation));
    for (uint64_t at = span.offset, end = at + span.size; at < end; at += piece) {
        size_t size = end - at < piece ? end - at : piece;
        CLC_TRY(clc_reader_content(player->session->reader, content, at, size, theirs));
        player->relocated |= clc_relocate(relocation, theirs, size) > 0;
        CLC_TRY(put ? clc_resident_write(resident, (int64_t)at, size, theirs)
                    : clc_resident_read(resident, (int64_t)at, size, ours));
        *holds = *holds && (put || memcmp(ours, theirs, size) == 0);
    }
    return clc_ok();
}

clc_status clc_player_meet(struct clc_player *player, struct clc_played_memory *played,
                           const struct clc_launch_memory *memory,
                           const struct clc_content *content, bool put, bool *holds)
{
    const struct clc_launch *launch = &player->view.launch;
    bool in_parts = clc_launch_shares(&player->view, memory) && clc_content_stored(content);
    *holds = true;
    if (!in_parts) {
        CLC_TRY(put ? clc_player_put(player, played, content)
                    : clc_player_holds(player, played, content, holds));
        played->trust = *holds ? CLC_TRUST_EXACT : played->trust;
    }
    for (size_t i = 0; in_parts && i < launch->argument_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        if (argument->allocation == memory->allocation.id)
            CLC_TRY(meet_span(player, played->resident, content,
                              (struct clc_span){argument->offset, argument->size}, put, holds));
    }
    return clc_ok();
}

/* Recorded inputs replace only what the commands cannot account for. Putting them in everywhere
 * would hide what one launch's error does to the next. */
static bool needs_recorded_input(const struct clc_player *player,
                                 const struct clc_played_memory *played,
                                 const struct clc_launch_memory *memory)
{
    if (!clc_content_stored(&memory->before.content))
        return false;
    return player->skips_steps || clc_trust_has_gaps(played->trust) ||
           (played->mapped && !played->trust) ||
           (clc_host_can_write(&memory->allocation) &&
            !clc_content_equal(&memory->before.content, &played->expected));
}

clc_status clc_player_settle_input(struct clc_player *player, struct clc_played_memory *played,
                                   const struct clc_launch_memory *memory)
{
    const struct clc_version *before = &memory->before;
    bool shares = clc_launch_shares(&player->view, memory), holds = true;
    /* Later launches may have only a hash of what lay in the rest. */
    if (shares && !played->launched && clc_content_stored(&before->content))
        for (size_t i = 0; i < before->unwritten_count; i++)
            CLC_TRY(meet_span(player, played->resident, &before->content, before->unwritten[i],
                              true, &holds));
    CLC_TRY(clc_player_meet(player, played, memory, &before->content, false, &holds));
    if (!holds && needs_recorded_input(player, played, memory))
        CLC_TRY(clc_player_meet(player, played, memory, &before->content, true, &holds));
    if (!holds && !played->trust && (!shares || clc_content_stored(&before->content)))
        played->trust =
            clc_host_can_write(&memory->allocation) ? CLC_TRUST_UNCERTAIN : CLC_TRUST_WRONG;
    player->inputs |= holds ? CLC_TRUST_EXACT : played->trust;
    return clc_ok();
}
