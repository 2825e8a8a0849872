/* Copies the bytes of what an app got back into a golden. One thread at a time. */
#ifndef CLC_ANALYSIS_SHARE_RESULTS_H
#define CLC_ANALYSIS_SHARE_RESULTS_H

#include "analysis/share/memory.h"

/* With its lines in order, since work-items print in none. */
CLC_CHECKED clc_status clc_copy_printed(struct clc_memory_copy *copy, struct clc_content *text);
/* Junk that the app need not have looked at becomes zeros. Where it read some, only the hash stays,
 * so that the junk is neither revealed nor passed over. */
CLC_CHECKED clc_status clc_copy_result_bytes(struct clc_memory_copy *copy,
                                             struct clc_result *result);

#endif
