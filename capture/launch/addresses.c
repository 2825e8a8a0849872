/* Finds addresses that a replay cannot give back, in what a launch reads and writes: those of the
 * host's own memory, and those of buffers. Any thread may call these. */
#include "capture/launch/ways.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define UNSAVED "a system pointer, or a buffer's stored address, to memory that was not saved"

/* A probe is a system call. */
enum {
    MAX_PROBES = 4096
};

enum finding {
    FOUND_NONE,
    FOUND_WORD, /* it may be a number, or padding beside one */
    FOUND_POINTER
};

bool addresses_may_be_in(const struct launch *launch, const struct allocation *allocation)
{
    if (allocation->record.kind == CLC_ALLOCATION_IMAGE || launch->pointer_uses == USES_KNOWN ||
        launch->pointer_uses & USES_NO_HOST_MEMORY)
        return false;
    bool is_argument = false, is_wide = false;
    for (size_t i = 0; i < launch->record.argument_count; i++) {
        bool same = launch->record.arguments[i].allocation == allocation->record.id;
        is_argument |= same;
        is_wide |= same && (i >= 64 || !(launch->narrow_arguments >> i & 1));
    }
    return launch->pointer_uses & USES_ADDRESS_AS_NUMBER ||
           (launch->pointer_uses & (USES_STORED_POINTERS | USES_POINTER_CASTS) &&
            (is_wide || !is_argument));
}

/* A GPU's driver reserves the addresses of its memory too, so this must not ask for access. */
static bool is_mapped(uint64_t address)
{
    unsigned char resident;
    return mincore(as_pointer(address & ~((uint64_t)getpagesize() - 1)), 1, &resident) == 0;
}

/* The padding after a narrow member may still hold the upper half of an old address. */
static bool is_surely_pointer(uint64_t word, unsigned uses)
{
    uint32_t low = (uint32_t)word, exponent = low >> 23 & 0xff;
    bool is_small = low + (1U << 20) < 1U << 21, is_float = exponent - 107 < 50;
    return uses & (USES_STORED_POINTERS | USES_POINTER_CASTS) && !(uses & USES_UNSEEN) &&
           low % 16 == 0 && !is_small && !(uses & USES_FLOAT_MEMBERS && is_float);
}

static enum finding search(const struct launch *launch, struct clc_bytes bytes,
                           struct clc_bytes junk)
{
    enum finding found = FOUND_NONE;
    size_t probes = 0;
    for (size_t at = 0; at + 8 <= bytes.size && probes < MAX_PROBES; at += 8) {
        uint64_t word = word_at(bytes.data, at);
        if (!may_be_address(word) ||
            (junk.size && bsearch(&word, junk.data, junk.size / 8, 8, compare_words)))
            continue;
        enum pointee pointee = pointers_classify(launch->queue->context, word);
        if (pointee == POINTEE_ALLOCATED || (probes++, !is_mapped(word)))
            continue;
        if (pointee != POINTEE_FREED && is_surely_pointer(word, launch->pointer_uses))
            return FOUND_POINTER;
        found = FOUND_WORD;
    }
    return found;
}

static void mark_input(enum finding found, struct clc_snapshot *record)
{
    record->unseen |= found == FOUND_POINTER;
    if (found == FOUND_POINTER)
        record->reason = "it is given " UNSAVED;
    /* A trace runs it all the same. */
    if (found)
        record->caveat = "it may follow " UNSAVED;
}

bool addresses_check_memory(const struct launch *launch, const struct allocation *allocation,
                            struct clc_bytes bytes, bool is_input, struct clc_snapshot *record)
{
    state_lock();
    struct clc_bytes junk = clc_buffer_bytes(&allocation->junk);
    state_unlock();
    enum finding found = search(launch, bytes, junk);
    if (is_input)
        mark_input(found, record);
    else if (found && !record->caveat)
        record->caveat = "it stores a buffer's address, which is another in each run";
    return found;
}

static bool values_may_lead_to_host(const struct launch *launch)
{
    return launch->pointer_uses & (USES_STORED_POINTERS | USES_POINTER_CASTS) &&
           !(launch->pointer_uses & USES_NO_HOST_MEMORY);
}

static bool is_in_reach(const struct launch *launch, uint64_t word)
{
    for (size_t i = 0; i < launch->reach_count; i++)
        if (word - launch->reach[i]->record.address <= launch->reach[i]->record.size)
            return true;
    return false;
}

bool addresses_may_be_among_values(const struct launch *launch)
{
    for (size_t i = 0; values_may_lead_to_host(launch) && i < launch->record.argument_count; i++) {
        struct clc_bytes value = launch->record.arguments[i].value;
        for (size_t at = 0; at + 8 <= value.size; at += 8)
            if (may_be_address(word_at(value.data, at)) &&
                !is_in_reach(launch, word_at(value.data, at)))
                return true;
    }
    return false;
}

uint64_t addresses_sum(const struct launch *launch, const struct allocation *allocation,
                       const void *bytes)
{
    const struct context *context = launch->queue->context;
    uint64_t sum = 0;
    if (!context->has_pointers || launch->pointer_uses == USES_KNOWN)
        return 0;
    for (size_t at = 0; at + 8 <= allocation->record.size; at += 8)
        if (may_be_address(word_at(bytes, at)) &&
            pointers_classify(context, word_at(bytes, at)) == POINTEE_ALLOCATED)
            sum += pointers_term(allocation->record.address + at, word_at(bytes, at));
    return sum;
}

void addresses_check_values(const struct launch *launch, struct clc_snapshot *record)
{
    if (!values_may_lead_to_host(launch))
        return;
    for (size_t i = 0; i < launch->record.argument_count; i++)
        if (i >= 64 || !(launch->narrow_arguments >> i & 1))
            mark_input(search(launch, launch->record.arguments[i].value, (struct clc_bytes){0}),
                       record);
}
