/* Finds what differs between two launches apart from their memory. */
#ifndef CLC_ANALYSIS_DIFF_CHANGES_H
#define CLC_ANALYSIS_DIFF_CHANGES_H

#include "analysis/clang/types.h"
#include "analysis/compare/compare.h"
#include "base/dictionary.h"

struct change {
    const char *what;              /* "source", "build options", "argument 2 (alpha)", "driver" */
    const char *expected, *actual; /* NULL for a text */
    const char *diff;              /* of a text, the first time that it is met; otherwise NULL */
    struct change *next;
};

/* Zero-initialise it. */
struct changes {
    struct change *first;
    struct clc_types types;
    /* Private. */
    struct clc_arena arena;
    struct clc_dictionary diffed;
    bool failed;
};

/* The list lasts until the next call. */
CLC_CHECKED clc_status changes_find(struct changes *changes, const struct clc_side sides[2]);
void changes_free(struct changes *changes);
/* Appends the hunks of a unified diff, cut short after a few hundred lines. */
void diff_lines(const char *expected, const char *actual, struct clc_buffer *out);

#endif
