#include "analysis/history/recall.h"

#include <sys/param.h>

/* Of commands with no saved launch between them, copies that are followed to their sources too. */
#define MAX_STEPS 4096
#define MAX_COPY_DEPTH 16

struct recalling {
    struct clc_history *history;
    struct clc_arena arena;
    size_t steps, depth;
};

size_t events_before_event(const struct memory *memory, const struct event *moment)
{
    size_t count = 0, end = memory ? memory->events.size / sizeof *moment : 0;
    while (count < end) {
        size_t middle = count + (end - count) / 2;
        if (clc_events_by_time(event_at(memory, middle), moment) < 0)
            count = middle + 1;
        else
            end = middle;
    }
    return count;
}

size_t events_before(const struct memory *memory, uint64_t call, uint32_t step)
{
    return events_before_event(memory, &(struct event){.call = call, .step = step});
}

static struct clc_span rest_after(struct clc_span span, struct clc_span part)
{
    uint64_t start = part.offset + part.size;
    return (struct clc_span){start, span.offset + span.size - start};
}

struct clc_span written_part(const struct event *event, struct clc_span span, uint64_t *byte)
{
    struct clc_box box = event->move ? event->move->target
                                     : clc_flat_box(0, event->start, event->end - event->start);
    *byte = clc_box_byte(&box, span.offset);
    if (*byte == box.size)
        return (struct clc_span){0};
    uint64_t start = clc_box_offset(&box, *byte);
    uint64_t end = MIN(start + box.row_size - *byte % box.row_size, span.offset + span.size);
    return (struct clc_span){start, end > start ? end - start : 0};
}

static clc_status read_stored(struct clc_reader *reader, const struct clc_content *content,
                              struct clc_span span, uint8_t *bytes, bool *known)
{
    *known = clc_content_stored(content) && span.offset <= content->size &&
             span.size <= content->size - span.offset;
    return *known ? clc_reader_content(reader, content, span.offset, span.size, bytes) : clc_ok();
}

/* A command buffer's fill, or an image's, has no pattern in its call. */
static clc_status read_fill(struct recalling *state, const struct event *event,
                            struct clc_span span, uint8_t *bytes, bool *known)
{
    struct clc_call call;
    CLC_TRY(clc_reader_find(state->history->reader, CLC_RECORD_ENTRY, event->call, &state->arena,
                            &call));
    uint8_t word[sizeof(uint64_t)];
    struct clc_bytes pattern = clc_fill_pattern(&call, word);
    *known = pattern.size;
    for (uint64_t i = 0; *known && i < span.size; i++)
        bytes[i] = pattern.data[(span.offset + i) % pattern.size];
    return clc_ok();
}

static clc_status recall_span(struct recalling *state, const struct memory *memory, size_t count,
                              struct clc_span span, uint8_t *bytes, bool *known);

/* `span` counts the bytes of the command's box. */
static clc_status read_command(struct recalling *state, const struct event *event,
                               struct clc_span span, uint8_t *bytes, bool *known)
{
    struct clc_reader *reader = state->history->reader;
    if (event->by == CLC_BY_FILL)
        return read_fill(state, event, span, bytes, known);
    if (event->by != CLC_BY_COPY) {
        struct clc_host_data data = {0};
        CLC_TRY(clc_reader_find_optional(reader, CLC_RECORD_HOST_DATA, event->call, &state->arena,
                                         &data, known));
        return read_stored(reader, &data.content, span, bytes, known);
    }
    const struct clc_box *box = &event->move->source;
    const struct memory *source =
        clc_dictionary_find(&state->history->memories, &box->allocation, sizeof box->allocation);
    /* The host may have written to the source since anything last saw it. */
    *known = source && box->size && !box->host_visible && state->depth < MAX_COPY_DEPTH;
    state->depth++;
    for (uint64_t done = 0, size; *known && done < span.size; done += size) {
        uint64_t byte = span.offset + done;
        size = MIN(span.size - done, box->row_size - byte % box->row_size);
        CLC_TRY(recall_span(state, source, events_before(source, event->call, event->step),
                            (struct clc_span){clc_box_offset(box, byte), size}, bytes + done,
                            known));
    }
    state->depth--;
    return clc_ok();
}

static clc_status read_launch(struct recalling *state, const struct memory *memory,
                              const struct event *event, struct clc_span span, uint8_t *bytes,
                              bool *known)
{
    struct clc_history *history = state->history;
    CLC_TRY(clc_launch_load(history->reader, event->launch, &history->view));
    const struct clc_launch_memory *own = clc_launch_memory(&history->view, memory->id);
    *known = false;
    if (!own || !history->view.has_outputs)
        return clc_ok();
    return read_stored(history->reader, &own->after, span, bytes, known);
}

/* Goes back to the last thing that gave all the bytes, and then applies the commands after it. */
static clc_status recall_span(struct recalling *state, const struct memory *memory, size_t count,
                              struct clc_span span, uint8_t *bytes, bool *known)
{
    struct clc_buffer missing = {0}, given = {0};
    size_t from = count;
    uint64_t byte;
    clc_spans_add(&missing, span.offset, span.size);
    while (from && missing.size && event_at(memory, from - 1)->by != CLC_BY_LAUNCH &&
           state->steps++ < MAX_STEPS) {
        const struct event *event = event_at(memory, --from);
        clc_buffer_clear(&given);
        for (struct clc_span rest = span, part; (part = written_part(event, rest, &byte)).size;) {
            clc_spans_add(&given, part.offset, part.size);
            rest = rest_after(rest, part);
        }
        clc_spans_remove(&missing, &given);
    }
    bool failed = missing.failed || given.failed;
    *known = !missing.size;
    clc_buffer_free(&missing);
    clc_buffer_free(&given);
    if (failed)
        return clc_no_memory();
    if (!*known && from && event_at(memory, from - 1)->by == CLC_BY_LAUNCH)
        CLC_TRY(read_launch(state, memory, event_at(memory, from - 1), span, bytes, known));
    for (; *known && from < count; from++) {
        const struct event *event = event_at(memory, from);
        for (struct clc_span rest = span, part;
             *known && (part = written_part(event, rest, &byte)).size;) {
            CLC_TRY(read_command(state, event, (struct clc_span){byte, part.size},
                                 bytes + (part.offset - span.offset), known));
            rest = rest_after(rest, part);
        }
    }
    return clc_ok();
}

clc_status recall(struct clc_history *history, const struct memory *memory, size_t count,
                  struct clc_span span, uint8_t *bytes, bool *known)
{
    struct recalling state = {.history = history};
    clc_status status = recall_span(&state, memory, count, span, bytes, known);
    clc_arena_free(&state.arena);
    return status;
}
