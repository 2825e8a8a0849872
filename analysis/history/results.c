/* Lists the results. */
#include "analysis/history/entries.h"
#include "base/apis.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

/* Memory that the app may read without a call. */
struct shared {
    struct entry last;   /* what a launch last left there */
    struct entry filled; /* a fill that no launch has built on */
    bool guessed;        /* the host may be what changed it during the last launch */
};

size_t clc_results_count(const struct clc_results *results)
{
    return results->entries.size / sizeof(struct entry);
}

const struct clc_result *clc_results_peek(const struct clc_results *results, size_t index)
{
    return &entry_at(results, index)->result;
}

bool clc_results_write_only(const struct clc_results *results, size_t index)
{
    return entry_at(results, index)->write_only;
}

/* Leaves the record alone where it was never written. */
static clc_status find_optional(struct clc_results *results, enum clc_kind kind, uint64_t id,
                                void *record)
{
    bool found;
    return clc_reader_find_optional(results->reader, kind, id, &results->scratch, record, &found);
}

static struct shared *find_shared(const struct clc_results *results, uint64_t allocation)
{
    return clc_dictionary_find(&results->shared, &allocation, sizeof allocation);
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
    if (move->write_only && !data.read_back)
        return clc_ok();
    if (data.content.size != move->source.size) {
        data.content = (struct clc_content){0};
        CLC_TRY(find_optional(results, CLC_RECORD_COMMAND, move->call, &command));
        if (command.status < 0)
            return clc_ok();
        if (!data.reason || !*data.reason)
            data.reason = *info->incomplete ? info->incomplete : "its bytes were not saved";
    }
    /* An app that asks for a buffer's bytes is not one that looks at its host array unasked. */
    struct shared *shared = find_shared(results, move->source.allocation);
    if (shared && !move->source.host_visible)
        shared->last = (struct entry){0};
    const void *thread = clc_dictionary_add(&results->threads, &move->thread, sizeof move->thread);
    size_t *index = move->writable
                        ? clc_dictionary_add(&results->mappings, &move->call, sizeof move->call)
                        : NULL;
    if (!thread || results->mappings.failed)
        return clc_no_memory();
    if (index)
        *index = clc_results_count(results);
    struct entry entry = move->source.allocation ? (struct entry){0} : results->offloaded;
    results->offloaded.number += !move->source.allocation;
    entry.result = (struct clc_result){
        .kind = move->staging ? CLC_RESULT_WRITABLE_MAP : CLC_RESULT_READ,
        .thread = (uint32_t)clc_dictionary_index(thread),
        .function = move->function,
        .size = move->source.size,
        .content = data.content,
        .reason = data.reason,
    };
    memcpy(entry.result.host_layout, move->host_layout, sizeof move->host_layout);
    entry.write_only = move->write_only;
    entry.question = (struct clc_question){
        .box = move->source, .size = move->source.size, .call = move->call, .step = move->step};
    return add_entry(results, entry);
}

/* An app that wrote to a mapping may have wanted it just for that. */
static clc_status note_unmap(struct clc_results *results, const struct clc_move *move)
{
    const size_t *mapping =
        clc_dictionary_find(&results->mappings, &move->map_call, sizeof move->map_call);
    struct clc_host_data data = {0};
    if (!mapping)
        return clc_ok();
    struct entry *entry = entry_at(results, *mapping);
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
        struct shared *shared = find_shared(results, memory->allocation.id);
        if (!shared || (view->has_outputs && !clc_memory_changed(memory)))
            continue;
        const struct clc_content *last = &shared->last.result.content;
        bool waited = clc_allocation_host_visible(&memory->allocation) && !shared->guessed &&
                      move->last_wait > shared->last.question.call;
        if (last->size &&
            (waited || (view->has_inputs && !clc_content_equal(last, &memory->before.content))))
            CLC_TRY(add_entry(results, shared->last));
        shared->filled = (struct entry){0};
        shared->guessed = memory->guessed;
        shared->last =
            shared_entry(clc_flat_box(memory->allocation.id, 0, memory->allocation.size), move);
        shared->last.result.content = memory->after;
        if (!view->has_outputs)
            shared->last.result.reason = "the launch that wrote it was not saved";
    }
    return clc_ok();
}

