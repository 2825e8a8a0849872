#include "capture/launch/search.h"

#include "base/dictionary.h"
#include "capture/launch/order/await.h"
#include "capture/memory/reading.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    WORD = sizeof(uint64_t),
    WHOLE_SIZE = 1 << 20, /* no pool is this small, so such an allocation is searched whole */
    GAP = 4 << 10,        /* in a larger one, so many bytes without a pointer end a search */
    STEP = 64 << 10,
    MAX_READ = 64 << 20,
    MAX_RETURNS = 64, /* stored pointers that are followed into memory that is reached already */
    MAX_GAINED = 1 << 30,
    MAX_NEIGHBOUR = 16 << 20,
    FIRST_SEARCHES = 2,
    MAX_DOUBTS = 4096, /* that copies add to, between two saved launches */
};

static const char beyond_bound[] =
    "its memory holds the addresses of more than the 1 GiB that capture follows";

struct place {
    struct allocation *allocation; /* the launch holds it */
    uint64_t address;
    bool is_argument;
};

struct search {
    struct launch *launch;
    struct clc_buffer places;
    struct clc_address_map searched;
    uint64_t read, gained;
    uint64_t sum; /* of the pointers that it has met in the device's memory, and their places */
    unsigned returns;
    uint64_t lowest_left, highest_left; /* of the pointers beyond MAX_RETURNS; 0 without any */
    bool found;
    bool only_notes; /* the places are not the launch's, so it gains nothing */
    struct clc_span run;
};

/* What a kernel's first launches have shown. */
struct habit {
    unsigned searches, era;
    bool found;
};

/* A place where a launch or a copy may have left pointers, which the next launch looks at. */
struct doubt {
    uint64_t address;
    uint64_t kernel; /* whose habit that would be, or 0 */
};

/* Locked. */
static PER_PROCESS struct clc_dictionary habits; /* by kernel */
static PER_PROCESS struct clc_address_map noted; /* runs of stored pointers */
static PER_PROCESS struct clc_buffer doubts;

static PER_PROCESS atomic_uint era; /* of the habits */
/* Of this thread's last search, if its launch may store pointers; else 0. */
static _Thread_local uint64_t last_sum;

static uint64_t end_of(const struct allocation *allocation)
{
    return allocation->record.address + allocation->record.size;
}

static void note_run(struct clc_span run)
{
    if (!run.size)
        return;
    uint64_t first = run.offset, end = first + run.size;
    state_lock();
    const struct clc_address_range *before = clc_address_map_pointee(&noted, first);
    const struct clc_address_range *after = clc_address_map_pointee(&noted, end);
    first = before ? before->address : first;
    end = after ? after->address + after->size : end;
    bool lost = !clc_address_map_add(&noted, first, end - first, &noted);
    state_unlock();
    if (lost)
        recorder_fail(clc_no_memory());
}

/* A pointer lies at `address`. A search that starts anywhere in a run must come upon one. */
static void extend_run(struct clc_span *run, uint64_t address)
{
    if (address - (run->offset + run->size) > GAP / 2) {
        note_run(*run);
        run->offset = address;
    }
    run->size = address + WORD - run->offset;
}

/* The addresses that a search from this place begins with. */
static struct clc_span start_of(struct place place)
{
    const struct clc_allocation *record = &place.allocation->record;
    return record->size <= WHOLE_SIZE ? (struct clc_span){record->address, record->size}
                                      : (struct clc_span){place.address, GAP};
}

static void add_argument(struct clc_buffer *places, const struct launch *launch, uint64_t address)
{
    struct allocation *found = pointers_take(launch->queue->context, address);
    if (found && launch_reaches(launch, found))
        clc_buffer_append(places, &(struct place){found, address, true}, sizeof(struct place));
    object_drop(found);
}

