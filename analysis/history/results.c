#include "analysis/history/results.h"

#include "analysis/history/history.h"
#include "analysis/share/spans.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

#define MAX_ARGUMENTS INT16_MAX

struct entry {
    struct clc_result result;
    bool recorded;
    /* Bytes that came from no known allocation belong to a launch as a whole, if to any. */
    struct clc_question question;
    bool has_launch;
    uint64_t launch, number;
};

/* A thread, a mapping, or shared memory. */
struct known {
    uint64_t id;
    size_t index;
    struct entry last; /* what a launch last left in the memory */
    UT_hash_handle hh;
};

struct clc_results {
    struct clc_reader *reader;
    struct clc_buffer entries;
    struct clc_history *history;
    struct clc_arena arena, scratch;
    /* For the walk. */
    struct known *threads, *mappings, *shared;
    struct clc_launch_view view;
    struct entry offloaded; /* the next transfer after an OpenMP launch */
    bool blind;
};

size_t clc_results_count(const struct clc_results *results)
{
    return results->entries.size / sizeof(struct entry);
}

static struct entry *entry_at(const struct clc_results *results, size_t index)
{
    return (struct entry *)results->entries.data + index;
}

const struct clc_result *clc_results_peek(const struct clc_results *results, size_t index)
{
    return &entry_at(results, index)->result;
}

static bool has_record(struct clc_reader *reader, enum clc_kind kind, uint64_t id)
{
    uint64_t next;
    return clc_reader_next_id(reader, kind, id, &next) && next == id;
}

/* Leaves the record alone where it was never written. */
static clc_status find_optional(struct clc_results *results, enum clc_kind kind, uint64_t id,
                                void *record)
{
    return has_record(results->reader, kind, id)
               ? clc_reader_find(results->reader, kind, id, &results->scratch, record)
               : clc_ok();
}

static struct known *find_known(struct known *table, uint64_t id)
{
    struct known *known;
    HASH_FIND(hh, table, &id, sizeof id, known);
    return known;
}

static clc_status add_known(struct clc_results *results, struct known **table, uint64_t id,
                            size_t index)
{
    if (find_known(*table, id))
        return clc_ok();
    struct known *known = clc_arena_array(&results->arena, 1, sizeof *known);
    if (!known)
        return clc_no_memory();
    *known = (struct known){.id = id, .index = index};
    HASH_ADD(hh, *table, id, sizeof id, known);
    return known->hh.tbl ? clc_ok() : clc_no_memory();
}

static const char *keep(struct clc_results *results, const char *text)
{
    return text && *text ? clc_arena_copy(&results->arena, text, strlen(text)) : "";
}

static clc_status add_entry(struct clc_results *results, struct entry entry)
{
    struct clc_result *result = &entry.result;
    if (!entry.recorded)
        result->id = clc_results_count(results);
    result->pieces = NULL;
    result->piece_count = 0;
    if (!(result->reason = keep(results, result->reason)))
        return clc_no_memory();
    clc_buffer_append(&results->entries, &entry, sizeof entry);
    return clc_buffer_status(&results->entries);
}

