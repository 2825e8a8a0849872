/* Answers a question by going back through the events of an allocation. */
#include "analysis/compare/anchors.h"
#include "analysis/history/events.h"
#include "analysis/history/recall.h"
#include "base/sort.h"

#include <string.h>
#include <sys/param.h>

/* How far behind an unmap to look for a launch that knows the bytes' type. */
#define MAX_LOOK_BACK 1024
/* How many events to search for the end of an array. */
#define MAX_SEARCH 65536
/* Of the end of a write that was measured by what it changed. */
#define MAX_ALIGNMENT 16

/* Bytes whose writer lies among the first `count` events, with what is known of them so far. */
struct task {
    const struct memory *memory;
    size_t count, looked;
    uint64_t start;
    struct clc_stretch stretch;
};

static struct event *events_of(const struct memory *memory)
{
    return (struct event *)memory->events.data;
}

/* Moves `*low` up to the first byte that differs, or with `down`, `*high` to just past the last. */
static clc_status close_in(struct clc_history *history, const struct clc_content *contents[2],
                           bool down, uint64_t *low, uint64_t *high)
{
    while (*low < *high) {
        size_t index = (down ? *high - 1 : *low) / CLC_CHUNK_SIZE;
        uint64_t base = (uint64_t)index * CLC_CHUNK_SIZE;
        struct clc_chunk chunks[2];
        for (size_t i = 0; i < 2; i++)
            CLC_TRY(clc_reader_chunks(history->reader, contents[i], index, 1, &chunks[i]));
        uint64_t from = MAX(*low, base), to = MIN(*high, base + CLC_CHUNK_SIZE);
        bool equal = clc_hash_equal(chunks[0].hash, chunks[1].hash);
        for (size_t i = 0; !equal && i < 2; i++)
            CLC_TRY(clc_reader_chunk(history->reader, &chunks[i],
                                     clc_chunk_size(contents[i]->size, index), history->chunks[i]));
        for (uint64_t i = 0; !equal && i < to - from; i++) {
            uint64_t at = down ? to - 1 - i : from + i;
            if (history->chunks[0][at - base] != history->chunks[1][at - base]) {
                *(down ? high : low) = at + down;
                return clc_ok();
            }
        }
        *(down ? high : low) = down ? from : to;
    }
    return clc_ok();
}

/* Narrows some bytes to those that a launch changed, as far as the capture shows. */
static clc_status narrow(struct clc_history *history, const struct memory *memory,
                         const struct event *event, uint64_t *low, uint64_t *high)
{
    const struct clc_launch_view *view = &history->view;
    CLC_TRY(clc_launch_load(history->reader, event->launch, &history->view));
    const struct clc_launch_memory *own = clc_launch_memory(view, memory->id);
    bool known = own && view->has_inputs && view->has_outputs;
    if (!known || !clc_content_stored(&own->before.content) || !clc_content_stored(&own->after)) {
        if (event->read_only || (known && !clc_memory_changed(own)))
            *high = *low;
        return clc_ok();
    }
    const struct clc_content *contents[] = {&own->before.content, &own->after};
    *high = clc_content_equal(contents[0], contents[1]) ? *low : MIN(*high, own->after.size);
    CLC_TRY(close_in(history, contents, false, low, high));
    return close_in(history, contents, true, low, high);
}

/* An array ends where a pointer that its launch had in a table leads. */
static clc_status end_at_table(struct clc_history *history, const struct memory *memory,
                               struct event *event)
{
    const struct clc_side side = {.reader = history->reader, .view = &history->view};
    struct clc_buffer list = {0};
    clc_status status = clc_anchors_find((const struct clc_side *[]){&side, &side}, &list);
    const struct clc_anchor *anchors = (const void *)list.data;
    for (size_t i = 0; i < list.size / sizeof *anchors; i++)
        if (anchors[i].memory[0]->allocation.id == memory->id && anchors[i].place[0] > event->base)
            event->high = MIN(event->high, anchors[i].place[0]);
    clc_buffer_free(&list);
    CLC_TRY(status);
    return narrow(history, memory, event, &event->low, &event->high);
}