static clc_status note_launch(struct clc_results *results, const struct clc_move *move)
{
    const struct clc_launch *launch = move->launch;
    if (!clc_api_facts(launch->domain)->saves_memory)
        results->offloaded = (struct entry){.has_launch = true, .launch = launch->id};
    struct clc_snapshot inputs = {0};
    CLC_TRY(find_optional(results, CLC_RECORD_INPUTS, launch->id, &inputs));
    if (!results->blind && (inputs.unseen || clc_launch_writes_unseen(launch))) {
        struct entry unseen = shared_entry((struct clc_box){0}, move);
        unseen.result.reason = "a launch used memory that capture cannot see";
        results->blind = true;
        CLC_TRY(add_entry(results, unseen));
    }
    return results->shared.count ? note_shared(results, move) : clc_ok();
}

bool clc_launch_writes_unseen(const struct clc_launch *launch)
{
    for (size_t i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].kind == CLC_ARGUMENT_POINTER && !launch->arguments[i].allocation)
            return true;
    /* The first release had no field for it, and only these words. */
    return launch->unseen || !clc_api_facts(launch->domain)->saves_read_backs ||
           strstr(launch->reason, "system SVM");
}

static clc_status note_fill(struct clc_results *results, const struct clc_move *move)
{
    struct shared *shared = find_shared(results, move->target.allocation);
    if (shared && shared->filled.result.size)
        CLC_TRY(add_entry(results, shared->filled));
    if (shared) {
        shared->filled = shared_entry(move->target, move);
        shared->filled.result.content = (struct clc_content){move->target.size, {move->pattern, 0}};
    }
    return clc_ok();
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
    if (move->kind == CLC_COMMAND_FILL && move->target.host_visible)
        return note_fill(results, move);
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
    if (clc_allocation_host_visible(allocation) || allocation->flags & CL_MEM_USE_HOST_PTR)
        clc_dictionary_add(&results->shared, &allocation->id, sizeof allocation->id);
    return results->shared.failed ? clc_no_memory() : clc_ok();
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

static clc_status list_results(struct clc_results *results, bool plain)
{
    const struct clc_process *process = clc_reader_info(results->reader)->process;
    if (*process->derived) {
        CLC_TRY(add_each(results, CLC_RECORD_RESULT, add_recorded));
        if (process->keeps_results)
            return clc_ok();
    } else if (process->memory_mode != CLC_MEMORY_NONE &&
               !clc_stream_is_cut(clc_reader_info(results->reader))) {
        CLC_TRY(add_each(results, CLC_RECORD_ALLOCATION, add_allocation));
        CLC_TRY(
            clc_moves_walk(results->reader, !plain || results->shared.count, add_move, results));
    }
    for (size_t i = 0; i < results->shared.count; i++) {
        const struct shared *shared = clc_dictionary_at(&results->shared, i);
        if (shared->last.result.size)
            CLC_TRY(add_entry(results, shared->last));
        if (shared->filled.result.size)
            CLC_TRY(add_entry(results, shared->filled));
    }
    return add_each(results, CLC_RECORD_PRINTED, add_printed);
}

clc_status clc_results_open(struct clc_reader *reader, bool plain, struct clc_results **results)
{
    if (!(*results = calloc(1, sizeof **results)))
        return clc_no_memory();
    **results = (struct clc_results){.reader = reader,
                                     .mappings.value_size = sizeof(size_t),
                                     .shared.value_size = sizeof(struct shared)};
    clc_status status = list_results(*results, plain);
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
    clc_dictionary_free(&results->threads);
    clc_dictionary_free(&results->mappings);
    clc_dictionary_free(&results->shared);
    clc_history_close(results->history);
    clc_launch_free(&results->view);
    clc_buffer_free(&results->entries);
    clc_arena_free(&results->arena);
    clc_arena_free(&results->scratch);
    free(results);
}
