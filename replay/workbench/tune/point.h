/* Works out what one combination of a space's choices means for a launch. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_TUNE_POINT_H
#define CLC_REPLAY_WORKBENCH_TUNE_POINT_H

#include "replay/workbench/tune/space.h"
#include "replay/workbench/variant.h"

/* Fill in the first four members, which must outlive it, and call clc_point_open(). */
struct clc_point {
    const struct clc_space *space;
    const struct clc_launch_view *view;
    const struct clc_edits *base; /* what every candidate starts from */
    struct clc_ranges start;      /* the ranges that the base comes to */

    /* As the latest clc_point_move() left them. */
    const struct clc_choice *choices[CLC_MAX_AXES];
    bool allowed; /* the constraints hold, and every size is defined and positive */
    struct clc_ranges ranges;

    /* Private. The axes come first, so that they hide an argument of the same name. */
    struct clc_variable *variables;
    size_t variable_count;
    struct clc_variable *of_axis[CLC_MAX_AXES]; /* NULL: its values are not integers */
    int64_t *arguments;
};

/* Reports any error in the space's expressions, with its file and line. */
CLC_CHECKED clc_status clc_point_open(struct clc_point *point, struct clc_reader *reader,
                                      struct clc_arena *arena);
/* `picks` has the index of a choice for each axis. */
CLC_CHECKED clc_status clc_point_move(struct clc_point *point, const uint32_t *picks);
/* Lets an axis stand for any of `count` choices, and works nothing out. */
void clc_point_narrow(struct clc_point *point, size_t axis, size_t first, size_t count);
/* False if the constraints fail however the axes are narrowed further. */
bool clc_point_may_be_allowed(const struct clc_point *point);
/* The base with this point's changes, and this work-group size unless it is NULL. The arena owns
 * the texts. */
CLC_CHECKED clc_status clc_point_edits(const struct clc_point *point, const uint64_t local[3],
                                       struct clc_arena *arena, struct clc_edits *edits);

/* How often the constraints may be evaluated. */
#define CLC_MAX_COMBINING_STEPS 10000000

/* Moves the point to each in turn, and calls `visit`. `picks` index the axes' choices. */
CLC_CHECKED clc_status clc_combine(struct clc_point *point,
                                   clc_status (*visit)(void *context, const uint32_t *picks),
                                   void *context);

#endif
