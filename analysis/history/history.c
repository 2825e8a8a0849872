#include "analysis/history/history.h"

#include "analysis/clang/types.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

/* How far behind an unmap to look for a launch that knows the bytes' type. */
#define MAX_LOOK_BACK 1024

/* Something that may have changed bytes `start` to `end` of an allocation. */
struct event {
    uint64_t call, start, end;
    uint32_t step, order;
    enum clc_author by;
    /* The rest is of a launch. */
    int16_t argument;
    bool measured, read_only;
    uint32_t skip; /* if it changed nothing: neither did the events from this one up to it */
    uint64_t launch, base;
    union {
        struct {
            uint64_t low, high; /* what it changed */
        };
        const struct clc_move *move; /* of anything else */
    };
};

struct memory {
    uint64_t id, type; /* the second is a hash of the name that it was last given by */
    bool mixed;
    struct clc_buffer events;
    UT_hash_handle hh;
};

/* Bytes whose writer lies among the first `count` events, with what is known of them so far. */
struct task {
    const struct memory *memory;
    size_t count, looked;
    uint64_t start;
    struct clc_stretch stretch;
};

struct clc_history {
    struct clc_reader *reader;
    struct memory *memories;
    struct clc_arena arena, scratch;
    struct clc_kernel kernel; /* the last one met, in `scratch` */
    struct clc_launch_view view;
    struct clc_types types;
    struct clc_buffer tasks, stretches;
    uint8_t chunks[2][CLC_CHUNK_SIZE];
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static struct event *events_of(const struct memory *memory)
{
    return (struct event *)memory->events.data;
}

static struct memory *find_memory(const struct clc_history *history, uint64_t id)
{
    struct memory *memory;
    HASH_FIND(hh, history->memories, &id, sizeof id, memory);
    return memory;
}

static clc_status add_event(struct clc_history *history, uint64_t allocation, struct event event,
                            const char *type)
{
    struct memory *memory = find_memory(history, allocation);
    if (!memory && (memory = clc_arena_array(&history->arena, 1, sizeof *memory))) {
        memory->id = allocation;
        HASH_ADD(hh, history->memories, id, sizeof allocation, memory);
    }
    if (!memory || !memory->hh.tbl)
        return clc_no_memory();
    if (type && *type) {
        uint64_t hash = clc_hash_bytes(type, strlen(type)).low;
        memory->mixed |= memory->type && memory->type != hash;
        memory->type = hash;
    }
    event.order = (uint32_t)(memory->events.size / sizeof event);
    event.skip = UINT32_MAX;
    clc_buffer_append(&memory->events, &event, sizeof event);
    return clc_buffer_status(&memory->events);
}

/* A pointer reaches all of its allocation: up to the next argument that points there, and from the
 * start if it is the lowest. */
static void find_reach(const struct clc_launch *launch, const struct clc_argument *argument,
                       struct event *event)
{
    bool pointer = argument->kind == CLC_ARGUMENT_POINTER;
    event->base = argument->offset;
    event->start = pointer ? 0 : argument->offset;
    event->end = argument->offset + argument->size;
    for (size_t i = 0; pointer && i < launch->argument_count; i++) {
        const struct clc_argument *other = &launch->arguments[i];
        if (other->kind != CLC_ARGUMENT_POINTER || other->allocation != argument->allocation)
            continue;
        if (other->offset < argument->offset)
            event->start = argument->offset;
        else if (other->offset > argument->offset)
            event->end = smaller(event->end, other->offset);
    }
}

/* Of two arguments on the same bytes, the later event wins, so those that can write go last. */
static clc_status add_launch(struct clc_history *history, const struct clc_move *move)
{
    const struct clc_launch *launch = move->launch;
    struct event event = {
        .call = move->call, .step = move->step, .by = CLC_BY_LAUNCH, .launch = launch->id};
    if (history->kernel.id != launch->kernel) {
        clc_arena_reset(&history->scratch);
        CLC_TRY(clc_reader_find(history->reader, CLC_RECORD_KERNEL, launch->kernel,
                                &history->scratch, &history->kernel));
    }
    for (size_t i = 0; i < launch->indirect_count; i++) {
        event.argument = -1;
        event.end = UINT64_MAX;
        CLC_TRY(add_event(history, launch->indirect[i], event, NULL));
    }
    const struct clc_launch_view view = {.kernel = history->kernel};
    for (int writing = 0; writing < 2; writing++) {
        for (size_t i = smaller(launch->argument_count, INT16_MAX); i-- > 0;) {
            const struct clc_argument *argument = &launch->arguments[i];
            const struct clc_kernel_parameter *parameter = clc_launch_parameter(&view, i);
            event.argument = (int16_t)i;
            event.read_only = parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST ||
                              parameter->access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
            if (!argument->allocation || event.read_only == writing)
                continue;
            find_reach(launch, argument, &event);
            CLC_TRY(
                add_event(history, argument->allocation, event, writing ? parameter->type : NULL));
        }
    }
    return clc_ok();
}

static clc_status add_move(const struct clc_move *move, void *context)
{
    static const enum clc_author ways[] = {[CLC_COMMAND_WRITE] = CLC_BY_UPLOAD,
                                           [CLC_COMMAND_READ] = CLC_BY_COPY,
                                           [CLC_COMMAND_COPY] = CLC_BY_COPY,
                                           [CLC_COMMAND_FILL] = CLC_BY_FILL,
                                           [CLC_COMMAND_UNMAP] = CLC_BY_HOST};
    struct clc_history *history = context;
    const struct clc_box *box = &move->target;
    if (move->launch)
        return add_launch(history, move);
    if (!box->size)
        return clc_ok();
    struct event event = {.call = move->call,
                          .step = move->step,
                          .start = box->offset,
                          .end = clc_box_place(box, box->size - 1) + 1,
                          .by = ways[move->kind]};
    if ((event.by == CLC_BY_COPY || box->row_size < box->size) &&
        !(event.move = clc_arena_copy(&history->arena, move, sizeof *move)))
        return clc_no_memory();
    return add_event(history, box->allocation, event, NULL);
}

static int by_time(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    if (a->call != b->call)
        return a->call < b->call ? -1 : 1;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

clc_status clc_history_open(struct clc_reader *reader, struct clc_history **history)
{
    if (!(*history = calloc(1, sizeof **history)))
        return clc_no_memory();
    (*history)->reader = reader;
    clc_status status = clc_moves_walk(reader, add_move, *history);
    for (struct memory *memory = (*history)->memories; memory; memory = memory->hh.next)
        if (memory->events.size)
            qsort(memory->events.data, memory->events.size / sizeof(struct event),
                  sizeof(struct event), by_time);
    if (clc_failed(status)) {
        clc_history_close(*history);
        *history = NULL;
    }
    return status;
}

void clc_history_close(struct clc_history *history)
{
    if (!history)
        return;
    for (struct memory *memory = history->memories; memory; memory = memory->hh.next)
        clc_buffer_free(&memory->events);
    HASH_CLEAR(hh, history->memories);
    clc_arena_free(&history->arena);
    clc_arena_free(&history->scratch);
    clc_launch_free(&history->view);
    clc_types_free(&history->types);
    clc_buffer_free(&history->tasks);
    clc_buffer_free(&history->stretches);
    free(history);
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
        uint64_t from = larger(*low, base), to = smaller(*high, base + CLC_CHUNK_SIZE);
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
        if (event->read_only || (known && clc_content_equal(&own->before.content, &own->after)))
            *high = *low;
        return clc_ok();
    }
    const struct clc_content *contents[] = {&own->before.content, &own->after};
    *high = clc_content_equal(contents[0], contents[1]) ? *low : smaller(*high, own->after.size);
    CLC_TRY(close_in(history, contents, false, low, high));
    return close_in(history, contents, true, low, high);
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
    if (event->low >= event->high || event->low < event->base || event->argument < 0 ||
        (size_t)event->argument >= history->view.launch.argument_count)
        return clc_ok();
    struct clc_type type;
    clc_argument_type(&history->types, history->reader, &history->view, (size_t)event->argument,
                      &type);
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
        task->count = smaller(event->skip, task->count - 1);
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
    struct task rest = {.memory = find_memory(history, box->allocation), .stretch = stretch};
    size_t end = rest.memory ? rest.memory->events.size / sizeof *before : 0;
    while (rest.count < end) {
        size_t middle = rest.count + (end - rest.count) / 2;
        if (by_time(&events_of(rest.memory)[middle], before) < 0)
            rest.count = middle + 1;
        else
            end = middle;
    }
    while (rest.stretch.size && !history->tasks.failed) {
        struct task row = rest;
        row.start = box->size ? clc_box_place(box, first) : 0;
        if (box->size)
            row.stretch.size = smaller(row.stretch.size, box->row_size - first % box->row_size);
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
        start = clc_box_place(box, byte);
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
    if (!*wrote || (grain == CLC_GRAIN_ARGUMENT && !task->memory->mixed))
        return clc_ok();
    if (task->start < event->high)
        split(history, task, (task->start < event->low ? event->low : event->high) - task->start);
    *wrote = task->start >= event->low && task->start < event->high;
    if (!*wrote || grain != CLC_GRAIN_EXACT)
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
        if (event->by == CLC_BY_LAUNCH && (wrote || !stretch->has_launch)) {
            stretch->has_launch = true;
            stretch->launch = event->launch;
            stretch->argument = event->argument < 0 ? -(int64_t)task->memory->id : event->argument;
            stretch->position = (int64_t)(task->start - event->base);
        }
    }
    clc_buffer_append(&history->stretches, stretch, sizeof *stretch);
    return clc_ok();
}

static int by_offset(const void *left, const void *right)
{
    const struct clc_stretch *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool continues(const struct clc_stretch *a, const struct clc_stretch *b)
{
    return a->by == b->by && a->call == b->call && a->has_launch == b->has_launch &&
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
    size_t found = history->stretches.size / sizeof *all;
    if (found)
        qsort(all, found, sizeof *all, by_offset);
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
