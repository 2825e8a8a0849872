/* The marker ranges that are open now. Any thread may call these functions. */
#include "capture/host/markers/markers.h"

#include "capture/launch/launch.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

/* An app that never closes its ranges would otherwise make every launch's record grow. */
#define MAX_NAMES_OF_LAUNCH 64

struct range {
    struct clc_marker marker;
    const void *stack;
    int depth;
    struct range *outer;       /* pushed before it by the same thread */
    struct range *prev, *next; /* in `spans` or `nested` */
    char name[];
};

static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS struct range *spans, *nested;
static PER_PROCESS atomic_size_t span_count;
static _Thread_local struct range *innermost;

static void forget_in_child(void)
{
    innermost = NULL;
}
AT_MOMENT(MOMENT_IN_CHILD, 2, forget_in_child)

static void write_marker(struct range *range)
{
    if (range->marker.end_ns)
        return;
    range->marker.end_ns = recorder_now();
    backlog_marker(&range->marker);
}

static void end_open_ranges(void)
{
    backlog_flush();
    pthread_mutex_lock(&lock);
    for (struct range *range = spans; range; range = range->next)
        write_marker(range);
    for (struct range *range = nested; range; range = range->next)
        write_marker(range);
    pthread_mutex_unlock(&lock);
}

AT_MOMENT(MOMENT_ENDING, 2, end_open_ranges)

static struct range *range_begin(struct range **list, enum clc_marker_kind kind, const char *name,
                                 uint64_t call)
{

    size_t size = strlen(name) + 1;
    struct range *range = track_alloc(1, sizeof *range + size);
    if (!range)
        return NULL;
    range->marker = (struct clc_marker){.call = call,
                                        .kind = kind,
                                        .thread = (uint32_t)gettid(),
                                        .name = memcpy(range->name, name, size),
                                        .start_ns = recorder_now()};
    pthread_mutex_lock(&lock);
    DL_APPEND(*list, range);
    pthread_mutex_unlock(&lock);
    return range;
}

static void range_end(struct range *range)
{
    write_marker(range);
    free(range);
}

static struct range **find_top(const void *stack)
{
    struct range **link = &innermost;
    while (*link && (*link)->stack != stack)
        link = &(*link)->outer;
    return link;
}

int ranges_push(const void *stack, const char *name, uint64_t call)
{
    struct range *range = range_begin(&nested, CLC_MARKER_NESTED, name, call);
    if (!range)
        return -1;
    const struct range *top = *find_top(stack);
    range->stack = stack;
    range->depth = top ? top->depth + 1 : 0;
    range->outer = innermost;
    innermost = range;
    return range->depth;
}

int ranges_pop(const void *stack)
{
    struct range **link = find_top(stack);
    struct range *range = *link;
    if (!range)
        return -1;
    *link = range->outer;
    pthread_mutex_lock(&lock);
    DL_DELETE(nested, range);
    pthread_mutex_unlock(&lock);
    int depth = range->depth;
    range_end(range);
    return depth;
}

uint64_t ranges_start(const char *name, uint64_t call)
{
    if (!range_begin(&spans, CLC_MARKER_SPAN, name, call))
        return 0;
    span_count++;
    return call + 1;
}

void ranges_stop(uint64_t id)
{
    pthread_mutex_lock(&lock);
    /* From the newest, which is the likeliest to end. The list's head links back to its tail. */
    struct range *range = spans ? spans->prev : NULL;
    while (range && range->marker.call + 1 != id)
        range = range == spans ? NULL : range->prev;
    if (range) {
        DL_DELETE(spans, range);
        span_count--;
    }
    pthread_mutex_unlock(&lock);
    if (range)
        range_end(range);
}

/* Copies into the arena the names of the ranges that hold this thread: every started range of the
 * process, then those that this thread pushed, outermost first. */
static size_t ranges_open(struct clc_arena *arena, const char ***names)
{
    *names = NULL;
    backlog_flush();
    if (!innermost && span_count == 0)
        return 0;

    const struct range *found[MAX_NAMES_OF_LAUNCH];
    size_t count = 0;
    for (const struct range *range = innermost; range && count < CLC_COUNT(found);
         range = range->outer)
        found[count++] = range;
    pthread_mutex_lock(&lock);
    for (const struct range *range = spans ? spans->prev : NULL; range && count < CLC_COUNT(found);
         range = range == spans ? NULL : range->prev)
        found[count++] = range;

    const char **copies = clc_arena_array(arena, count + 1, sizeof *copies);
    size_t copied = 0;
    for (; copies && copied < count; copied++) {
        const char *name = found[count - 1 - copied]->name;
        copies[copied] = clc_arena_copy(arena, name, strlen(name));
        if (!copies[copied])
            break;
    }
    pthread_mutex_unlock(&lock);
    *names = copies;
    return copied;
}

__attribute__((constructor)) static void observe_launches(void)
{
    launch_open_ranges = ranges_open;
}
