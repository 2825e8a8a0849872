/* Pairs the launches of two processes. Whole runs are lined up by kernel name, order and hashes.
 * A trimmed or replayed capture holds only some launches, and each goes with the launch that has
 * the same number among those of its kernel, unless hashes show that others came or went. */
#ifndef CLC_ANALYSIS_DIFF_LINEUP_H
#define CLC_ANALYSIS_DIFF_LINEUP_H

#include "analysis/compare/rules.h"
#include "analysis/diff/window.h"
#include "base/dictionary.h"

/* Set the readers, of which one may be NULL, and the rules, and zero the rest. */
struct lineup {
    struct clc_reader *readers[2];
    struct clc_rules *rules; /* for kernels that were renamed, or may come and go */
    /* The current match, loaded in full on each side that has one. */
    struct match match;
    struct clc_launch_view views[2];
    bool recounted; /* the other run has more or fewer launches of its kernel than the excerpt's had
                     */
    /* Private. */
    bool loaded[2];
    uint64_t next[2], read[2];
    struct window window;
    struct clc_dictionary ordinals, partnered;
};

/* After the last match, neither side has a launch. */
CLC_CHECKED clc_status lineup_next(struct lineup *lineup);
void lineup_free(struct lineup *lineup);

/* Whether this stream has only some of a run's launches: a tool made it, or --keep-last. */
bool is_excerpt(const struct clc_reader *reader);

#endif
