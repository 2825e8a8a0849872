#include "replay/reduce/specimen.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

uint64_t clc_state_size(const struct clc_state *state, size_t index)
{
    const struct clc_allocation *allocation = &state->view->memory[index].allocation;
    return allocation->kind == CLC_ALLOCATION_PIPE ? 0 : allocation->size;
}

clc_status clc_state_open(struct clc_state *state, const struct clc_launch_view *view, bool shared)
{
    state->view = view;
    if (!(state->bytes = calloc(view->memory_count + 1, sizeof *state->bytes)))
        return clc_no_memory();
    for (size_t i = 0; i < view->memory_count; i++) {
        void *bytes = mmap(NULL, clc_state_size(state, i) + 1, PROT_READ | PROT_WRITE,
                           MAP_ANONYMOUS | (shared ? MAP_SHARED : MAP_PRIVATE), -1, 0);
        if (bytes == MAP_FAILED)
            return clc_no_memory();
        state->bytes[i] = bytes;
    }
    return clc_ok();
}

void clc_state_close(struct clc_state *state)
{
    for (size_t i = 0; state->bytes && state->bytes[i]; i++)
        munmap(state->bytes[i], clc_state_size(state, i) + 1);
    free(state->bytes);
    clc_buffer_free(&state->chunks);
    *state = (struct clc_state){0};
}

void clc_state_copy(struct clc_state *to, const struct clc_state *from)
{
    for (size_t i = 0; i < from->view->memory_count; i++)
        memcpy(to->bytes[i], from->bytes[i], clc_state_size(from, i));
}

static size_t index_of(const struct clc_state *state, uint64_t allocation)
{
    return (size_t)(clc_launch_memory(state->view, allocation) - state->view->memory);
}

static clc_status name_chunks(void *context, uint64_t allocation, const struct clc_chunk **chunks)
{
    struct clc_state *state = context;
    size_t index = index_of(state, allocation);
    uint64_t size = clc_state_size(state, index);
    clc_buffer_clear(&state->chunks);
    for (size_t i = 0; i < clc_chunk_count(size); i++) {
        struct clc_chunk chunk = {.hash = clc_hash_bytes(state->bytes[index] + i * CLC_CHUNK_SIZE,
                                                         clc_chunk_size(size, i))};
        clc_buffer_append(&state->chunks, &chunk, sizeof chunk);
    }
    *chunks = (const void *)state->chunks.data;
    return clc_buffer_status(&state->chunks);
}

static clc_status read_bytes(void *context, uint64_t allocation, uint64_t offset, uint64_t size,
                             void *data)
{
    const struct clc_state *state = context;
    memcpy(data, state->bytes[index_of(state, allocation)] + offset, size);
    return clc_ok();
}

struct clc_memory_source clc_state_source(struct clc_state *state)
{
    return (struct clc_memory_source){name_chunks, read_bytes, state};
}

/* Program-scope variables and pipes are filled by running the launches that filled them. */
static clc_status copy_history(const struct clc_specimen *specimen, struct clc_copier *copier,
                               const struct clc_copy_changes *changes)
{
    const struct clc_launch *launch = &specimen->view->launch;
    struct clc_launch_view earlier = {0};
    struct clc_copy_changes program = {.source = changes->source};
    clc_status status = clc_ok();
    for (uint64_t id = launch->state_since;
         launch->stateful && clc_reader_next_id(specimen->reader, CLC_RECORD_LAUNCH, id, &id) &&
         id < launch->id;
         id++) {
        CLC_TRY_CLEANUP(clc_launch_load(specimen->reader, id, &earlier));
        if (earlier.launch.stateful)
            CLC_TRY_CLEANUP(clc_copy_launch(
                copier, &earlier,
                earlier.kernel.build == specimen->view->kernel.build ? &program : NULL));
    }
cleanup:
    clc_launch_free(&earlier);
    return status;
}

clc_status clc_specimen_write(struct clc_specimen *specimen, const char *path,
                              struct clc_copy_report *report)
{
    struct clc_launch_view view = *specimen->view;
    struct clc_memory_source before = clc_state_source(&specimen->before), after;
    struct clc_copy_changes changes = {.before = &before,
                                       .chosen_inputs = true,
                                       .printed = &specimen->printed,
                                       .source = specimen->source};
    if (specimen->after) {
        after = clc_state_source(specimen->after);
        changes.after = &after;
    }
    view.has_outputs = view.finished = false;
    view.unchecked = "it did not finish when it was reduced";
    /* Every byte is now one that was chosen. */
    if (!(view.memory = calloc(view.memory_count + 1, sizeof *view.memory)))
        return clc_no_memory();
    for (size_t i = 0; i < view.memory_count; i++)
        view.memory[i].allocation = specimen->view->memory[i].allocation;
    struct clc_copier *copier = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_capture_create(path, &(struct clc_run){.ending = ""}));
    CLC_TRY_CLEANUP(clc_copier_open(specimen->reader, path,
                                    &(struct clc_copy_plan){.derived = "replay", .report = report},
                                    &copier));
    CLC_TRY_CLEANUP(copy_history(specimen, copier, &changes));
    CLC_TRY_CLEANUP(clc_copy_launch(copier, &view, &changes));
    status = clc_copier_close(copier);
    copier = NULL;
    if (!clc_failed(status))
        status = clc_capture_finish(path, NULL);
cleanup:
    clc_ignore(clc_copier_close(copier));
    free(view.memory);
    return status;
}
