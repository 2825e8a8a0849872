/* A kernel that works element by element passes on each NaN at its place. Once its launches have
 * shown that, one that it writes at another place is its own, whatever else it passes on. */
#ifndef CLC_ANALYSIS_NANS_SURPLUS_H
#define CLC_ANALYSIS_NANS_SURPLUS_H

#include "analysis/nans/sources.h"

/* Call it for each array in which a launch wrote some that count as passed on. */
CLC_CHECKED clc_status find_surplus(struct search *search, const struct clc_judged *output,
                                    enum clc_special kind, struct clc_some *surplus);

#endif
