/* Brings what the host wrote with no call into memory that an edit has changed. The capture has
 * all of those bytes, so only the ones that are other than before can be the host's. */
#include "replay/trace/player_state.h"

#include "analysis/clang/types.h"

#include <stdlib.h>
#include <string.h>

static clc_status merge_row(struct clc_player *player, struct clc_resident *resident,
                            const struct clc_merge *merge, uint64_t row, uint8_t *room)
{
    struct clc_reader *reader = player->session->reader;
    uint64_t size = merge->box.size, offset = clc_rect_row(&merge->box, row);
    uint8_t *ours = room, *theirs = room + size, *before = room + 2 * size;
    CLC_TRY(clc_reader_content(reader, &merge->content, row * size, size, theirs));
    if (merge->base.size)
        CLC_TRY(clc_reader_content(reader, &merge->base,
                                   merge->base.size == merge->content.size ? row * size : offset,
                                   size, before));
    CLC_TRY(clc_contents_read(resident, &player->relocation, offset, size, ours));
    for (uint64_t at = 0, length; at < size; at += length) {
        length = merge->unit - (offset + at) % merge->unit;
        length = length < size - at ? length : size - at;
        if (!merge->base.size || memcmp(theirs + at, before + at, length) != 0)
            memcpy(ours + at, theirs + at, length);
    }
    clc_player_relocate(player, resident, ours, size);
    return clc_resident_write(resident, (int64_t)offset, size, ours);
}

clc_status clc_player_apply_merge(struct clc_player *player, struct clc_resident *resident,
                                  const struct clc_merge *merge)
{
    uint8_t *room = calloc(3, merge->box.size);
    clc_status status = room ? clc_ok() : clc_no_memory();
    for (uint64_t i = 0; !clc_failed(status) && i < merge->box.rows * merge->box.slices; i++)
        status = merge_row(player, resident, merge, i, room);
    free(room);
    return status;
}

/* A number must not end up with some bytes of each side. */
static unsigned scalar_size(struct clc_player *player, const struct clc_played_memory *played)
{
    struct clc_launch_view view = {0};
    struct clc_types types = {0};
    struct clc_type type = {0};
    if (played->writer &&
        !clc_failed(clc_launch_load(player->session->reader, played->writer - 1, &view)))
        clc_argument_type(&types, player->session->reader, &view, played->argument, &type);
    clc_types_free(&types);
    clc_launch_free(&view);
    return type.member_count && type.members[0].size ? type.members[0].size : 1;
}

clc_status clc_player_merge(struct clc_player *player, struct clc_played_memory *played,
                            struct clc_merge merge, bool *merged)
{
    *merged = merge.content.size && clc_content_equal(&merge.base, &merge.content);
    if (*merged)
        return clc_ok();
    player->doubts |= CLC_DOUBT_HOST_WROTE;
    *merged = clc_content_stored(&merge.base) && clc_content_stored(&merge.content) &&
              clc_rect_volume(&merge.box) == merge.content.size &&
              (merge.base.size == merge.content.size ||
               merge.base.size == played->planned->allocation.size);
    if (!*merged)
        return clc_ok();
    merge.unit = scalar_size(player, played);
    CLC_TRY(clc_player_note_mend(player, played, merge));
    return clc_player_apply_merge(player, played->resident, &merge);
}
