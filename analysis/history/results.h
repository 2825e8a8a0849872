/* All that a process got back from its devices: what it read, what kernels left in memory that it
 * shares with them, and what they printed. A whole run's results are worked out from its calls, and
 * a trimmed one's are records. One thread at a time; the reader must outlive them. */
#ifndef CLC_ANALYSIS_HISTORY_RESULTS_H
#define CLC_ANALYSIS_HISTORY_RESULTS_H

#include "format/launch.h"

struct clc_results;

/* Read-backs come first, in the order of their calls. It is quicker for a caller that has seen all
 * launches to be `plain`: their API saves memory, and none writes unseen. */
CLC_CHECKED clc_status clc_results_open(struct clc_reader *reader, bool plain,
                                        struct clc_results **results);
void clc_results_close(struct clc_results *results);
size_t clc_results_count(const struct clc_results *results);

/* A result without its pieces, at no cost. */
const struct clc_result *clc_results_peek(const struct clc_results *results, size_t index);
/* Whether it is a map for writing only, of which older captures kept nothing. */
bool clc_results_write_only(const struct clc_results *results, size_t index);
/* With pieces that cover all of it. */
CLC_CHECKED clc_status clc_results_get(struct clc_results *results, size_t index,
                                       struct clc_arena *arena, struct clc_result *result);
/* A piece has all that its launch was given to write. This looks for the launch that changed these
 * very bytes, where the capture can tell. */
CLC_CHECKED clc_status clc_results_writer(struct clc_results *results, size_t index,
                                          struct clc_span bytes, struct clc_arena *arena,
                                          struct clc_piece *piece);
/* To memory that no capture holds. The process then has a result of size 0 that says so. */
bool clc_launch_writes_unseen(const struct clc_launch *launch);

static inline bool clc_result_printed(const struct clc_result *result)
{
    return result->kind == CLC_RESULT_LINES || result->kind == CLC_RESULT_TEXT;
}

/* A piece's launch in full, or if the stream lacks it, just enough to find its argument's type and
 * rules. The kernel's name is "" where there is no launch. The piece must outlive the view's use.
 */
CLC_CHECKED clc_status clc_piece_view(struct clc_reader *reader, const struct clc_piece *piece,
                                      struct clc_launch_view *view);
/* Where a piece lies in the memory of its launch, whose view is loaded. NULL: nowhere. */
const struct clc_launch_memory *clc_piece_memory(const struct clc_piece *piece,
                                                 struct clc_launch_view *view, uint64_t *offset);

#endif
