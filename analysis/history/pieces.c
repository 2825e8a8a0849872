/* Divides a result into pieces, by the launches that wrote it. */
#include "analysis/data/operand.h"
#include "analysis/history/entries.h"

#include <inttypes.h>
#include <string.h>

#define MAX_ARGUMENTS INT16_MAX

/* As the comparer numbers them. */
static const char *indirect_name(const struct clc_launch *launch, uint64_t allocation,
                                 struct clc_arena *arena)
{
    size_t number = 0;
    if (clc_launch_uses_pools(launch))
        return "indirect";
    for (size_t i = 0; i < launch->indirect_count; i++)
        number += launch->indirect[i] < allocation;
    return clc_arena_printf(arena, "indirect-%zu", number);
}

/* `launch` is the last one that was loaded. */
static clc_status make_piece(struct clc_reader *reader, const struct clc_stretch *stretch,
                             struct clc_launch *launch, struct clc_arena *arena,
                             struct clc_piece *piece)
{
    *piece = (struct clc_piece){
        .offset = stretch->offset,
        .size = stretch->size,
        .by = stretch->copied && stretch->by && !stretch->has_launch ? CLC_BY_COPY : stretch->by,
        .argument = -1,
        .name = ""};
    if (!stretch->has_launch)
        return clc_ok();
    if (!launch->kernel || launch->id != stretch->launch)
        CLC_TRY(clc_reader_find(reader, CLC_RECORD_LAUNCH, stretch->launch, arena, launch));
    piece->kernel = launch->kernel;
    piece->launch = launch->id;
    piece->ordinal = launch->ordinal;
    piece->ranges = launch->ranges;
    piece->range_count = launch->range_count;
    piece->position = stretch->position;
    if (stretch->argument < 0) {
        piece->name = indirect_name(launch, (uint64_t)-stretch->argument, arena);
    } else if ((uint64_t)stretch->argument < launch->argument_count) {
        piece->argument = stretch->argument;
        piece->image = launch->arguments[stretch->argument].image;
    } else if (clc_launch_uses_pools(launch) && stretch->argument < MAX_ARGUMENTS) {
        struct clc_launch_view view = {0};
        clc_status status = clc_launch_load(reader, launch->id, &view);
        piece->argument = stretch->argument;
        piece->name = clc_arena_printf(
            arena, "%s", clc_launch_parameter(&view, (size_t)stretch->argument)->name);
        clc_launch_free(&view);
        CLC_TRY(status);
    }
    return piece->name ? clc_ok() : clc_no_memory();
}

static clc_status find_pieces(struct clc_results *results, const struct entry *entry,
                              const struct clc_question *question, struct clc_arena *arena,
                              struct clc_result *result)
{
    const struct clc_stretch whole = {.size = entry->result.size,
                                      .by = entry->has_launch ? CLC_BY_LAUNCH : CLC_BY_COPY,
                                      .has_launch = entry->has_launch,
                                      .launch = entry->launch,
                                      .argument = INT64_MAX},
                             *stretches = &whole;
    size_t count = 1;
    if (question->box.allocation && !results->history)
        CLC_TRY(clc_history_open(results->reader, &results->history));
    if (question->box.allocation)
        CLC_TRY(clc_history_ask(results->history, question, &stretches, &count));
    *result = entry->result;
    if (!(result->pieces = clc_arena_array(arena, count, sizeof *result->pieces)))
        return clc_no_memory();
    struct clc_launch launch = {0};
    for (size_t i = 0; i < count; i++) {
        struct clc_stretch stretch = stretches[i];
        /* No launch answers for bytes that the app mapped in order to fill them. */
        stretch.has_launch &= stretch.by || question->grain != CLC_GRAIN_HULL;
        CLC_TRY(make_piece(results->reader, &stretch, &launch, arena, &result->pieces[i]));
    }
    result->piece_count = count;
    if (stretches != &whole || !entry->has_launch)
        return clc_ok();
    result->pieces->name = clc_result_printed(result)
                               ? "printed"
                               : clc_arena_printf(arena, "read-back-%" PRIu64, entry->number);
    return result->pieces->name ? clc_ok() : clc_no_memory();
}

