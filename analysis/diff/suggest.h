/* For each argument, member and lane, the tightest rule that two runs pass. One thread at a time.
 */
#ifndef CLC_ANALYSIS_DIFF_SUGGEST_H
#define CLC_ANALYSIS_DIFF_SUGGEST_H

#include "analysis/compare/compare.h"
#include "base/dictionary.h"

#include <stdio.h>

#define CLC_NEED_RUNGS 5

/* How two good runs differ in one lane of one member. Zero-initialise it. */
struct clc_need {
    bool differs, not_finite, odd; /* `odd`: a value that is no likely float differs */
    double absolute, relative;
    double rest[CLC_NEED_RUNGS]; /* the atol that is left beside an rtol of 1e-6, 1e-5, ... */
    uint64_t ulp;
    double exponents, values; /* a sum and a count, of the expected values that are not 0 */
};

void clc_need_add(struct clc_need *need, const struct clc_member *member, uint64_t expected,
                  uint64_t actual);
void clc_need_merge(struct clc_need *need, const struct clc_need *other);
/* Gives a tolerance with just one kind of bound where that will do. Where every tolerance would
 * pass wrong results too, it returns the reason; else NULL. */
const char *clc_need_tolerance(const struct clc_need *need, enum clc_scalar scalar,
                               struct clc_tolerance *tolerance);

/* What one argument of one kernel needs, when it has one type. */
struct argument {
    const char *kernel, *name; /* a read-back that is ruled on its own has no kernel */
    struct clc_type type;
    bool guessed;   /* it is declared as bytes, and holds this type */
    bool unwritten; /* the app reads back bytes of it that nothing wrote */
    const char *hopeless;
    uint64_t agreed; /* so many of its first elements always did, if that is most of them */
    struct clc_need (*lanes)[CLC_MAX_LANES]; /* for each member; a long array has only lane 0 */
    struct clc_need padding;                 /* that is data, and no lane */
    struct clc_buffer ordinals;              /* of its launches: struct clc_range */
};

/* Zero-initialise it. All of it is private. */
struct clc_suggestion {
    FILE *out;
    struct clc_dictionary arguments;
    struct clc_dictionary types; /* how many of those have each kernel and name */
    struct clc_arena arena;
    struct argument scanned;
    struct clc_need scanned_lanes[CLC_MAX_MEMBERS][CLC_MAX_LANES];
};

static inline uint32_t lanes_of(const struct clc_member *member)
{
    return member->count > CLC_MAX_LANES ? 1 : member->count + (member->count == 3);
}

/* From now on, it learns from all that the comparer compares. */
void clc_suggestion_start(struct clc_suggestion *suggestion, struct clc_comparer *comparer);
/* For bytes of a read-back that differ, and that nothing wrote. */
CLC_CHECKED clc_status clc_suggest_unwritten(struct clc_suggestion *suggestion,
                                             const struct clc_owner *owner);
/* Repeats the comparer's `rules` first. Warns of all that it ignores. */
void clc_suggestion_write(struct clc_suggestion *suggestion, const struct clc_rules *rules,
                          FILE *out);
void clc_suggestion_free(struct clc_suggestion *suggestion);

#endif