static clc_status measure(struct clc_history *history, const struct memory *memory,
                          struct event *event)
{
    if (event->by != CLC_BY_LAUNCH || event->measured)
        return clc_ok();
    event->low = event->start;
    event->high = event->end;
    CLC_TRY(narrow(history, memory, event, &event->low, &event->high));
    event->measured = true;
    if (event->pooled && event->argument >= 0 && event->low < event->high) {
        if (!event->labelled && event->read_only)
            event->high = event->low;
        else if (!event->labelled)
            CLC_TRY(end_at_table(history, memory, event));
        if (event->low < event->high) {
            event->low = event->start;
            event->high = event->labelled ? event->end : event->high;
        }
    }
    if (event->low >= event->high || event->low < event->base || event->argument < 0 ||
        (size_t)event->argument >= history->view.operand_count)
        return clc_ok();
    struct clc_type type;
    clc_argument_type(&history->types, history->reader, &history->view, (size_t)event->argument,
                      &type);
    if (event->pooled && !clc_type_known(&type))
        type.size = sizeof(float);
    event->low -= (event->low - event->base) % type.size;
    event->high += type.size - 1 - (event->high - 1 - event->base) % type.size;
    return clc_ok();
}

/* Steps over the launches that changed nothing. An input may have thousands of them. */
static clc_status skip_idle(struct clc_history *history, struct task *task)
{
    struct event *events = events_of(task->memory);
    size_t from = task->count;
    while (task->count) {
        struct event *event = &events[task->count - 1];
        CLC_TRY(measure(history, task->memory, event));
        if (event->by != CLC_BY_LAUNCH || event->low < event->high)
            break;
        task->count = MIN(event->skip, task->count - 1);
    }
    if (task->count < from)
        events[from - 1].skip = (uint32_t)task->count;
    return clc_ok();
}

static void advance(struct task *task, uint64_t size)
{
    task->start += size;
    task->stretch.offset += size;
    task->stretch.position += (int64_t)size;
    task->stretch.size -= size;
}

/* Leaves the task its first `size` bytes, and puts the rest off. */
static void split(struct clc_history *history, struct task *task, uint64_t size)
{
    struct task rest = *task;
    if (size >= task->stretch.size)
        return;
    advance(&rest, size);
    task->stretch.size = size;
    clc_buffer_append(&history->tasks, &rest, sizeof rest);
}

/* Makes a task for each row that some bytes of a box lie in. */
static void add_tasks(struct clc_history *history, const struct clc_box *box, uint64_t first,
                      const struct event *before, struct clc_stretch stretch)
{
    struct task rest = {
        .memory = clc_dictionary_find(&history->memories, &box->allocation, sizeof box->allocation),
        .stretch = stretch};
    rest.count = events_before_event(rest.memory, before);
    while (rest.stretch.size && !history->tasks.failed) {
        struct task row = rest;
        row.start = box->size ? clc_box_offset(box, first) : 0;
        if (box->size)
            row.stretch.size = MIN(row.stretch.size, box->row_size - first % box->row_size);
        clc_buffer_append(&history->tasks, &row, sizeof row);
        first += row.stretch.size;
        advance(&rest, row.stretch.size);
    }
}

/* Cuts the task down to bytes that lie all inside the event, or all outside it. */
static bool meets(struct clc_history *history, struct task *task, const struct event *event)
{
    uint64_t start = event->start, end = event->end;
    if (end <= task->start)
        return false;
    if (event->by != CLC_BY_LAUNCH && event->move) {
        const struct clc_box *box = &event->move->target;
        uint64_t byte = clc_box_byte(box, task->start);
        start = clc_box_offset(box, byte);
        end = start + box->row_size - byte % box->row_size;
    }
    split(history, task, (start > task->start ? start : end) - task->start);
    return start <= task->start;
}

static clc_status did_write(struct clc_history *history, struct task *task, struct event *event,
                            enum clc_grain grain, bool *wrote)
{
    CLC_TRY(measure(history, task->memory, event));
    *wrote = event->low < event->high;
    if (!*wrote || (grain == CLC_GRAIN_ARGUMENT && !task->memory->mixed && !event->pooled))
        return clc_ok();
    if (task->start < event->high)
        split(history, task, (task->start < event->low ? event->low : event->high) - task->start);
    *wrote = task->start >= event->low && task->start < event->high;
    /* Other arrays lie between those that a launch wrote through stored pointers. */
    if (!*wrote || (grain != CLC_GRAIN_EXACT && !(event->pooled && event->argument < 0)))
        return clc_ok();
    uint64_t low = task->start, high = low + task->stretch.size;
    CLC_TRY(narrow(history, task->memory, event, &low, &high));
    *wrote = low < high;
    return clc_ok();
}