clc_status clc_results_get(struct clc_results *results, size_t index, struct clc_arena *arena,
                           struct clc_result *result)
{
    const struct entry *entry = entry_at(results, index);
    if (!entry->recorded)
        return find_pieces(results, entry, &entry->question, arena, result);
    CLC_TRY(clc_reader_find(results->reader, CLC_RECORD_RESULT, entry->result.id, arena, result));
    uint64_t covered = 0;
    for (size_t i = 0; i < result->piece_count; i++)
        covered += result->pieces[i].size;
    return result->piece_count && covered == result->size
               ? clc_ok()
               : clc_fail(CLC_DAMAGED, CLC_RECORDS_DAMAGED "result %" PRIu64 " lacks a piece",
                          result->id);
}

clc_status clc_results_writer(struct clc_results *results, size_t index, struct clc_span bytes,
                              struct clc_arena *arena, struct clc_piece *piece)
{
    const struct entry *entry = entry_at(results, index);
    struct clc_question question = entry->question;
    struct clc_result result;
    question.first = bytes.offset;
    question.size = bytes.size;
    question.grain = CLC_GRAIN_EXACT;
    CLC_TRY(entry->recorded ? clc_results_get(results, index, arena, &result)
                            : find_pieces(results, entry, &question, arena, &result));
    for (size_t i = 0; i < result.piece_count; i++)
        if (i == 0 || result.pieces[i].offset <= bytes.offset)
            *piece = result.pieces[i];
    return clc_ok();
}

clc_status clc_piece_view(struct clc_reader *reader, const struct clc_piece *piece,
                          struct clc_launch_view *view)
{
    uint64_t id;
    if (piece->kernel && clc_reader_next_id(reader, CLC_RECORD_LAUNCH, piece->launch, &id) &&
        id == piece->launch) {
        CLC_TRY(clc_launch_load(reader, piece->launch, view));
        if (piece->argument < (int64_t)view->operand_count)
            return clc_ok();
    }
    clc_arena_reset(&view->arena);
    *view = (struct clc_launch_view){.launch = {.id = piece->launch,
                                                .kernel = piece->kernel,
                                                .ordinal = piece->ordinal,
                                                .reason = "",
                                                .caveat = "",
                                                .ranges = piece->ranges,
                                                .range_count = piece->range_count},
                                     .kernel = {.name = "", .symbol = "", .attributes = ""},
                                     .arena = view->arena};
    if (piece->kernel)
        CLC_TRY(
            clc_reader_find(reader, CLC_RECORD_KERNEL, piece->kernel, &view->arena, &view->kernel));
    if (piece->argument < 0)
        return clc_ok();
    if (piece->argument >= MAX_ARGUMENTS)
        return clc_fail(CLC_DAMAGED, CLC_RECORDS_DAMAGED "a result names no argument");
    struct clc_launch *launch = &view->launch;
    size_t count = (size_t)piece->argument + 1;
    if (!(launch->arguments = clc_arena_array(&view->arena, count, sizeof *launch->arguments)))
        return clc_no_memory();
    launch->argument_count = view->operand_count = count;
    launch->device = view->kernel.limit_count ? view->kernel.limits[0].device : 0;
    launch->arguments[count - 1] = (struct clc_argument){
        .kind = piece->image ? CLC_ARGUMENT_IMAGE : CLC_ARGUMENT_BUFFER, .image = piece->image};
    return clc_ok();
}

const struct clc_launch_memory *clc_piece_memory(const struct clc_piece *piece,
                                                 struct clc_launch_view *view, uint64_t *offset)
{
    const struct clc_launch *launch = &view->launch;
    struct clc_argument argument =
        piece->argument < 0 ? (struct clc_argument){0} : launch->arguments[piece->argument];
    for (size_t i = 0; !argument.allocation && i < launch->indirect_count; i++) {
        const char *name = indirect_name(launch, launch->indirect[i], &view->arena);
        argument.allocation = name && strcmp(name, piece->name) == 0 ? launch->indirect[i] : 0;
    }
    const struct clc_launch_memory *memory = clc_launch_memory(view, argument.allocation);
    *offset = argument.offset + (uint64_t)piece->position;
    return memory && *offset <= memory->after.size && piece->size <= memory->after.size - *offset
               ? memory
               : NULL;
}
