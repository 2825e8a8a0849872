/* The allocations that have addresses, which are found by any address inside them. Any thread may
 * call these functions, without the state lock. */
#ifndef CLC_CAPTURE_MEMORY_POINTERS_H
#define CLC_CAPTURE_MEMORY_POINTERS_H

#include "capture/memory/allocation.h"

/* Takes over a new allocation whose flags are set, in place of any that it overlaps. */
void pointers_add(struct allocation *allocation);
/* The one that holds this address, held, or NULL. Without a context, of any. */
struct allocation *pointers_take(struct context *context, uint64_t address);
/* The same, or else the one that ends there: a pointer just past an end is legal C. */
struct allocation *pointers_take_pointee(struct context *context, uint64_t address);
/* Every one of the context, in order of address. The lock is not held during a visit. */
void pointers_visit(struct context *context, void (*visit)(struct allocation *, void *),
                    void *argument);
/* The app has freed the one that starts at this address. */
void pointers_forget(struct context *context, uint64_t address);
/* The app is about to: this also waits for a snapshot that is reading it. */
#define pointers_free(context, address) pointers_free_behind(context, address, NULL)
/* The same where it goes only after the commands that this queue has. */
void pointers_free_behind(struct context *context, uint64_t address, struct queue *queue);

enum pointee {
    POINTEE_OTHER,
    POINTEE_ALLOCATED, /* in one, or just past its end */
    POINTEE_FREED      /* in one of the last few that the app freed */
};
enum pointee pointers_classify(const struct context *context, uint64_t address);

/* The id of the allocation behind a buffer's handle or an address, or 0. */
uint64_t allocation_id_of(const void *handle);

/* Linux puts heaps, stacks and mappings between 2^46 and 2^48. */
static inline bool may_be_address(uint64_t word)
{
    return (word >> 46) - 1 < 3;
}

static inline uint64_t word_at(const void *bytes, size_t offset)
{
    uint64_t word;
    memcpy(&word, (const char *)bytes + offset, sizeof word);
    return word;
}

int compare_words(const void *left, const void *right);
/* Notes the words that look like addresses in bytes that nothing has written, which mean nothing.
 */
void pointers_note_junk(struct allocation *allocation, const void *bytes,
                        const struct blanks *blanks);

#endif