static clc_status run_task(struct clc_history *history, struct task *task, enum clc_grain grain)
{
    struct clc_stretch *stretch = &task->stretch;
    for (; task->count; task->count--) {
        /* What the host leaves in a mapping is mostly what it found there. */
        if (stretch->by &&
            (stretch->by != CLC_BY_HOST || stretch->has_launch || ++task->looked > MAX_LOOK_BACK))
            break;
        if (stretch->has_launch)
            CLC_TRY(skip_idle(history, task));
        if (!task->count)
            break;
        struct event *event = &events_of(task->memory)[task->count - 1];
        if (!meets(history, task, event))
            continue;
        if (event->by == CLC_BY_COPY) {
            stretch->copied = true;
            add_tasks(history, &event->move->source,
                      clc_box_byte(&event->move->target, task->start), event, *stretch);
            return clc_ok();
        }
        bool wrote = !stretch->by;
        if (wrote && event->by == CLC_BY_LAUNCH)
            CLC_TRY(did_write(history, task, event, grain, &wrote));
        if (wrote) {
            stretch->by = event->by;
            stretch->call = event->call;
        }
        bool given = !event->pooled || event->labelled ||
                     (event->argument >= 0 && task->start == event->base);
        if (event->by == CLC_BY_LAUNCH && (wrote || (given && !stretch->has_launch))) {
            stretch->has_launch = true;
            stretch->launch = event->launch;
            stretch->argument = event->argument < 0 ? -(int64_t)task->memory->id : event->argument;
            stretch->position = (int64_t)(task->start - event->base);
        }
    }
    clc_buffer_append(&history->stretches, stretch, sizeof *stretch);
    return clc_ok();
}

/* `*began` is where the bytes of that write start. */
static uint64_t find_write(struct clc_history *history, const struct clc_launch *launch,
                           const struct memory *memory, uint64_t offset, uint64_t *began)
{
    size_t count = events_before(memory, launch->call + 1, 0);
    *began = UINT64_MAX;
    for (size_t looked = 0; count && looked < MAX_SEARCH; looked++) {
        struct event *event = &events_of(memory)[--count];
        if (offset < event->start || offset >= event->end)
            continue;
        *began = event->start;
        if (event->by != CLC_BY_LAUNCH)
            return event->end - offset;
        if (event->launch >= launch->id)
            continue;
        if (clc_failed(measure(history, memory, event)))
            return UINT64_MAX;
        if (event->unsaved && event->low < event->high)
            return *began = UINT64_MAX;
        uint64_t low = offset, high = MIN(event->high, offset + sizeof(uint64_t));
        if (offset >= event->low && low < high &&
            (event->argument >= 0 ||
             (!clc_failed(narrow(history, memory, event, &low, &high)) && low < high)))
            return event->high - offset;
    }
    *began = UINT64_MAX;
    const struct clc_stream_info *info = clc_reader_info(history->reader);
    return count || *info->process->derived || info->window.first_call ? UINT64_MAX : 0;
}

uint64_t clc_history_written_from(struct clc_history *history, const struct clc_launch *launch,
                                  uint64_t allocation, uint64_t offset)
{
    uint64_t began;
    return find_write(history, launch,
                      clc_dictionary_find(&history->memories, &allocation, sizeof allocation),
                      offset, &began);
}

bool clc_history_is_divided(const struct clc_history *history, uint64_t allocation)
{
    const struct memory *memory =
        clc_dictionary_find(&history->memories, &allocation, sizeof allocation);
    return memory && memory->divided;
}

/* A launch that has no other array may well work in place, on a part of one. */
static bool has_other_array(const struct clc_launch_view *view, uint64_t allocation,
                            uint64_t offset)
{
    for (size_t i = 0; i < view->operand_count; i++) {
        const struct clc_argument *other = &view->launch.arguments[i];
        if (other->allocation && (other->allocation != allocation || other->offset != offset))
            return true;
    }
    return false;
}

