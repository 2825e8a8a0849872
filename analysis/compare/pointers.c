#include "analysis/compare/pointers.h"

#include "analysis/data/operand.h"

#include <stdlib.h>
#include <string.h>

#define MAX_BOOK_BYTES ((size_t)32 << 20)
/* Freed addresses are handed out again, so several allocations may have held one. */
#define MAX_CANDIDATES 16

struct extent {
    uint64_t address, size;
    uint64_t partner; /* the actual address, in a list of pairs */
};

static int by_address(const void *left, const void *right)
{
    const struct extent *a = left, *b = right;
    const uint64_t keys[][2] = {
        {a->address, b->address}, {a->size, b->size}, {a->partner, b->partner}};
    for (size_t i = 0; i < CLC_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void sort_extents(struct clc_buffer *list)
{
    struct extent *extents = (struct extent *)list->data;
    size_t count = list->size / sizeof *extents, kept = 0;
    if (count)
        qsort(extents, count, sizeof *extents, by_address);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || by_address(&extents[kept - 1], &extents[i]) != 0)
            extents[kept++] = extents[i];
    list->size = kept * sizeof *extents;
}

const struct clc_argument *clc_partner_argument(const struct clc_launch_view *expected,
                                                size_t index, const struct clc_launch_view *actual)
{
    const char *name = clc_launch_parameter(expected, index)->name;
    bool inner = index >= expected->launch.argument_count;
    size_t count = inner ? actual->operand_count : actual->launch.argument_count;
    for (size_t i = 0; *name && i < count; i++)
        if (strcmp(name, clc_launch_parameter(actual, (index + i) % count)->name) == 0)
            return &actual->launch.arguments[(index + i) % count];
    return index < count && !inner ? &actual->launch.arguments[index] : NULL;
}

static bool is_argument(const struct clc_launch_view *view, uint64_t allocation)
{
    for (size_t i = 0; i < view->launch.argument_count; i++)
        if (view->launch.arguments[i].allocation == allocation)
            return true;
    return false;
}

/* Lists a launch's memory in order of creation, with no partners yet. */
static struct clc_memory_pair *list_memory(const struct clc_launch_view *view,
                                           struct clc_buffer *list)
{
    clc_buffer_clear(list);
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        struct clc_memory_pair pair = {memory, NULL, !is_argument(view, memory->allocation.id)};
        clc_buffer_append(list, &pair, sizeof pair);
    }
    return (struct clc_memory_pair *)list->data;
}

static const struct clc_launch_memory *partner_by_argument(const struct clc_launch_view *expected,
                                                           uint64_t allocation,
                                                           const struct clc_launch_view *actual)
{
    size_t index = 0;
    while (expected->launch.arguments[index].allocation != allocation)
        index++;
    const struct clc_argument *partner = clc_partner_argument(expected, index, actual);
    return partner ? clc_launch_memory(actual, partner->allocation) : NULL;
}

/* Gives each indirect allocation the oldest of its size that is left on the other side. */
static void pair_by_size(struct clc_memory_pair *pairs, size_t count,
                         struct clc_memory_pair *others, size_t other_count, bool with_guessed)
{
    for (size_t i = 0, first = 0; i < count; i++) {
        if (!pairs[i].indirect || (pairs[i].expected->guessed && !with_guessed))
            continue;
        while (first < other_count && !others[first].indirect)
            first++;
        for (size_t j = first; !pairs[i].actual && j < other_count; j++) {
            if (others[j].indirect && (with_guessed || !others[j].expected->guessed) &&
                others[j].expected->allocation.size == pairs[i].expected->allocation.size) {
                others[j].indirect = false;
                pairs[i].actual = others[j].expected;
            }
        }
    }
}

enum likeness {
    BY_SYMBOL,
    BY_CHANGE,
    BY_ID,
    LIKENESS_COUNT,
};

static bool is_like(const struct clc_launch_memory *a, const struct clc_launch_memory *b,
                    enum likeness likeness)
{
    if (strcmp(a->allocation.symbol, b->allocation.symbol) != 0)
        return false;
    if (likeness == BY_SYMBOL)
        return *a->allocation.symbol;
    return a->allocation.size == b->allocation.size &&
           (likeness == BY_ID ? a->allocation.id == b->allocation.id
                              : clc_memory_changed(a) && clc_memory_changed(b));
}

/* Pools all have the same few sizes, and junk leads to some in one run only. Their arrays may lie
 * at other places in each run, so each pair of pointers is added to `addresses` too. */
static void pair_pools(struct clc_memory_pair *pairs, const struct clc_launch_view *expected,
                       struct clc_memory_pair *others, const struct clc_launch_view *actual,
                       struct clc_buffer *addresses)
{
    for (size_t i = 0; i < expected->operand_count; i++) {
        const struct clc_argument *own = &expected->launch.arguments[i];
        const struct clc_argument *partner = clc_partner_argument(expected, i, actual);
        const struct clc_launch_memory *a = clc_launch_memory(expected, own->allocation);
        const struct clc_launch_memory *b =
            partner ? clc_launch_memory(actual, partner->allocation) : NULL;
        if (a && b && a->allocation.address)
            clc_buffer_append(addresses,
                              &(struct extent){a->allocation.address + own->offset,
                                               a->allocation.size - own->offset,
                                               b->allocation.address + partner->offset},
                              sizeof(struct extent));
        if (!a || !b || pairs[a - expected->memory].actual ||
            (i >= expected->launch.argument_count && own->offset != partner->offset))
            continue;
        pairs[a - expected->memory].actual = b;
        others[b - actual->memory].actual = a;
    }
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        for (size_t i = 0; i < expected->memory_count; i++) {
            for (size_t j = 0; !pairs[i].actual && j < actual->memory_count; j++) {
                if (others[j].actual || !is_like(pairs[i].expected, others[j].expected, likeness))
                    continue;
                pairs[i].actual = others[j].expected;
                others[j].actual = pairs[i].expected;
            }
        }
    }
}