static void list_arguments(const struct launch *launch, struct clc_buffer *places)
{
    for (size_t i = 0; i < launch->record.argument_count; i++) {
        const struct clc_argument *argument = &launch->record.arguments[i];
        for (size_t at = 0; at + WORD <= argument->value.size; at++)
            if (word_at(argument->value.data, at) >> 32 &&
                !(word_at(argument->value.data, at) >> 56))
                add_argument(places, launch, word_at(argument->value.data, at));
        for (size_t j = 0; argument->allocation && j < launch->direct_count; j++)
            if (launch->reach[j]->record.id == argument->allocation)
                add_argument(places, launch, launch->reach[j]->record.address + argument->offset);
    }
}

/* What the launch reaches in another way, such as a variable, is searched from its start. */
static void list_places(const struct launch *launch, struct clc_buffer *places)
{
    list_arguments(launch, places);
    const size_t count = places->size / sizeof(struct place);
    for (size_t i = launch->direct_count; i < launch->reach_count; i++) {
        size_t at = 0;
        while (at < count &&
               ((struct place *)(void *)places->data)[at].allocation != launch->reach[i])
            at++;
        if (at == count)
            clc_buffer_append(
                places, &(struct place){launch->reach[i], launch->reach[i]->record.address, false},
                sizeof(struct place));
    }
}

/* The start of one allocation may be meant as the end of another. */
static void add_neighbour(struct launch *launch, struct place place)
{
    const struct clc_allocation *record = &place.allocation->record;
    struct allocation *before = place.address == record->address
                                    ? pointers_take(launch->queue->context, place.address - 1)
                                    : NULL;
    if (before && before->record.size <= MAX_NEIGHBOUR && before->record.kind == record->kind &&
        !before->unsupported)
        launch_reach(launch, before);
    else
        object_drop(before);
}

/* Takes over the hold. What lies just where an argument points is seldom junk, so it `is_free`. */
static void follow(struct search *search, struct allocation *target, uint64_t address, bool is_free)
{
    struct launch *launch = search->launch;
    bool is_new = !launch_reaches(launch, target);
    uint64_t cost = is_new && !is_free ? target->record.size : 0;
    const char *refusal = target->unsupported                  ? target->unsupported
                          : search->gained + cost > MAX_GAINED ? beyond_bound
                                                               : NULL;
    if (refusal) {
        launch->record.caveat = launch->record.caveat ? launch->record.caveat : refusal;
        launch->record.cut_short = true;
        object_drop(target);
        return;
    }
    search->gained += cost;
    launch_reach(launch, target);
    if (launch->memory.failed || (!is_new && (target->record.size <= WHOLE_SIZE ||
                                              clc_address_map_find(&search->searched, address))))
        return;
    if (is_new || search->returns++ < MAX_RETURNS) {
        clc_buffer_append(&search->places, &(struct place){target, address, false},
                          sizeof(struct place));
    } else {
        search->lowest_left = search->lowest_left ? MIN(search->lowest_left, address) : address;
        search->highest_left = MAX(search->highest_left, address);
    }
}

/* The nodes of a list point ahead, to where the search has come since. */
static bool has_left_places(const struct search *search)
{
    const struct clc_address_range *range =
        clc_address_map_pointee(&search->searched, search->lowest_left);
    return search->read >= MAX_READ ||
           (search->lowest_left && (!range || search->highest_left > range->address + range->size));
}

/* Follows the words from `first` up to `*stop`, which moves on with each pointer. */
static void scan(struct search *search, struct place place, uint64_t first, struct clc_bytes bytes,
                 uint64_t *stop)
{
    struct context *context = search->launch->queue->context;
    state_lock();
    uint64_t low = context->pointers.lowest, span = context->pointers.highest - low;
    state_unlock();
    for (size_t at = 0; at + WORD <= bytes.size && first + at < *stop; at += WORD) {
        uint64_t word = word_at(bytes.data, at);
        struct allocation *target =
            word - low > span + 1 ? NULL : pointers_take_pointee(context, word);
        if (!target)
            continue;
        search->found = true;
        search->sum += place.allocation->fine_grained ? 0 : pointers_term(first + at, word);
        *stop = MAX(*stop, first + at + WORD + GAP);
        if (search->only_notes) {
            extend_run(&search->run, first + at);
            object_drop(target);
        } else {
            follow(search, target, word, place.is_argument && first + at == place.address);
        }
    }
}

