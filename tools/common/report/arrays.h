/* Puts arrays into a page, for its viewer. An array goes in whole while there is room, then as an
 * overview, and at last only with its counts of NaN and Inf. For the main thread. */
#ifndef CLC_TOOLS_COMMON_REPORT_ARRAYS_H
#define CLC_TOOLS_COMMON_REPORT_ARRAYS_H

#include "analysis/data/array.h"
#include "analysis/share/junk.h"
#include "tools/common/report/page.h"

/* What stands in place of an array's number. page/types.d.ts has them too. */
enum clc_page_lack {
    CLC_PAGE_NO_MEMORY = -1,
    CLC_PAGE_NOT_SAVED = -2,
    CLC_PAGE_NO_ROOM = -3,
    CLC_PAGE_UNWRITTEN = -4,
    CLC_PAGE_UNREADABLE = -5,
};

struct clc_page_array {
    struct clc_array array; /* in the shape that it is to have */
    bool important;         /* it may use the room that is kept back */
    const float *errors;    /* optional: one for each scalar; an overview keeps the largest */
    /* Optional: the operand that it is. Bytes that nothing wrote are then left out, because they
     * hold what the app's heap did. */
    struct clc_junk_finder *finder;
    const struct clc_launch_view *view;
    size_t index;
    bool after;
    const struct clc_buffer *junk; /* optional, for another array: spans of such bytes */
    bool gather;                   /* its label's order is wanted, and not that of its memory */
};

/* Gives a flat array the shape of a launch that has one work-item for each item. */
void clc_page_guess_shape(struct clc_array *array, const struct clc_launch *launch);
/* Whether another array of this size would be looked at. */
bool clc_page_has_room(const struct clc_page *page, uint64_t size, bool important);
/* Whether it would also be drawn. */
bool clc_page_can_draw(const struct clc_page *page, uint64_t size, bool important);
/* The array's number, or an enum clc_page_lack. Equal arrays share a number. */
int64_t clc_page_array(struct clc_page *page, const struct clc_page_array *given);

#endif
