/* What the files of the comparer share: its state, and the comparison of one argument. */
#ifndef CLC_ANALYSIS_COMPARE_COMPARER_H
#define CLC_ANALYSIS_COMPARE_COMPARER_H

#include "analysis/clang/types.h"
#include "analysis/compare/pool.h"
#include "analysis/compare/region.h"

struct clc_comparer {
    struct clc_tolerance tolerance;
    struct clc_rules *rules;
    struct clc_types types;
    struct clc_pointers pointers;
    struct clc_region_buffers *buffers;
    struct clc_answers *answers;
    struct clc_padding *padding;
    struct clc_pool *pool;
    struct clc_skipped *skipped;
    clc_observer observer;
    clc_surveyor surveyor;
    void *observer_context, *surveyor_context;
};

/* One argument, or other memory, of both sides. */
struct clc_subject {
    struct clc_aim target;
    const char *name; /* as a difference shows them */
    int argument;
    struct clc_region region; /* of the part that both sides have */
    uint64_t sizes[2];
    uint64_t slack; /* bytes after the region that may complete its last item */
    bool pooled;    /* its allocation holds other arrays too */
    bool reshaped;  /* images that cannot be compared pixel by pixel */
    bool moved;     /* its address is not the same, so pointers stored in it may not be */
    bool written;   /* either launch changed it */
    bool output;    /* so it is judged here, whatever an earlier launch's rules said of it */
    /* The launch that has it, or that last wrote it, and as which argument. A side's view may be
     * NULL, and its argument negative. */
    struct clc_side sides[2];
    int arguments[2];
    const struct clc_type *type;         /* NULL: that of the argument, or else bytes */
    const struct clc_piece_pair *pieces; /* NULL unless it is these */
    uint64_t places[2];                  /* of their first byte, in each side's allocation */
};

CLC_CHECKED clc_status clc_compare_subject(struct clc_comparer *comparer,
                                           const struct clc_subject *subject,
                                           struct clc_differences *differences);
void clc_differences_clear(struct clc_differences *differences);
/* Says what rules know the subject by. `name` is for memory that is no argument. */
void clc_subject_aim(struct clc_subject *subject, const char *name);

/* digests.c: clc_compare_launch() for captures made with --memory digests. */
CLC_CHECKED clc_status clc_compare_digests(struct clc_comparer *comparer,
                                           const struct clc_side *const sides[2],
                                           struct clc_differences *differences);

/* answers.c: whether these contents passed as a launch's output, so that kernels that only read
 * them need no rule; with `accept`, they have. The last runs a tally, unless it knows the outcome.
 */
struct clc_answers *clc_answers_create(void);
void clc_answers_free(struct clc_answers *answers);
bool clc_answers_accepted(struct clc_answers *answers, const struct clc_region *region,
                          bool accept);
CLC_CHECKED clc_status clc_answers_tally(struct clc_comparer *comparer,
                                         const struct clc_region *region, struct clc_tally *tally);

/* padding.c: whether padding that differs is data. Ready it for each tally. Free it with free(). */
struct clc_padding *clc_padding_create(void);
void clc_padding_ready(struct clc_comparer *comparer, const struct clc_subject *subject,
                       struct clc_tally *tally);

/* count.c: the larger of the two numbers that the sides hold where a rule's `count` says. */
CLC_CHECKED clc_status clc_subject_count(struct clc_comparer *comparer,
                                         const struct clc_subject *subject,
                                         const struct clc_list_count *counter, uint64_t *count);

/* list.c: tallies the region with each actual item beside an expected one that it agrees with. */
CLC_CHECKED clc_status clc_compare_unordered(struct clc_region_buffers *buffers,
                                             const struct clc_region *region,
                                             struct clc_tally *tally);

#endif