static clc_status add_read_back(struct clc_results *results, const struct clc_move *move)
{
    const struct clc_stream_info *info = clc_reader_info(results->reader);
    struct clc_host_data data = {0};
    struct clc_command command = {0};
    CLC_TRY(find_optional(results, CLC_RECORD_HOST_DATA, move->call, &data));
    if (data.content.size != move->source.size) {
        data.content = (struct clc_content){0};
        CLC_TRY(find_optional(results, CLC_RECORD_COMMAND, move->call, &command));
        if (command.status < 0)
            return clc_ok();
        if (!data.reason || !*data.reason)
            data.reason = *info->incomplete ? info->incomplete : "its bytes were not saved";
    }
    /* An app that asks for a buffer's bytes is not one that looks at its host array unasked. */
    struct known *shared = find_known(results->shared, move->source.allocation);
    if (shared && !move->source.host_visible)
        shared->last = (struct entry){0};
    CLC_TRY(add_known(results, &results->threads, move->thread, HASH_COUNT(results->threads)));
    if (move->writable)
        CLC_TRY(add_known(results, &results->mappings, move->call, clc_results_count(results)));
    struct entry entry = move->source.allocation ? (struct entry){0} : results->offloaded;
    results->offloaded.number += !move->source.allocation;
    entry.result = (struct clc_result){
        .kind = move->writable ? CLC_RESULT_WRITABLE_MAP : CLC_RESULT_READ,
        .thread = (uint32_t)find_known(results->threads, move->thread)->index,
        .function = move->function,
        .size = move->source.size,
        .content = data.content,
        .reason = data.reason,
    };
    entry.question = (struct clc_question){
        .box = move->source, .size = move->source.size, .call = move->call, .step = move->step};
    return add_entry(results, entry);
}

/* An app that wrote to a mapping may have wanted it just for that. */
static clc_status note_unmap(struct clc_results *results, const struct clc_move *move)
{
    const struct known *mapping = find_known(results->mappings, move->map_call);
    struct clc_host_data data = {0};
    if (!mapping)
        return clc_ok();
    struct entry *entry = entry_at(results, mapping->index);
    CLC_TRY(find_optional(results, CLC_RECORD_HOST_DATA, move->call, &data));
    if (!clc_content_equal(&data.content, &entry->result.content))
        entry->question.grain = CLC_GRAIN_HULL;
    return clc_ok();
}

static struct entry shared_entry(struct clc_box box, const struct clc_move *move)
{
    return (struct entry){
        .result = {.kind = CLC_RESULT_SHARED,
                   .function = move->launch ? "" : move->function,
                   .size = box.size},
        .question = {.box = box, .size = box.size, .call = move->call, .step = move->step}};
}

/* The app may have looked at shared memory before something else changed it, and at the end. */
static clc_status note_shared(struct clc_results *results, const struct clc_move *move)
{
    const struct clc_launch_view *view = &results->view;
    CLC_TRY(clc_launch_load(results->reader, move->launch->id, &results->view));
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        struct known *shared = find_known(results->shared, memory->allocation.id);
        if (!shared ||
            (view->has_outputs && clc_content_equal(&memory->before.content, &memory->after)))
            continue;
        const struct clc_content *last = &shared->last.result.content;
        if (last->size && view->has_inputs && !clc_content_equal(last, &memory->before.content))
            CLC_TRY(add_entry(results, shared->last));
        shared->last = shared_entry(clc_flat_box(shared->id, 0, memory->allocation.size), move);
        shared->last.result.content = memory->after;
        if (!view->has_outputs)
            shared->last.result.reason = "the launch that wrote it was not saved";
    }
    return clc_ok();
}

static clc_status note_launch(struct clc_results *results, const struct clc_move *move)
{
    const struct clc_launch *launch = move->launch;
    if (launch->domain == CLC_DOMAIN_OPENMP)
        results->offloaded = (struct entry){.has_launch = true, .launch = launch->id};
    struct clc_snapshot inputs = {.reason = launch->reason};
    CLC_TRY(find_optional(results, CLC_RECORD_INPUTS, launch->id, &inputs));
    if (!results->blind &&
        clc_launch_writes_unseen(launch, *launch->reason ? launch->reason : inputs.reason)) {
        struct entry unseen = shared_entry((struct clc_box){0}, move);
        unseen.result.reason = "a launch used memory that capture cannot see";
        results->blind = true;
        CLC_TRY(add_entry(results, unseen));
    }
    return results->shared ? note_shared(results, move) : clc_ok();
}

