/* Decides, for one launch, whether it made its NaNs and infinities or passed them on. It sees only
 * memory, so one that it writes while an input has one counts as passed on. One thread at a time.
 */
#ifndef CLC_ANALYSIS_NANS_JUDGE_H
#define CLC_ANALYSIS_NANS_JUDGE_H

#include "analysis/clang/types.h"
#include "analysis/nans/census.h"
#include "format/digests.h"

/* One of a launch's arrays. */
struct clc_judged {
    size_t operand;
    const char *unchecked; /* why its numbers were not looked at, or NULL */
    bool floats;           /* it was looked at, and has some */
    bool fresh;            /* as in a struct clc_elements */
    struct clc_census census;
    uint64_t digest; /* of what it held before, where the capture has only that */
    struct clc_judged_special {
        struct clc_some wrote;
        bool over_same; /* some of those had these very bits before, so it may have left them */
        bool constant;  /* they are a value that the app asked for */
        bool read;      /* those that it held before may have gone into the results */
        uint64_t tag;   /* for the caller */
    } of[CLC_SPECIALS];
};

struct clc_judge;

/* May correct the `held` and `junk` of an array's census, from what came before the launch. */
typedef clc_status (*clc_witness)(struct clc_judge *judge, struct clc_judged *array,
                                  const struct clc_elements *elements, enum clc_special kind);

/* Zero-initialise it, but for the first three members; clc_judge_free() ends it. */
struct clc_judge {
    struct clc_reader *reader;
    clc_witness witness; /* optional */
    /* Optional, in place of the capture's: the bytes of each of the view's allocations. */
    uint8_t *const *before, *const *after;
    /* The findings on the last launch. */
    struct clc_judged *arrays;
    size_t count;
    bool wrote_elsewhere; /* in memory that no argument points into */
    struct clc_judgement {
        bool wrote;
        const struct clc_judged *source; /* an array that it took them from, or NULL */
        bool junk;                       /* they were junk there */
    } of[CLC_SPECIALS];
    /* Private. */
    const struct clc_launch_view *view;
    struct clc_types types;
    struct clc_type type;
    struct clc_counter *counter;
    struct clc_buffer storage;
    struct clc_digests digests;
    struct clc_arena arena;
};

#define CLC_NO_TYPE "its type is not known"

CLC_CHECKED clc_status clc_judge_launch(struct clc_judge *judge,
                                        const struct clc_launch_view *view);
void clc_judge_free(struct clc_judge *judge);

/* Of the last launch. They last until the next call on the judge. */
struct clc_elements clc_judge_elements(struct clc_judge *judge, size_t operand);

#endif
