/* What an array holds, in a few numbers. One thread at a time, as for the array. */
#ifndef CLC_ANALYSIS_DATA_FIGURES_H
#define CLC_ANALYSIS_DATA_FIGURES_H

#include "analysis/data/array.h"

/* Of one member, over all items. The extremes and the mean are of the finite values. */
struct clc_figures {
    uint64_t finite, nan, infinite;
    uint64_t min, max; /* for clc_member_format() */
    double mean;
};

/* Fills the figures of each member of the array's type. */
CLC_CHECKED clc_status clc_array_figures(const struct clc_array *array,
                                         struct clc_figures figures[CLC_MAX_MEMBERS]);
/* Counts, for each member, the scalars that differ between two versions of one argument. */
CLC_CHECKED clc_status clc_array_changes(const struct clc_array *before,
                                         const struct clc_array *after,
                                         uint64_t changed[CLC_MAX_MEMBERS]);

#endif
