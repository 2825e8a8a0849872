/* Follows pointers that are stored in SVM. The specification asks an app to declare where they
 * lead, but on a CPU they work undeclared. */
#include "capture/backends/opencl/launch/launch.h"

#include <stdlib.h>

struct search {
    struct allocation **live; /* by address */
    bool *reached;
    size_t count, unreached;
};

static int compare_to_allocation(const void *address, const void *item)
{
    const struct clc_allocation *record = &(*(struct allocation *const *)item)->record;
    uint64_t value = *(const uint64_t *)address;
    return value < record->address ? -1 : value - record->address >= record->size;
}

/* The allocation at this address, the first time that it is met. */
static struct allocation *meet(struct search *search, uint64_t address)
{
    struct allocation **found = bsearch(&address, search->live, search->count,
                                        sizeof(struct allocation *), compare_to_allocation);
    if (!found || search->reached[found - search->live])
        return NULL;
    search->reached[found - search->live] = true;
    search->unreached--;
    return *found;
}

static void scan(struct search *search, struct launch *launch, struct allocation *from)
{
    if (!from->host_readable || !allocation_begin_read(from))
        return;
    const struct clc_allocation *last = &search->live[search->count - 1]->record;
    uint64_t low = search->live[0]->record.address, span = last->address + last->size - low, word;
    for (size_t at = 0; at + sizeof word <= from->record.size; at += sizeof word) {
        memcpy(&word, (const char *)from->object.handle + at, sizeof word);
        if (word - low < span)
            launch_reach(launch, object_hold(meet(search, word)));
    }
    allocation_end_read(from);
}

void launch_follow_pointers(struct launch *launch)
{
    if (!launch->queue->context->has_pointers)
        return;
    struct clc_buffer all = {0};
    pointers_take_all(launch->queue->context, &all);
    struct search search = {(struct allocation **)(void *)all.data,
                            .count = all.size / sizeof(struct allocation *)};
    search.reached = clc_arena_array(&launch->arena, search.count, sizeof *search.reached);
    search.unreached = search.reached ? search.count : 0;
    size_t count;
    struct allocation **memory = launch_memory(launch, &count);
    size_t known = count;
    for (size_t i = 0; search.unreached && i < count; i++)
        meet(&search, memory[i]->record.address);
    for (size_t i = 0; search.unreached && i < count; i++) {
        scan(&search, launch, memory[i]);
        memory = launch_memory(launch, &count);
    }
    launch->guessed_count += count - known;
    for (size_t i = 0; i < search.count; i++)
        object_drop(search.live[i]);
    clc_buffer_free(&all);
}