bool clc_launch_writes_unseen(const struct clc_launch *launch, const char *reason)
{
    for (size_t i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].kind == CLC_ARGUMENT_POINTER && !launch->arguments[i].allocation)
            return true;
    return launch->domain == CLC_DOMAIN_LEVEL_ZERO ||
           (reason && (strstr(reason, "system SVM") || strstr(reason, "system pointer")));
}

static clc_status add_move(const struct clc_move *move, void *context)
{
    struct clc_results *results = context;
    clc_arena_reset(&results->scratch);
    if (move->launch)
        return note_launch(results, move);
    if (move->kind == CLC_COMMAND_UNMAP)
        return note_unmap(results, move);
    if (move->kind == CLC_COMMAND_READ || move->kind == CLC_COMMAND_MAP)
        return add_read_back(results, move);
    if (move->kind != CLC_COMMAND_COPY || !move->target.host_visible)
        return clc_ok();
    struct entry copied = shared_entry(move->source, move);
    struct clc_host_data data = {0};
    CLC_TRY(find_optional(results, CLC_RECORD_HOST_DATA, move->call, &data));
    if (data.content.size == copied.result.size)
        copied.result.content = data.content;
    else
        copied.result.reason = "a copy put it in shared memory, and its bytes were not saved";
    return add_entry(results, copied);
}

static clc_status add_allocation(struct clc_results *results, const void *record)
{
    const struct clc_allocation *allocation = record;
    return clc_allocation_host_visible(allocation) || allocation->flags & CL_MEM_USE_HOST_PTR
               ? add_known(results, &results->shared, allocation->id, 0)
               : clc_ok();
}

static clc_status add_printed(struct clc_results *results, const void *record)
{
    const struct clc_printed *printed = record;
    return add_entry(results, (struct entry){.result = {.kind = printed->mingled ? CLC_RESULT_LINES
                                                                                 : CLC_RESULT_TEXT,
                                                        .function = "printf",
                                                        .size = printed->text.size,
                                                        .content = printed->text,
                                                        .reason = printed->reason},
                                             .has_launch = true,
                                             .launch = printed->id});
}

static clc_status add_recorded(struct clc_results *results, const void *record)
{
    struct entry entry = {.result = *(const struct clc_result *)record, .recorded = true};
    if (clc_result_printed(&entry.result) &&
        !clc_reader_info(results->reader)->process->keeps_results)
        return clc_ok();
    entry.result.function = keep(results, entry.result.function);
    return entry.result.function ? add_entry(results, entry) : clc_no_memory();
}

static clc_status add_each(struct clc_results *results, enum clc_kind kind,
                           clc_status (*add)(struct clc_results *results, const void *record))
{
    union {
        struct clc_allocation allocation;
        struct clc_printed printed;
        struct clc_result result;
    } record;
    for (uint64_t id = 0; clc_reader_next_id(results->reader, kind, id, &id) && id < UINT64_MAX;
         id++) {
        clc_arena_reset(&results->scratch);
        CLC_TRY(clc_reader_find(results->reader, kind, id, &results->scratch, &record));
        CLC_TRY(add(results, &record));
    }
    return clc_ok();
}

static clc_status list_results(struct clc_results *results)
{
    const struct clc_process *process = clc_reader_info(results->reader)->process;
    if (*process->derived) {
        CLC_TRY(add_each(results, CLC_RECORD_RESULT, add_recorded));
        if (process->keeps_results)
            return clc_ok();
    } else if (process->memory_mode != CLC_MEMORY_NONE) {
        CLC_TRY(add_each(results, CLC_RECORD_ALLOCATION, add_allocation));
        CLC_TRY(clc_moves_walk(results->reader, add_move, results));
    }
    for (const struct known *shared = results->shared; shared; shared = shared->hh.next)
        if (shared->last.result.size)
            CLC_TRY(add_entry(results, shared->last));
    return add_each(results, CLC_RECORD_PRINTED, add_printed);
}