clc_status clc_pointers_pair(struct clc_pointers *pointers, const struct clc_side *expected,
                             const struct clc_side *actual)
{
    struct clc_reader *readers[] = {expected->reader, actual->reader};
    for (size_t side = 0; side < 2; side++) {
        pointers->books[side].read &= pointers->books[side].reader == readers[side];
        pointers->books[side].reader = readers[side];
    }
    pointers->anywhere = false;
    struct clc_buffer list = {0};
    struct clc_memory_pair *pairs = list_memory(expected->view, &pointers->pairs);
    struct clc_memory_pair *others = list_memory(actual->view, &list);
    bool failed = list.failed || pointers->pairs.failed;
    clc_buffer_clear(&pointers->addresses);
    bool pools = clc_launch_uses_pools(&expected->view->launch);
    if (pools && !failed)
        pair_pools(pairs, expected->view, others, actual->view, &pointers->addresses);
    /* A stray word may lead to an allocation in one run only, so what the app named comes first. */
    for (int guessed = 0; !failed && !pools && guessed < 2; guessed++)
        pair_by_size(pairs, expected->view->memory_count, others, actual->view->memory_count,
                     guessed);
    for (size_t i = 0; !failed && i < expected->view->memory_count; i++) {
        const struct clc_allocation *allocation = &pairs[i].expected->allocation;
        if (!pairs[i].indirect && !pools)
            pairs[i].actual = partner_by_argument(expected->view, allocation->id, actual->view);
        if (!allocation->address || !pairs[i].actual)
            continue;
        struct extent extent = {allocation->address, allocation->size,
                                pairs[i].actual->allocation.address};
        clc_buffer_append(&pointers->addresses, &extent, sizeof extent);
    }
    clc_buffer_free(&list);
    sort_extents(&pointers->addresses);
    return failed ? clc_no_memory() : clc_buffer_status(&pointers->addresses);
}

static const struct clc_buffer *read_book(struct clc_address_book *book)
{
    struct clc_cursor *cursor;
    if (book->read)
        return &book->entries;
    book->read = true;
    clc_buffer_clear(&book->entries);
    if (clc_failed(clc_cursor_open(book->reader, CLC_KIND_BIT(CLC_RECORD_ALLOCATION), &cursor)))
        return &book->entries;
    for (struct clc_record record;
         book->entries.size < MAX_BOOK_BYTES && clc_cursor_next(cursor, &record);) {
        const struct clc_allocation *allocation = record.data;
        struct extent extent = {allocation->address, allocation->size, 0};
        if (extent.address)
            clc_buffer_append(&book->entries, &extent, sizeof extent);
    }
    clc_cursor_close(cursor);
    sort_extents(&book->entries);
    return &book->entries;
}

/* The extents that `address` lies in, or just past the end of. */
static size_t find_extents(const struct clc_buffer *list, uint64_t address,
                           const struct extent *found[MAX_CANDIDATES])
{
    const struct extent *extents = (const struct extent *)list->data;
    size_t low = 0, high = list->size / sizeof *extents, count = 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (extents[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = 1; i <= MAX_CANDIDATES && i <= low; i++)
        if (address - extents[low - i].address <= extents[low - i].size)
            found[count++] = &extents[low - i];
    return count;
}

static bool same_place(struct clc_pointers *pointers, uint64_t expected, uint64_t actual)
{
    const struct extent *mine[MAX_CANDIDATES], *theirs[MAX_CANDIDATES];
    size_t count = find_extents(&pointers->addresses, expected, mine);
    for (size_t i = 0; i < count; i++)
        if (actual - mine[i]->partner == expected - mine[i]->address)
            return true;
    if (count)
        return false;

    /* The launch cannot reach it, so it has no partner: the same offset and size must do. */
    count = find_extents(read_book(&pointers->books[0]), expected, mine);
    size_t others = count ? find_extents(read_book(&pointers->books[1]), actual, theirs) : 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < others; j++)
            if (mine[i]->size == theirs[j]->size &&
                expected - mine[i]->address == actual - theirs[j]->address)
                return true;
    return false;
}

void clc_pointers_align(struct clc_pointers *pointers, const uint8_t *expected, uint8_t *actual,
                        size_t size)
{
    bool any =
        pointers->addresses.size || (pointers->anywhere && read_book(&pointers->books[0])->size);
    for (size_t at = 0; any && at + 8 <= size; at += 8) {
        uint64_t mine, theirs;
        memcpy(&mine, expected + at, 8);
        memcpy(&theirs, actual + at, 8);
        /* Addresses have their top byte all clear, or on some devices all set. */
        bool plausible = (uint8_t)((mine >> 56) + 1) <= 1 && mine >= 4096;
        if (mine != theirs && plausible && same_place(pointers, mine, theirs))
            memcpy(actual + at, &mine, 8);
    }
}

void clc_pointers_free(struct clc_pointers *pointers)
{
    clc_buffer_free(&pointers->pairs);
    clc_buffer_free(&pointers->addresses);
    for (size_t side = 0; side < 2; side++)
        clc_buffer_free(&pointers->books[side].entries);
}
