/* The parts that turn a program into OpenCL calls. For the main thread. */
#ifndef CLC_TESTS_RANDOM_PLAY_H
#define CLC_TESTS_RANDOM_PLAY_H

#include "tests/random_programs/schedule.h"

#define WORD sizeof(uint32_t)

extern struct app app;
extern struct program program;

/* memory.c */
extern struct memory {
    cl_mem views[VIEWS];
    uint32_t *svm;
} memories[MEMORIES];
/* Replaces the memory. Returns whether it now holds `words`, which may be NULL. */
bool memory_create(const struct place *place, const uint32_t *words);

/* host.c: rows of words in the host's reach. */
struct rows {
    uint32_t *start;
    size_t pitch;
    size_t owned; /* bytes of pages that are the rows' own */
};
struct rows rows_create(const struct operation *operation, size_t padding);
/* Once `waits` have ended, the host checks that the rows hold `seen`, stores `given`, and gives
 * their pages back. Each of the three is optional. */
struct node rows_touch(struct waits *waits, const struct operation *operation, struct rows rows,
                       const uint32_t *seen, const uint32_t *given, bool release);
/* Of all that the host has checked. */
extern _Atomic uint64_t digest;

/* transfers.c: each enqueues one command behind `waits`. */
struct node enqueue_transfer(struct waits *waits, const struct operation *operation, bool write,
                             struct rows rows);
struct node enqueue_copy(struct waits *waits, const struct operation *operation);
struct node enqueue_fill(struct waits *waits, const struct operation *operation);
struct node enqueue_map(struct waits *waits, const struct operation *operation,
                        const struct place *place, cl_map_flags flags, struct rows *rows);
struct node enqueue_unmap(struct waits *waits, const struct place *place, struct rows rows);

/* play.c */
void play_open(struct features features);
/* `model` has just applied the operation. */
void play(const struct operation *operation, const struct model *model);

static inline enum memory_kind kind_of(const struct place *place)
{
    return program.kinds[place->memory];
}

static inline cl_mem object_of(const struct place *place)
{
    return memories[place->memory].views[place->view];
}

/* NULL where it is not SVM. */
static inline uint32_t *pointer_of(const struct place *place)
{
    return kind_of(place) > IMAGE ? memories[place->memory].svm + place->offset : NULL;
}

#endif
