/* Says why a selection holds no launch, and what to type instead. */
#ifndef CLC_TOOLS_COMMON_NO_MATCH_H
#define CLC_TOOLS_COMMON_NO_MATCH_H

#include "base/selector.h"
#include "tools/common/selection.h"

/* Always fails. `selector` is the selection's `kernel`, parsed. */
CLC_CHECKED clc_status clc_explain_no_match(struct clc_capture *capture,
                                            const struct clc_selection *selection,
                                            const struct clc_selector *selector);

#endif
