/* Makes a capture of some launches, with only what they need. One thread at a time. */
#ifndef CLC_ANALYSIS_TRIM_TRIM_H
#define CLC_ANALYSIS_TRIM_TRIM_H

#include "analysis/launches/selection.h"
#include "analysis/share/copy.h"

struct clc_trimmed {
    uint64_t kept, unreplayable; /* launches */
    char reason[256];            /* why the first of the latter cannot be replayed */
};

/* Makes the directory `path` a finished capture. It sets `all_launches` in the plan. */
CLC_CHECKED clc_status clc_trim(struct clc_capture *capture, const struct clc_selection *selection,
                                struct clc_copy_plan *plan, const char *path,
                                struct clc_trimmed *result);

#endif