clc_status clc_results_open(struct clc_reader *reader, struct clc_results **results)
{
    if (!(*results = calloc(1, sizeof **results)))
        return clc_no_memory();
    (*results)->reader = reader;
    clc_status status = list_results(*results);
    if (clc_failed(status)) {
        clc_results_close(*results);
        *results = NULL;
    }
    return status;
}

void clc_results_close(struct clc_results *results)
{
    if (!results)
        return;
    HASH_CLEAR(hh, results->threads);
    HASH_CLEAR(hh, results->mappings);
    HASH_CLEAR(hh, results->shared);
    clc_history_close(results->history);
    clc_launch_free(&results->view);
    clc_buffer_free(&results->entries);
    clc_arena_free(&results->arena);
    clc_arena_free(&results->scratch);
    free(results);
}

/* As the comparer numbers them. */
static const char *indirect_name(const struct clc_launch *launch, uint64_t allocation,
                                 struct clc_arena *arena)
{
    size_t number = 0;
    for (size_t i = 0; i < launch->indirect_count; i++)
        number += launch->indirect[i] < allocation;
    return clc_arena_printf(arena, "indirect-%zu", number);
}

/* `launch` is the last one that was loaded. */
static clc_status make_piece(struct clc_reader *reader, const struct clc_stretch *stretch,
                             struct clc_launch *launch, struct clc_arena *arena,
                             struct clc_piece *piece)
{
    *piece = (struct clc_piece){.offset = stretch->offset,
                                .size = stretch->size,
                                .by = stretch->by,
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
    }
    return piece->name ? clc_ok() : clc_no_memory();
}

