/* Checks a read-back against the bytes that the app got, less those that no command accounts for.
 */
#include "replay/trace/player_state.h"

#include <stdlib.h>
#include <string.h>

void clc_player_settle(struct clc_played_memory *played, bool equal)
{
    free(played->commanded);
    played->commanded = NULL;
    played->has_free_bytes = equal && played->planned->host_writes_freely;
}

static clc_status locate_source(const struct clc_transfer *transfer, uint64_t size,
                                struct clc_rect *box)
{
    CLC_TRY(transfer->plan->backend->locate(transfer, false, box));
    return clc_rect_volume(box) == size
               ? clc_ok()
               : clc_fail(CLC_DAMAGED, "the two sides of %s differ in size", transfer->step->name);
}

/* The marks of the source's bytes, packed. The caller frees them. */
static clc_status take_marks(const struct clc_transfer *transfer,
                             const struct clc_played_memory *source, uint64_t size, uint8_t **marks)
{
    struct clc_rect box;
    CLC_TRY(locate_source(transfer, size, &box));
    *marks = calloc(size, 1);
    for (uint64_t i = 0; *marks && source->commanded && i < box.rows * box.slices; i++)
        memcpy(*marks + i * box.size, source->commanded + clc_rect_row(&box, i), box.size);
    return *marks ? clc_ok() : clc_no_memory();
}

/* Gives the box's bytes packed `marks`, or where that is NULL all one `mark`. */
static clc_status put_marks(struct clc_played_memory *played, const struct clc_rect *box,
                            const uint8_t *marks, bool mark)
{
    uint64_t size = played->planned->allocation.size;
    if (!played->commanded && !(played->commanded = calloc(size, 1)))
        return clc_no_memory();
    if (!played->has_free_bytes)
        memset(played->commanded, true, size);
    played->has_free_bytes = true;
    for (uint64_t i = 0; i < box->rows * box->slices; i++) {
        uint8_t *row = played->commanded + clc_rect_row(box, i);
        if (marks)
            memcpy(row, marks + i * box->size, box->size);
        else
            memset(row, mark, box->size);
    }
    return clc_ok();
}

clc_status clc_player_note_known(const struct clc_transfer *transfer, bool target,
                                 struct clc_played_memory *played)
{
    if (!played->planned->host_writes_freely || (played->has_free_bytes && !played->commanded))
        return clc_ok();
    struct clc_rect box;
    CLC_TRY(transfer->plan->backend->locate(transfer, target, &box));
    return put_marks(played, &box, NULL, false);
}

clc_status clc_player_note_write(const struct clc_transfer *transfer,
                                 const struct clc_played_memory *source,
                                 struct clc_played_memory *target)
{
    /* A copy of bytes that nothing wrote has no right result. One of the host's bytes has. */
    bool brings_free = source && source->has_free_bytes && !source->planned->host_writes_freely;
    if (!brings_free && (transfer->step->whole || transfer->step->kind == CLC_STEP_FOREIGN))
        clc_player_settle(target, false);
    if (!brings_free && !target->has_free_bytes)
        return clc_ok();
    struct clc_rect box;
    uint8_t *marks = NULL;
    CLC_TRY(transfer->plan->backend->locate(transfer, true, &box));
    clc_status status =
        brings_free ? take_marks(transfer, source, clc_rect_volume(&box), &marks) : clc_ok();
    if (!clc_failed(status))
        status = put_marks(target, &box, marks, true);
    free(marks);
    return status;
}

/* Puts the app's bytes into the memory itself, and reads again, so that the read is still tested.
 * `misread`: it does not give what the memory holds. */
static clc_status adopt_free_bytes(struct clc_player *player, const struct clc_transfer *transfer,
                                   const struct clc_played_memory *source,
                                   const struct clc_content *content, bool *misread)
{
    struct clc_rect box;
    uint8_t *held = clc_arena_array(&player->scratch, content->size, 1);
    if (!held)
        return clc_no_memory();
    CLC_TRY(locate_source(transfer, content->size, &box));
    CLC_TRY(clc_reader_content(player->session->reader, content, 0, content->size, transfer->host));
    for (uint64_t i = 0; i < box.rows * box.slices; i++) {
        uint64_t offset = clc_rect_row(&box, i);
        uint8_t *row = held + i * box.size;
        CLC_TRY(clc_contents_read(source->resident, &player->relocation, offset, box.size, row));
        for (size_t at = 0; at < box.size; at++)
            if (!source->commanded || !source->commanded[offset + at])
                row[at] = transfer->host[i * box.size + at];
        clc_player_relocate(player, source->resident, row, box.size);
        CLC_TRY(clc_resident_write(source->resident, (int64_t)offset, box.size, row));
    }
    CLC_TRY(transfer->plan->backend->run(transfer));
    *misread = memcmp(transfer->host, held, content->size) != 0;
    if (source->resident->allocation.kind != CLC_ALLOCATION_IMAGE)
        (void)clc_relocate_back(&player->relocation, transfer->host, transfer->host_size);
    return clc_ok();
}

/* By the type and under the rules of the argument through which a launch last wrote the memory. */
static clc_status compare_as_written(struct clc_player *player,
                                     const struct clc_played_memory *source,
                                     const struct clc_host_data *data, const uint8_t *ours,
                                     struct clc_verdict *verdict)
{
    struct clc_reader *reader = player->session->reader;
    const struct clc_launch_view *view = &player->launch.view;
    CLC_TRY(clc_launch_load(reader, source->writer - 1, &player->launch.view));
    const struct clc_side sides[] = {{.reader = reader, .view = view},
                                     {.reader = reader, .view = view}};
    struct clc_piece_pair part = {
        .data = {{reader, .content = data->content},
                 {reader, {.size = data->content.size}, .bytes = ours}},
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
    } else if (!(source->trust & ~CLC_TRUST_BLANK) &&
               (source->planned->mapped || source->planned->host_can_write)) {
        verdict->reason = "the host may have written to that memory without a call";
    } else {
        verdict->kind = CLC_VERDICT_DIFFERS;
    }
}

static bool is_recorded(const struct clc_transfer *transfer, const struct clc_content *content)
{
    struct clc_content actual = clc_content_of(transfer->host, content->size);
    return clc_content_equal(&actual, content);
}

clc_status clc_player_check_read(struct clc_player *player, const struct clc_transfer *transfer,
                                 struct clc_played_memory *source, const struct clc_host_data *data,
                                 struct clc_verdict *verdict, bool *adopted)
{
    bool has_bytes = clc_content_stored(&data->content),
         equal = is_recorded(transfer, &data->content), misread = false;
    verdict->kind = CLC_VERDICT_MATCH;
    *adopted = !equal && has_bytes && source->has_free_bytes;
    if (*adopted) {
        CLC_TRY(adopt_free_bytes(player, transfer, source, &data->content, &misread));
        equal = is_recorded(transfer, &data->content);
    }
    if (misread) {
        verdict->kind = CLC_VERDICT_DIFFERS;
        verdict->reason = "it does not give the bytes that the memory holds";
        return clc_ok();
    }
    if (equal)
        return clc_player_note_known(transfer, false, source);
    if (source->trust & CLC_TRUST_EDITED)
        player->doubts |= CLC_DOUBT_HOST_READ;
    if (has_bytes && source->writer && player->comparer) {
        CLC_TRY(compare_as_written(player, source, data, transfer->host, verdict));
        if (!verdict->differences.count)
            return clc_ok();
    }
    explain(source, has_bytes, verdict);
    return clc_ok();
}