static bool read_and_scan(struct search *search, struct place place, struct clc_span span,
                          uint64_t *stop)
{
    struct allocation *from = place.allocation;
    struct view view = view_of(from, span.offset - from->record.address, span.size);
    struct queue *queue = search->launch->queue;
    struct chain chain = {.queue = queue, .keeps_fences = !queue->in_order};
    struct reading reading = {from, .way = WAY_NONE};
    if (!from->host_readable)
        reading_copy(&reading, &chain, &view, true);
    bool arrived = from->host_readable || (queue_finish(queue) == 0 && !chain.error);
    if (arrived)
        scan(search, place, span.offset,
             (struct clc_bytes){from->host_readable ? view.handle : reading.data, span.size}, stop);
    reading_end(&reading, queue);
    chain_free(&chain);
    search->read += span.size;
    return arrived;
}

static void search_from(struct search *search, struct place place)
{
    struct clc_span start = start_of(place);
    uint64_t end = end_of(place.allocation), first = roundup(start.offset, WORD), at = first;
    uint64_t stop = start.offset + start.size;
    if (clc_address_map_find(&search->searched, MIN(stop, end) - 1) &&
        clc_address_map_find(&search->searched, first))
        return;
    if (!allocation_begin_read(place.allocation))
        return;
    for (size_t step = start.size; at < MIN(stop, end) && search->read < MAX_READ; step = STEP) {
        struct clc_span span = {at, MIN(step, end - at)};
        if (!read_and_scan(search, place, span, &stop))
            break;
        at += span.size;
    }
    allocation_end_read(place.allocation);
    if (at <= first)
        return;
    uint64_t size = MIN(at, stop) - first;
    search->launch->memory.failed |= !clc_address_map_add(&search->searched, first, size, search);
    state_lock();
    while (!search->found && clc_address_map_take(&noted, first, size))
        continue;
    state_unlock();
}

/* With the lock. NULL: out of memory. */
static struct habit *habit_of(uint64_t kernel)
{
    habits.value_size = sizeof(struct habit);
    struct habit *habit = clc_dictionary_add(&habits, &kernel, sizeof kernel);
    if (habit && habit->era != era)
        *habit = (struct habit){.era = era, .found = habit->found};
    return habit;
}

void launch_search_anew(void)
{
    era++;
}

static uint64_t settle_doubts(struct launch *launch)
{
    struct search search = {.launch = launch, .only_notes = true};
    state_lock();
    struct clc_buffer taken = doubts;
    doubts = (struct clc_buffer){0};
    state_unlock();
    for (size_t i = 0; i < taken.size / sizeof(struct doubt); i++) {
        struct doubt doubt = ((struct doubt *)(void *)taken.data)[i];
        struct place place = {pointers_take(launch->queue->context, doubt.address), doubt.address,
                              false};
        search.found = false;
        if (place.allocation && !place.allocation->unsupported)
            search_from(&search, place);
        object_drop(place.allocation);
        state_lock();
        struct habit *habit = search.found && doubt.kernel ? habit_of(doubt.kernel) : NULL;
        if (habit)
            habit->found = true;
        state_unlock();
    }
    note_run(search.run);
    launch->memory.failed |= taken.failed;
    clc_buffer_free(&taken);
    clc_address_map_free(&search.searched);
    return search.sum;
}

