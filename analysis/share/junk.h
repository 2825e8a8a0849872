/* Finds the bytes of an allocation that nothing wrote: whatever the heap held before. A capture
 * knows only which bytes still equal the first ones seen, and a kernel may have written an equal
 * value, by chance or because the memory was recycled from an equal launch. So this weighs the
 * evidence, without running anything. One thread at a time. */
#ifndef CLC_ANALYSIS_SHARE_JUNK_H
#define CLC_ANALYSIS_SHARE_JUNK_H

#include "analysis/share/copy_store.h"
#include "analysis/types/element.h"
#include "format/launch.h"

struct clc_types;

/* Set the reader, and zero the rest. */
struct clc_junk_finder {
    struct clc_reader *reader;
    /* For a golden, whose bytes must not depend on the junk: single bytes that are equal no more
     * often than chance has it count as written, not as doubtful. */
    bool decisive;
    struct clc_dictionary shapes, allocations;
    uint64_t indexed; /* the launches below this */
    struct clc_launch_view view;
    struct clc_buffer scratch;
};

struct clc_junk_question {
    const struct clc_launch_view *view;
    const struct clc_launch_memory *memory;
    const struct clc_data *before, *after; /* with `after`, it is about what the launch left */
    size_t unit;                           /* the size of a scalar: 1, 2, 4 or 8 */
};

/* Whether some of the bytes in question were not zero at first, so that there may be junk. */
CLC_CHECKED clc_status clc_junk_possible(struct clc_junk_finder *finder, uint64_t launch,
                                         const struct clc_launch_memory *memory, bool *possible);
/* Fills two empty sets of spans. Bytes that are zero anyway may be in neither. */
CLC_CHECKED clc_status clc_junk_find(struct clc_junk_finder *finder,
                                     const struct clc_junk_question *question,
                                     struct clc_buffer *junk, struct clc_buffer *doubtful);
/* Both steps, for the memory as recorded. `junk` is filled only if there is some. */
CLC_CHECKED clc_status clc_junk_in(struct clc_junk_finder *finder,
                                   const struct clc_launch_view *view,
                                   const struct clc_launch_memory *memory, bool after, size_t unit,
                                   struct clc_buffer *junk);
/* results.c. Adds the junk in a piece of a result, counted from the start of the result. */
CLC_CHECKED clc_status clc_junk_in_piece(struct clc_junk_finder *finder, struct clc_types *types,
                                         const struct clc_result *result,
                                         const struct clc_piece *piece,
                                         struct clc_launch_view *view, struct clc_buffer *junk);
/* Whether no launch before this one could have written to the allocation. */
CLC_CHECKED clc_status clc_junk_untouched(struct clc_junk_finder *finder, uint64_t launch,
                                          uint64_t allocation, bool *untouched);
/* The size of the smallest scalar in a type. */
size_t clc_junk_unit(const struct clc_type *type);
void clc_junk_finder_free(struct clc_junk_finder *finder);

#endif
