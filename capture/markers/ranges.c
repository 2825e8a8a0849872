#include "capture/markers/ranges.h"

#include "capture/core/recorder.h"
#include "capture/core/stack.h"
#include "capture/markers/journal.h"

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

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct range *spans, *nested;
static atomic_size_t span_count;
static _Thread_local struct range *innermost;

static void lock_ranges(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_ranges(void)
{
    pthread_mutex_unlock(&lock);
}

static void forget_in_child(void)
{
    spans = nested = innermost = NULL;
    span_count = 0;
    unlock_ranges();
}

static void write_marker(struct range *range)
{
    if (range->marker.end_ns)
        return;
    range->marker.end_ns = recorder_now();
    journal_marker(&range->marker);
}

__attribute__((destructor)) static void end_open_ranges(void);
STACK_ROOMY(end_open_ranges)
{
    if (!recorder_started())
        return;
    journal_flush();
    lock_ranges();
    for (struct range *range = spans; range; range = range->next)
        write_marker(range);
    for (struct range *range = nested; range; range = range->next)
        write_marker(range);
    unlock_ranges();
}

static void watch_forks(void)
{
    pthread_atfork(lock_ranges, unlock_ranges, forget_in_child);
}

static struct range *range_begin(struct range **list, enum clc_marker_kind kind, const char *name,
                                 uint64_t call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);

    size_t size = strlen(name) + 1;
    struct range *range = calloc(1, sizeof *range + size);
    if (!range) {
        recorder_fail(clc_no_memory());
        return NULL;
    }
    range->marker = (struct clc_marker){.call = call,
                                        .kind = kind,
                                        .thread = (uint32_t)gettid(),
                                        .name = memcpy(range->name, name, size),
                                        .start_ns = recorder_now()};
    lock_ranges();
    DL_APPEND(*list, range);
    unlock_ranges();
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
    lock_ranges();
    DL_DELETE(nested, range);
    unlock_ranges();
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
    lock_ranges();
    /* From the newest, which is the likeliest to end. The list's head links back to its tail. */
    struct range *range = spans ? spans->prev : NULL;
    while (range && range->marker.call + 1 != id)
        range = range == spans ? NULL : range->prev;
    if (range) {
        DL_DELETE(spans, range);
        span_count--;
    }
    unlock_ranges();
    if (range)
        range_end(range);
}

size_t ranges_open(struct clc_arena *arena, const char ***names)
{
    *names = NULL;
    journal_flush();
    if (!innermost && span_count == 0)
        return 0;

    const struct range *found[MAX_NAMES_OF_LAUNCH];
    size_t count = 0;
    for (const struct range *range = innermost; range && count < CLC_COUNT(found);
         range = range->outer)
        found[count++] = range;
    lock_ranges();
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
    unlock_ranges();
    *names = copies;
    return copied;
}
