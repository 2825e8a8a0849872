/* Compares the memory of two launches, element by element. It reads only the chunks whose hashes
 * differ, a few at a time. A comparer belongs to one thread at a time. */
#ifndef CLC_ANALYSIS_COMPARE_COMPARE_H
#define CLC_ANALYSIS_COMPARE_COMPARE_H

#include "analysis/compare/memory_source.h"
#include "analysis/compare/rules.h"
#include "analysis/data/shape.h"
#include "format/launch.h"

#define CLC_MAX_SAMPLES 5

/* One element that differs. */
struct clc_mismatch {
    int64_t index;            /* in scalars from where the argument points; see clc_type.scalars */
    uint64_t offset;          /* in bytes from the start of the expected allocation */
    struct clc_member member; /* for clc_member_format() and clc_member_number() */
    uint64_t expected, actual;
    struct clc_shape at; /* the coordinates of its item; none unless it has two or more */
};

/* How one argument differs. It holds no pointer. */
struct clc_difference {
    int argument;   /* an operand; negative: memory that none leads to, or a read-back */
    char name[64];  /* "" where the driver gave none */
    char type[64];  /* of an item */
    char array[64]; /* "bfloat16[64,512]" where it has a label, else "" */
    bool written;   /* either launch changed this memory; otherwise it came in different */
    bool by_hash;   /* only hashes were saved, so nothing below is known */
    bool doubtful;  /* and unwritten bytes, padding or addresses may be all that differs */
    bool strict;    /* a tolerance or a rule was given, and cannot apply to hashes or to bytes */
    bool unordered; /* items were paired in any order; an index is the expected one's */
    bool exact;     /* a tolerance was given, and integers differ that it does not loosen */
    /* In bytes. Where they are not equal, only the common part was compared. */
    uint64_t expected_size, actual_size;
    uint64_t elements, count;  /* how many there are, and how many of them differ */
    uint64_t not_finite;       /* those of `count` with a NaN or an infinity on either side */
    uint64_t integers, opaque; /* those of `count` that are integers; bytes or pointers */
    uint64_t padding;          /* those of `count` that a kernel put in its type's padding */
    /* Over the rest of `count`. The relative error is infinite where 0 was expected. */
    double max_absolute, max_relative;
    uint64_t max_ulp;
    struct clc_mismatch samples[CLC_MAX_SAMPLES]; /* the first ones */
    size_t sample_count;
};

/* Zero-initialise it. It may be filled again and again; clc_differences_free() ends it. */
struct clc_differences {
    struct clc_difference *items; /* what a launch wrote comes first, then in order of argument */
    size_t count, capacity;
    size_t compared, ignored; /* how many arguments */
    bool identical;           /* no tolerance or rule was needed */
};

void clc_differences_free(struct clc_differences *differences);

/* One launch's memory, before or after it ran. */
struct clc_side {
    struct clc_reader *reader;
    const struct clc_launch_view *view; /* from clc_launch_load() */
    bool before;
    const struct clc_memory_source *source; /* optional: is read in place of the capture */
    /* Optional: how many bytes from this one on were written along with it, before the launch.
     * That tells where an input ends in a pool. */
    uint64_t (*written_from)(const struct clc_side *side, uint64_t allocation, uint64_t offset);
    void *context;
};

/* An allocation as the side has it before the launch, or after it. */
CLC_CHECKED clc_status clc_side_data(const struct clc_side *side,
                                     const struct clc_launch_memory *memory, bool before,
                                     struct clc_data *data);

struct clc_comparer;

/* The rules may be NULL. They, and every reader that is used, must outlive the comparer's use. */
CLC_CHECKED clc_status clc_comparer_create(const struct clc_tolerance *tolerance,
                                           struct clc_rules *rules, struct clc_comparer **comparer);
void clc_comparer_free(struct clc_comparer *comparer);

/* The padding that differed and was passed over, here and in workers forked since its creation. */
struct clc_skipped {
    uint64_t bytes;
    char kernel[64], name[64], type[64]; /* where the first was */
    char untyped[512]; /* why a program's types are unknown, if that mattered; else "" */
};

const struct clc_skipped *clc_comparer_skipped(const struct clc_comparer *comparer);

/* Compares what the arguments can see: a buffer's or an image's view, and all of an allocation that
 * is reached by a pointer; of a pool, what either launch changed. The sides agree if
 * `differences->count` is 0. */
CLC_CHECKED clc_status clc_compare_launch(struct clc_comparer *comparer,
                                          const struct clc_side *expected,
                                          const struct clc_side *actual,
                                          struct clc_differences *differences);

/* Some bytes that left an argument's memory, as those of a read-back did. */
struct clc_piece_pair {
    struct clc_data data[2]; /* expected and actual */
    uint64_t offset, size;   /* in both */
    /* The launch that last wrote them in each run. A view may be a stub that has no memory. */
    const struct clc_side *sides;
    const struct clc_side *writer; /* the one of these whose type and rules apply */
    int argument;                  /* of the writer; negative: bytes that rules know by `name` */
    const char *name;
    const struct clc_type *type; /* optional: of such bytes */
    int64_t position;            /* of byte `offset`, from where the argument points */
    const char *alias;           /* optional: another name that rules can pick */
};

/* Bytes that nothing wrote count like any others. An index counts from the argument's start. */
CLC_CHECKED clc_status clc_compare_pieces(struct clc_comparer *comparer,
                                          const struct clc_piece_pair *pieces,
                                          struct clc_differences *differences);

struct clc_observed {
    const struct clc_difference *difference;
    const struct clc_type *type;
    uint64_t item, items;       /* count items or pixels from the first that is compared */
    int64_t index, first_index; /* as in a struct clc_mismatch: its own, and that of that item */
    double absolute_error;
};

/* From now on, tells `observer` of every differing element of every comparison; NULL stops that. */
typedef void (*clc_observer)(const struct clc_observed *element, void *context);
void clc_comparer_observe(struct clc_comparer *comparer, clc_observer observer, void *context);

/* Outputs that are not the same bit for bit, for a caller that wants to look at every element. */
struct clc_survey {
    const struct clc_aim *target;
    const struct clc_type *type;
    const struct clc_policy *policy;
    const struct clc_difference *difference; /* under the rules */
    struct clc_comparer *comparer;
    const struct clc_subject *subject;
};

/* From now on, hands all such outputs to `surveyor`. They last until it returns. */
typedef clc_status (*clc_surveyor)(const struct clc_survey *survey, void *context);
void clc_comparer_survey(struct clc_comparer *comparer, clc_surveyor surveyor, void *context);
/* Takes them for this type. Visits each element that differs and that no rule ignores, and the
 * elements near it. */
typedef void (*clc_element_visitor)(const struct clc_lanes *group, uint32_t lane, uint64_t expected,
                                    uint64_t actual, void *context);
CLC_CHECKED clc_status clc_survey_scan(const struct clc_survey *survey, const struct clc_type *type,
                                       clc_element_visitor visit, void *context);

#endif
