#include "tests/random_programs/schedule.h"

#include <sched.h>

/* Host work, with a user event that the commands behind it wait for. */
struct chore {
    struct node after;
    cl_event gate;
    void (*work)(void *);
    void *context;
};

uint64_t style;
static cl_context context;
static struct queue {
    cl_command_queue handle;
    bool in_order;
    uint64_t chores; /* of all its commands, since a runtime may run any queue in order */
} queues[MAX_QUEUES];
static cl_event events[16 * MAX_WAITS];
static size_t event_count;
static size_t queue_count, patience;
static struct chore chores[64];
static size_t chore_count;
static uint64_t undone;
static _Atomic int callbacks;
/* Sub-buffers that do not overlap may be used at the same time. */
static struct half {
    struct node writer;
    struct waits readers;
} halves[MEMORIES][2];

void schedule_open(const struct app *app, bool out_of_order)
{
    context = app->context;
    queue_count = 1 + below(&style, MAX_QUEUES);
    patience = below(&style, 4);
    for (size_t i = 0; i < queue_count; i++) {
        queues[i].in_order = below(&style, 3) || !out_of_order;
        queues[i].handle =
            app_queue(app, (queues[i].in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) |
                               (below(&style, 4) ? 0 : CL_QUEUE_PROFILING_ENABLE));
    }
}

void follow_node(struct waits *waits, struct node node)
{
    for (size_t i = 0; i < waits->count; i++)
        if (waits->nodes[i].event == node.event && waits->nodes[i].queue == node.queue)
            return;
    EXPECT(waits->count < MAX_WAITS);
    if (node.event || node.queue)
        waits->nodes[waits->count++] = node;
}

static struct half *half_of(const struct place *place, unsigned i)
{
    return place->view == (i ? LOW_HALF : HIGH_HALF) ? NULL : &halves[place->memory][i];
}

void follow(struct waits *waits, const struct place *place, bool writes)
{
    for (unsigned i = 0; i < 2; i++) {
        const struct half *half = half_of(place, i);
        if (half)
            follow_node(waits, half->writer);
        for (size_t j = 0; half && writes && j < half->readers.count; j++)
            follow_node(waits, half->readers.nodes[j]);
    }
}

void note_access(struct node node, const struct place *place, bool writes)
{
    for (unsigned i = 0; i < 2; i++) {
        struct half *half = half_of(place, i);
        if (half && writes) {
            half->writer = node;
            half->readers.count = 0;
        } else if (half) {
            follow_node(&half->readers, node);
        }
    }
}

static cl_event keep(cl_event event)
{
    EXPECT(event_count < COUNT(events));
    return events[event_count++] = event;
}

struct node end_command(const struct command *command)
{
    if (command->event)
        keep(*command->event);
    return command->node;
}

/* A marker stands in for a command without an event, and so for all that its queue has by now. */
static struct node with_event(struct node node)
{
    for (size_t i = 0; !node.event && i < queue_count; i++) {
        if (queues[i].handle != node.queue)
            continue;
        CHECK(clEnqueueMarkerWithWaitList(node.queue, 0, NULL, &node.event));
        keep(node.event);
        node.chores = queues[i].chores;
    }
    return node;
}

static void flush_all(void)
{
    for (size_t i = 0; i < queue_count; i++)
        CHECK(clFlush(queues[i].handle));
}

static void perform(const struct chore *chore)
{
    chore->work(chore->context);
    CHECK(clSetUserEventStatus(chore->gate, CL_COMPLETE));
}

static void await(struct node node);

static void do_chores(uint64_t which)
{
    for (size_t i = 0; i < chore_count; i++) {
        if (!(which & undone & 1ULL << i))
            continue;
        undone &= ~(1ULL << i);
        await(chores[i].after);
        perform(&chores[i]);
    }
}

static void await(struct node node)
{
    do_chores(node.chores);
    if (!node.event)
        return;
    flush_all();
    CHECK(clWaitForEvents(1, &node.event));
}

void wait_for(struct waits *waits)
{
    while (waits->count)
        await(with_event(waits->nodes[--waits->count]));
}

void begin_command(struct command *command, struct waits *waits, enum blocking blocking)
{
    struct queue *queue = &queues[below(&style, queue_count)];
    bool relies_on_order = below(&style, 4) && queue->in_order;
    command->blocking = below(&style, 2 + 4 * patience) ? blocking == ALWAYS : blocking != NEVER;
    command->count = 0;
    for (; waits->count; waits->count--) {
        struct node node = waits->nodes[waits->count - 1];
        if (node.queue == queue->handle && (relies_on_order || !node.event))
            continue;
        node = with_event(node);
        queue->chores |= node.chores;
        command->list[command->count++] = node.event;
    }
    command->node = (struct node){.queue = queue->handle, .chores = queue->chores};
    command->event = below(&style, 3) || !queue->in_order ? &command->node.event : NULL;
    if (command->blocking) {
        do_chores(queue->chores);
        flush_all();
    }
}

static struct node join(struct waits *waits)
{
    if (waits->count <= 1)
        return waits->count ? with_event(waits->nodes[--waits->count]) : (struct node){0};
    struct command marker;
    begin_command(&marker, waits, NEVER);
    CHECK(clEnqueueMarkerWithWaitList(marker.node.queue, EVENTS(&marker)));
    return with_event(end_command(&marker));
}

static void CL_CALLBACK on_complete(cl_event event, cl_int state, void *chore)
{
    (void)event;
    EXPECT(state == CL_COMPLETE);
    perform(chore);
    free(chore);
    callbacks--;
}

struct node on_host(struct waits *waits, void (*work)(void *), void *data)
{
    size_t when = below(&style, 1 + 3 * patience);
    struct chore chore = {join(waits), NULL, work, data};
    /* Without patience, a program has no user event at all. */
    if (when == 0 || chore_count == COUNT(chores)) {
        await(chore.after);
        work(data);
        return (struct node){0};
    }
    chore.gate = keep(CREATE(clCreateUserEvent, context));
    struct node node = {.event = chore.gate, .chores = chore.after.chores};
    if (when % 2 && chore.after.queue) {
        struct chore *copy = malloc(sizeof *copy);
        EXPECT(copy);
        *copy = chore;
        callbacks++;
        CHECK(clSetEventCallback(chore.after.event, CL_COMPLETE, on_complete, copy));
    } else {
        undone |= 1ULL << chore_count;
        node.chores |= 1ULL << chore_count;
        chores[chore_count++] = chore;
    }
    return node;
}

static void finish(const struct queue *queue)
{
    do_chores(queue->chores);
    flush_all();
    CHECK(clFinish(queue->handle));
}

void schedule_stir(void)
{
    const struct queue *queue = &queues[below(&style, queue_count)];
    size_t choice = below(&style, 24);
    if (choice == 0)
        finish(queue);
    else if (choice == 1)
        CHECK(clEnqueueBarrierWithWaitList(queue->handle, 0, NULL, NULL));
    else if (choice < 6)
        CHECK(clFlush(queue->handle));
    else if (choice < 12 && chore_count)
        do_chores(1ULL << below(&style, chore_count));
    else if (choice == 12)
        schedule_finish();
}

void schedule_finish(void)
{
    do_chores(UINT64_MAX);
    for (size_t i = 0; i < queue_count; i++)
        finish(&queues[i]);
    while (callbacks)
        sched_yield();
    while (event_count)
        CHECK(clReleaseEvent(events[--event_count]));
    for (size_t i = 0; i < queue_count; i++)
        queues[i].chores = 0;
    memset(halves, 0, sizeof halves);
    chore_count = 0;
}
