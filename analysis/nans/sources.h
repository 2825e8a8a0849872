/* Traces the NaNs and infinities in a launch's inputs to their origins. A tag is an origin's index
 * plus 1. */
#ifndef CLC_ANALYSIS_NANS_SOURCES_H
#define CLC_ANALYSIS_NANS_SOURCES_H

#include "analysis/nans/nans.h"

struct search {
    struct clc_judge judge; /* comes first, so that its witness finds the rest */
    struct clc_nans *nans;
    const struct clc_launch_view *view;
    unsigned process;
    bool wants_all; /* no launches were selected */
    /* Of the process. */
    struct clc_history *history;
    struct clc_buffer writes;          /* in the order of their launches */
    struct clc_dictionary written;     /* the allocations among them */
    struct clc_dictionary commands;    /* the tags of those that are origins */
    struct clc_dictionary harmless;    /* see acquit.h */
    struct clc_dictionary elementwise; /* see surplus.h */
    struct clc_dictionary traced;      /* what elements' trails have led to */
};

static inline struct clc_nan_origin *origin_at(const struct search *search, uint64_t tag)
{
    return (struct clc_nan_origin *)search->nans->storage.data + (tag - 1);
}

/* Completes it with the launch and the array. */
CLC_CHECKED clc_status add_origin(struct search *search, const struct clc_judged *array,
                                  enum clc_special kind, struct clc_nan_origin origin,
                                  uint64_t *tag);
/* Those that the launch wrote to the array have this origin. */
CLC_CHECKED clc_status note_written(struct search *search, const struct clc_judged *array,
                                    enum clc_special kind, uint64_t tag);
/* The judge's witness: it tags the array. */
CLC_CHECKED clc_status trace_sources(struct clc_judge *judge, struct clc_judged *array,
                                     const struct clc_elements *elements, enum clc_special kind);
/* Finds out whether those that no later launch had were dropped, or read back. */
CLC_CHECKED clc_status find_fates(struct search *search);
void forget_sources(struct search *search);

#endif
