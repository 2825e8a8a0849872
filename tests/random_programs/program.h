/* A random program as plain data: what it does to which words, and nothing about when. Its meaning
 * is that of its operations in order; schedule.h lets them overlap wherever that keeps it. */
#ifndef CLC_TESTS_RANDOM_PROGRAM_H
#define CLC_TESTS_RANDOM_PROGRAM_H

#include "tests/apps/support/app.h"

enum {
    ROW = 64, /* words; so every view is aligned for any device */
    MAX_ROWS = 288,
    MAX_WORDS = ROW * MAX_ROWS,
    MEMORIES = 7,
    MAX_QUEUES = 4,
    MAX_OPERATIONS = 80,
};

enum memory_kind {
    BUFFER,
    IMAGE,
    COARSE_SVM,
    FINE_SVM
};

/* All of a memory, or of a buffer one of three sub-buffers. The last overlaps the other two. */
enum view {
    WHOLE,
    LOW_HALF,
    HIGH_HALF,
    MIDDLE,
    VIEWS
};

/* The first of an operation's words, from the start of the view, and the step between its rows. */
struct place {
    unsigned memory, view;
    size_t offset, pitch;
};

enum verb {
    CREATE_EMPTY, /* both release what was there */
    CREATE_FULL,
    WRITE,
    WRITE_MAPPED,
    POKE, /* the host stores to fine-grained SVM */
    FILL,
    READ,
    READ_MAPPED,
    UPDATE_MAPPED, /* reads, then writes */
    COPY,
    BOUNCE,        /* a read, then a write of the same host bytes */
    BOUNCE_MAPPED, /* a read into a mapping of the target */
    RELAY,         /* a bounce in which the host changes the bytes */
    SET,           /* kernels */
    ADD,
    SET_AND_LOOK, /* the host then loads the result from fine-grained SVM */
    VERBS
};

struct operation {
    enum verb verb;
    struct place from, to;
    size_t width, height;
    uint32_t value; /* a kernel's scalar, a pattern, or the seed of the host's words */
    size_t flipped; /* 1 more than the index of a host word that is planted */
    uint64_t style; /* seeds all choices that do not change the result; also names the operation */
};

struct program {
    enum memory_kind kinds[MEMORIES];
    size_t rows;
    bool late_reads; /* a read need not block */
    uint32_t bias;   /* a macro in the kernels' source */
    struct operation operations[MAX_OPERATIONS];
    size_t count;
    uint64_t style;
};

struct features {
    bool images, coarse, fine, out_of_order, late_reads;
};

static inline uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 31) * 0xd6e8feb86659fd93U;
    x = (x ^ x >> 29) * 0xd6e8feb86659fd93U;
    return x ^ x >> 32;
}

static inline size_t below(uint64_t *state, size_t limit)
{
    return mix(*state += 0x9e3779b97f4a7c15U) % limit;
}

static inline size_t view_start(const struct program *program, unsigned view)
{
    return program->rows * ROW / 4 * (view == HIGH_HALF ? 2 : view == MIDDLE);
}

static inline size_t view_size(const struct program *program, unsigned view)
{
    return program->rows * ROW / (view == WHOLE ? 1 : 2);
}

static inline bool has_source(enum verb verb)
{
    return verb >= READ;
}

static inline bool has_target(enum verb verb)
{
    return verb != READ && verb != READ_MAPPED;
}

/* draw.c */
void draw_program(struct program *program, uint64_t seed, struct features features);
/* Makes one change that alters the result, and returns its name. */
const char *plant_change(struct program *program, uint64_t seed);
bool is_possible(const struct program *program, const struct operation *operation);

/* model.c: the same program on the host. Zero-initialise it. */
struct model {
    uint32_t words[MEMORIES][MAX_WORDS];
    bool defined[MEMORIES][MAX_WORDS];
    uint32_t given[MAX_WORDS], seen[MAX_WORDS]; /* by the host in the latest operation, packed */
    uint64_t digest;
};

/* False, with nothing done, where it would read a word that nothing wrote. */
bool model_apply(struct model *model, const struct program *program,
                 const struct operation *operation);
uint64_t model_digest(const struct program *program);
/* A read-back's share of the digest, which is the sum of them. */
uint64_t digest_words(uint64_t name, const uint32_t *words, size_t count);

#endif
