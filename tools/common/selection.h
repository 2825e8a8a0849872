/* The options that choose processes and launches. */
#ifndef CLC_TOOLS_COMMON_SELECTION_H
#define CLC_TOOLS_COMMON_SELECTION_H

#include "analysis/launches/selection.h"
#include "tools/common/options.h"

/* The struct of each group is the same struct clc_selection. */
extern const struct clc_option_group clc_process_option;  /* --process */
extern const struct clc_option_group clc_launch_options;  /* --process, --kernel, --range */
extern const struct clc_option_group clc_shard_option;    /* --shard */
extern const struct clc_option_group clc_distinct_option; /* --distinct */

#endif