struct clc_extent clc_history_extent(struct clc_history *history,
                                     const struct clc_launch_view *view, uint64_t allocation,
                                     struct clc_span room, uint64_t changed)
{
    const struct memory *memory =
        clc_dictionary_find(&history->memories, &allocation, sizeof allocation);
    const struct clc_launch *launch = &view->launch;
    uint64_t began, written = find_write(history, launch, memory, room.offset, &began);
    /* The host writes pinned and managed memory with no call. */
    if (clc_allocation_host_visible(&clc_launch_memory(view, allocation)->allocation))
        written = UINT64_MAX;
    /* An output mostly lies in the midst of an older array's bytes, or runs past their end. */
    if (changed && written != UINT64_MAX &&
        (began != room.offset || changed > roundup(written, MAX_ALIGNMENT)))
        return (struct clc_extent){MIN(changed, room.size),
                                   .is_new = has_other_array(view, allocation, room.offset)};
    if (written && written != UINT64_MAX)
        return (struct clc_extent){.size = MIN(MAX(changed, written), room.size)};
    /* Nothing says where it ends, but an array that starts after it is another. */
    size_t count = events_before(memory, launch->call + 1, 0);
    for (size_t i = count - MIN(count, MAX_SEARCH); i < count; i++) {
        const struct event *event = &events_of(memory)[i];
        if (event->start > room.offset)
            room.size = MIN(room.size, event->start - room.offset);
    }
    return (struct clc_extent){.size = changed ? changed : room.size,
                               .is_open = !changed && written};
}

struct clc_extent clc_history_array(struct clc_history *history, const struct clc_launch_view *view,
                                    size_t index)
{
    struct clc_launch_operand operand = clc_operand(view, index);
    uint64_t allocation = operand.argument->allocation, start = operand.typed.offset;
    struct event own = {.start = start,
                        .end = start + operand.typed.size,
                        .by = CLC_BY_LAUNCH,
                        .argument = (int16_t)index,
                        .pooled = true,
                        .launch = view->launch.id,
                        .base = start};
    if (operand.label || !operand.memory || !clc_launch_uses_pools(&view->launch) ||
        !clc_history_is_divided(history, allocation) ||
        clc_failed(measure(history,
                           clc_dictionary_find(&history->memories, &allocation, sizeof allocation),
                           &own)))
        return (struct clc_extent){.size = operand.typed.size};
    return clc_history_extent(history, view, allocation, operand.typed,
                              own.low < own.high ? own.high - start : 0);
}

static bool continues(const struct clc_stretch *a, const struct clc_stretch *b)
{
    return a->by == b->by && (a->has_launch || a->copied == b->copied) && a->call == b->call &&
           a->has_launch == b->has_launch &&
           (!a->has_launch || (a->launch == b->launch && a->argument == b->argument &&
                               a->position + (int64_t)a->size == b->position));
}

clc_status clc_history_ask(struct clc_history *history, const struct clc_question *question,
                           const struct clc_stretch **stretches, size_t *count)
{
    struct clc_buffer *tasks = &history->tasks;
    clc_buffer_clear(tasks);
    clc_buffer_clear(&history->stretches);
    add_tasks(history, &question->box, question->first,
              &(struct event){.call = question->call, .step = question->step, .order = UINT32_MAX},
              (struct clc_stretch){.offset = question->first, .size = question->size});
    for (struct task task; tasks->size && !tasks->failed;) {
        tasks->size -= sizeof task;
        memcpy(&task, tasks->data + tasks->size, sizeof task);
        CLC_TRY(run_task(history, &task, question->grain));
    }
    CLC_TRY(clc_buffer_status(tasks));
    CLC_TRY(clc_buffer_status(&history->stretches));

    struct clc_stretch *all = (struct clc_stretch *)history->stretches.data;
    size_t found = clc_sort(&history->stretches, sizeof *all, clc_by_first_number);
    *stretches = all;
    *count = 0;
    for (size_t i = 0; i < found; i++) {
        if (*count && continues(&all[*count - 1], &all[i]))
            all[*count - 1].size += all[i].size;
        else
            all[(*count)++] = all[i];
    }
    return clc_ok();
}

clc_status clc_history_ask_before(struct clc_history *history, const struct clc_launch *launch,
                                  struct clc_question question,
                                  const struct clc_stretch **stretches, size_t *count)
{
    const struct memory *memory =
        clc_dictionary_find(&history->memories, &question.box.allocation, sizeof(uint64_t));
    size_t end = memory ? memory->events.size / sizeof(struct event) : 0;
    question.call = launch->call;
    question.step = 0;
    /* In a graph, it comes after other work of the same call. */
    for (size_t i = events_before(memory, launch->call, 0); i < end; i++) {
        const struct event *event = &events_of(memory)[i];
        if (event->by == CLC_BY_LAUNCH && event->launch == launch->id) {
            question.call = event->call;
            question.step = event->step - 1;
            break;
        }
    }
    return clc_history_ask(history, &question, stretches, count);
}