static clc_status find_pieces(struct clc_results *results, const struct entry *entry,
                              const struct clc_question *question, struct clc_arena *arena,
                              struct clc_result *result)
{
    const struct clc_stretch whole = {.size = entry->result.size,
                                      .by = entry->has_launch ? CLC_BY_LAUNCH : CLC_BY_NOTHING,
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
               : clc_fail(CLC_DAMAGED, "records.bin is damaged: result %" PRIu64 " lacks a piece",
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
    if (piece->kernel && has_record(reader, CLC_RECORD_LAUNCH, piece->launch)) {
        CLC_TRY(clc_launch_load(reader, piece->launch, view));
        if (piece->argument < (int64_t)view->launch.argument_count)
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
                                     .kernel = {.name = "", .attributes = ""},
                                     .arena = view->arena};
    if (piece->kernel)
        CLC_TRY(
            clc_reader_find(reader, CLC_RECORD_KERNEL, piece->kernel, &view->arena, &view->kernel));
    if (piece->argument < 0)
        return clc_ok();
    if (piece->argument >= MAX_ARGUMENTS)
        return clc_fail(CLC_DAMAGED, "records.bin is damaged: a result names no argument");
    struct clc_launch *launch = &view->launch;
    size_t count = (size_t)piece->argument + 1;
    if (!(launch->arguments = clc_arena_array(&view->arena, count, sizeof *launch->arguments)))
        return clc_no_memory();
    launch->argument_count = count;
    launch->device = view->kernel.limit_count ? view->kernel.limits[0].device : 0;
    launch->arguments[count - 1] = (struct clc_argument){
        .kind = piece->image ? CLC_ARGUMENT_IMAGE : CLC_ARGUMENT_BUFFER, .image = piece->image};
    return clc_ok();
}

/* Where a piece lies in the memory of its launch, whose view is loaded. NULL: nowhere. */
static const struct clc_launch_memory *find_place(const struct clc_piece *piece,
                                                  struct clc_launch_view *view, uint64_t *offset)
{
    const struct clc_launch *launch = &view->launch;
    struct clc_argument place =
        piece->argument < 0 ? (struct clc_argument){0} : launch->arguments[piece->argument];
    for (size_t i = 0; !place.allocation && i < launch->indirect_count; i++) {
        const char *name = indirect_name(launch, launch->indirect[i], &view->arena);
        place.allocation = name && strcmp(name, piece->name) == 0 ? launch->indirect[i] : 0;
    }
    const struct clc_launch_memory *memory = clc_launch_memory(view, place.allocation);
    *offset = place.offset + (uint64_t)piece->position;
    return memory && *offset <= memory->after.size && piece->size <= memory->after.size - *offset
               ? memory
               : NULL;
}

static clc_status read_piece(struct clc_reader *reader, const struct clc_piece *piece,
                             struct clc_launch_view *view, uint8_t *bytes)
{
    uint64_t offset;
    CLC_TRY(clc_piece_view(reader, piece, view));
    const struct clc_launch_memory *memory = find_place(piece, view, &offset);
    return memory ? clc_reader_content(reader, &memory->after, offset, piece->size, bytes)
                  : clc_fail(CLC_NOT_FOUND, "no launch's outputs hold these bytes");
}

static clc_status mark_piece(struct clc_reader *reader, const struct clc_piece *piece,
                             struct clc_launch_view *view, const uint8_t *bytes, uint8_t *marks)
{
    uint64_t offset;
    uint8_t first[CLC_CHUNK_SIZE];
    memset(marks, !piece->by && !piece->kernel, piece->size);
    CLC_TRY(clc_piece_view(reader, piece, view));
    const struct clc_launch_memory *memory = find_place(piece, view, &offset);
    if (!memory || !clc_content_stored(&memory->before.first))
        return clc_ok();
    const struct clc_version *version = &memory->before;
    clc_spans_fill(version->unwritten, version->unwritten_count, offset, piece->size, marks, 1);
    for (uint64_t done = 0; done < piece->size; done += sizeof first) {
        size_t size = clc_chunk_size(piece->size, done / sizeof first);
        CLC_TRY(clc_reader_content(reader, &version->first, offset + done, size, first));
        for (size_t i = 0; i < size; i++)
            marks[done + i] &= bytes[done + i] == first[i];
    }
    return clc_ok();
}

clc_status clc_result_mark_unwritten(struct clc_reader *reader, const struct clc_result *result,
                                     const uint8_t *bytes, uint8_t *marks)
{
    struct clc_launch_view view = {0};
    clc_status status = clc_ok();
    for (size_t i = 0; i < result->piece_count && !clc_failed(status); i++) {
        const struct clc_piece *piece = &result->pieces[i];
        status = mark_piece(reader, piece, &view, bytes + piece->offset, marks + piece->offset);
    }
    clc_launch_free(&view);
    /* A golden has zeros in their place. */
    for (uint64_t i = 0; *clc_reader_info(reader)->process->derived && i < result->size; i++)
        marks[i] |= !bytes[i];
    return status;
}

clc_status clc_result_rebuild(struct clc_reader *reader, const struct clc_result *result,
                              struct clc_buffer *bytes)
{
    struct clc_launch_view view = {0};
    clc_status status = clc_ok();
    bool sure = true;
    clc_buffer_clear(bytes);
    for (size_t i = 0; i < result->piece_count && !clc_failed(status); i++) {
        const struct clc_piece *piece = &result->pieces[i];
        uint8_t *room = piece->kernel ? clc_buffer_room(bytes, piece->size) : NULL;
        status = room ? read_piece(reader, piece, &view, room)
                      : clc_fail(CLC_NOT_FOUND, "no launch had these bytes");
        bytes->size += room ? piece->size : 0;
        sure &= piece->by == CLC_BY_LAUNCH;
    }
    clc_launch_free(&view);
    if (!clc_failed(status) && result->content.size) {
        struct clc_content content = clc_content_of(bytes->data, bytes->size);
        sure = clc_content_equal(&content, &result->content);
    }
    if (clc_failed(status) || !sure)
        bytes->size = 0;
    return status.code == CLC_NOT_FOUND ? clc_buffer_status(bytes) : status;
}
