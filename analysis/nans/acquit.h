/* An input may hold NaNs that do no harm, as marks for missing data or in a table's unused rows.
 * Memory does not show what a kernel read, but its earlier launches do show what it lets be. */
#ifndef CLC_ANALYSIS_NANS_ACQUIT_H
#define CLC_ANALYSIS_NANS_ACQUIT_H

#include "analysis/nans/sources.h"

/* Call it for each launch that was judged. It takes back the verdict that the launch passed them
 * on, if its kernel has had the same ones and written none, and now writes one where its inputs are
 * finite. */
CLC_CHECKED clc_status acquit_inputs(struct search *search, enum clc_special kind, bool *acquitted);

#endif
