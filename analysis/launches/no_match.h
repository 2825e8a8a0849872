/* Says why a selection holds no launch, and what to type instead. */
#ifndef CLC_ANALYSIS_LAUNCHES_NO_MATCH_H
#define CLC_ANALYSIS_LAUNCHES_NO_MATCH_H

#include "analysis/launches/selection.h"
#include "base/selector.h"

/* Always fails. `selector` is the selection's `kernel`, parsed. */
CLC_CHECKED clc_status clc_explain_no_match(struct clc_capture *capture,
                                            const struct clc_selection *selection,
                                            const struct clc_selector *selector);

#endif
