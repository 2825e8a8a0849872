/* Checks a read-back against the bytes that the app got. */
#include "replay/trace/player_state.h"

#include <string.h>

/* Whether a difference can only lie in bytes that no command wrote: what the host stored with no
 * call, or what was in new memory, which the player clears. */
static bool only_unwritten_differ(const struct clc_played_memory *source, const uint8_t *ours,
                                  const uint8_t *theirs, size_t size)
{
    if (source->trust & ~CLC_TRUST_BLANK)
        return false;
    if (source->planned->host_writes_freely)
        return true;
    for (size_t i = 0; source->trust && i < size; i++)
        if (ours[i] && ours[i] != theirs[i])
            return false;
    return source->trust;
}

/* By the type and under the rules of the argument through which a launch last wrote the memory. */
static clc_status compare_as_written(struct clc_player *player,
                                     const struct clc_played_memory *source,
                                     const struct clc_host_data *data, const uint8_t *ours,
                                     struct clc_verdict *verdict)
{
    struct clc_reader *reader = player->session->reader;
    const struct clc_launch_view *view = &player->view;
    CLC_TRY(clc_launch_load(reader, source->writer - 1, &player->view));
    const struct clc_side sides[] = {{.reader = reader, .view = view},
                                     {.reader = reader, .view = view}};
    struct clc_piece_pair part = {
        .data = {{reader, data->content, NULL}, {reader, {.size = data->content.size}, ours}},
        .size = data->content.size,
        .sides = sides,
        .writer = sides,
        .argument = (int)source->argument,
        .name = clc_launch_parameter(view, source->argument)->name,
        .position = (int64_t)(data->offset - view->launch.arguments[source->argument].offset)};
    return clc_compare_pieces(player->comparer, &part, &verdict->differences);
}

static void explain(const struct clc_played_memory *source, bool has_bytes,
                    struct clc_verdict *verdict)
{
    verdict->kind = CLC_VERDICT_FAILED;
    if (source->trust & CLC_TRUST_WRONG) {
        verdict->kind = CLC_VERDICT_DIFFERS;
    } else if (source->trust & CLC_TRUST_UNCERTAIN) {
        verdict->reason = "some of that memory comes from a command that could not be replayed";
    } else if (!has_bytes && (source->trust || source->planned->host_writes_freely)) {
        verdict->kind = CLC_VERDICT_UNCHECKED;
        verdict->reason = "it has just a hash, and reads bytes that no command wrote or results "
                          "that match only within a tolerance";
    } else if (!source->trust && (source->planned->mapped || source->planned->host_can_write)) {
        verdict->reason = "the host may have written to that memory without a call";
    } else {
        verdict->kind = CLC_VERDICT_DIFFERS;
    }
}

clc_status clc_player_check_read(struct clc_player *player, const struct clc_played_memory *source,
                                 const struct clc_host_data *data, uint8_t *ours,
                                 struct clc_verdict *verdict, bool *adopted)
{
    size_t size = data->content.size;
    struct clc_content actual = clc_content_of(ours, size);
    verdict->kind = CLC_VERDICT_MATCH;
    if (clc_content_equal(&actual, &data->content))
        return clc_ok();
    bool has_bytes = clc_content_stored(&data->content);
    if (has_bytes) {
        uint8_t *theirs = clc_arena_array(&player->scratch, size, 1);
        if (!theirs)
            return clc_no_memory();
        CLC_TRY(clc_reader_content(player->session->reader, &data->content, 0, size, theirs));
        *adopted = only_unwritten_differ(source, ours, theirs, size);
        if (*adopted) {
            memcpy(ours, theirs, size);
            return clc_ok();
        }
    }
    if (has_bytes && source->writer && player->comparer) {
        CLC_TRY(compare_as_written(player, source, data, ours, verdict));
        if (!verdict->differences.count)
            return clc_ok();
    }
    explain(source, has_bytes, verdict);
    return clc_ok();
}