/* Junk would make a habit of every kernel in time, so only the first launches count. */
static void learn(const struct search *search)
{
    uint64_t kernel = search->launch->record.kernel;
    state_lock();
    struct habit *habit = habit_of(kernel);
    bool is_new = habit && habit->searches < FIRST_SEARCHES;
    if (is_new) {
        habit->searches++;
        habit->found |= search->found;
    }
    const struct place *places = (const void *)search->places.data;
    bool may_store = !habit || is_new || habit->found || search->found;
    last_sum = may_store ? search->sum | 1 : 0;
    for (size_t i = 0; may_store && i < search->places.size / sizeof *places; i++)
        if (!places[i].allocation->fine_grained)
            clc_buffer_append(&doubts, &(struct doubt){places[i].address, is_new ? kernel : 0},
                              sizeof(struct doubt));
    state_unlock();
}

void launch_search(struct launch *launch, bool may_read)
{
    struct search search = {.launch = launch};
    last_sum = 0;
    if (may_read)
        settle_doubts(launch);
    list_places(launch, &search.places);
    for (size_t i = 0; i < search.places.size / sizeof(struct place); i++) {
        struct place place = ((struct place *)(void *)search.places.data)[i];
        if (!place.allocation->unsupported && (may_read || place.allocation->host_readable))
            search_from(&search, place);
    }
    for (size_t i = 0; i < search.places.size / sizeof(struct place); i++)
        add_neighbour(launch, ((struct place *)(void *)search.places.data)[i]);
    launch->memory.failed |= search.places.failed;
    launch->record.cut_short |= has_left_places(&search);
    if (may_read)
        learn(&search);
    clc_buffer_free(&search.places);
    clc_address_map_free(&search.searched);
}

bool launch_changed_pointers(struct launch *launch, struct fence *event)
{
    return last_sum && await_command(launch->queue, event) &&
           (settle_doubts(launch) | 1) != last_sum;
}

bool launch_needs_search(struct launch *launch)
{
    if (!launch->queue->backend->allows_any_pointer || launch->pointer_uses == USES_KNOWN)
        return false;
    state_lock();
    const struct habit *habit = habit_of(launch->record.kernel);
    bool needs = !habit || habit->found || habit->searches < FIRST_SEARCHES || doubts.size,
         has_notes = noted.count;
    state_unlock();
    /* The host writes to managed memory with no call. */
    for (size_t i = 0; i < launch->reach_count; i++)
        needs |= launch->reach[i]->fine_grained && !launch->reach[i]->host_readable;
    if (needs || !has_notes)
        return needs;
    struct clc_buffer places = {0};
    list_places(launch, &places);
    state_lock();
    for (size_t i = 0; i < places.size / sizeof(struct place); i++) {
        struct clc_span start = start_of(((struct place *)(void *)places.data)[i]);
        needs |= clc_address_map_overlaps(&noted, start.offset, start.size);
    }
    state_unlock();
    needs |= places.failed;
    clc_buffer_free(&places);
    return needs;
}

/* A table starts where its upload does, so the rest of a long one is left alone. */
void pointers_note_bytes(const struct allocation *allocation, uint64_t offset, const void *bytes,
                         size_t size)
{
    const struct clc_address_map *known = &allocation->context->pointers;
    uint64_t first = allocation->record.address + offset;
    struct clc_span run = {0};
    state_lock();
    uint64_t low = known->lowest, span = known->highest - low;
    state_unlock();
    for (size_t at = -first % WORD; at + WORD <= MIN(size, WHOLE_SIZE); at += WORD) {
        if (word_at(bytes, at) - low > span + 1)
            continue;
        state_lock();
        bool is_pointer = clc_address_map_pointee(known, word_at(bytes, at));
        state_unlock();
        if (is_pointer)
            extend_run(&run, first + at);
    }
    note_run(run);
}

void pointers_note_unknown(uint64_t target)
{
    state_lock();
    if (doubts.size < MAX_DOUBTS * sizeof(struct doubt))
        clc_buffer_append(&doubts, &(struct doubt){target, 0}, sizeof(struct doubt));
    state_unlock();
}

void pointers_note_copy(uint64_t source, uint64_t target, uint64_t size)
{
    state_lock();
    bool may_point = doubts.size || clc_address_map_overlaps(&noted, source, size);
    state_unlock();
    if (may_point)
        pointers_note_unknown(target);
}
