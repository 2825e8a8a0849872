/* Holds one device against another, launch by launch: in results, and in time. Each device is a
 * lane, with a worker of its own. For the main thread. */
#ifndef CLC_TOOLS_CLREPLAY_WORKBENCH_DEVICE_CONTRAST_H
#define CLC_TOOLS_CLREPLAY_WORKBENCH_DEVICE_CONTRAST_H

#include "tools/clreplay/attempt.h"
#include "tools/clreplay/workbench.h"

#define CONTRAST_MAX_ROUNDS 64

struct lane {
    struct clreplay_options options;
    struct clreplay clreplay;
    struct attempt attempt;
    struct clc_worker *worker;
    struct outcome outcome;        /* of the current launch */
    struct clc_buffer device;      /* its name and driver, once it has run something */
    struct clc_dictionary kernels; /* of struct contrast, against the first lane */
};

/* A later one hides an earlier one. */
enum contrast_result {
    CONTRAST_SAME,
    CONTRAST_UNKNOWN, /* it fails on both */
    CONTRAST_VARIES,  /* it differs from itself */
    CONTRAST_FIXED,   /* only this lane gives the recorded result */
    CONTRAST_CHANGED, /* neither does, and the two are not equal */
    CONTRAST_BROKEN,  /* only the first does */
    CONTRAST_FAILS,   /* it fails, crashes or hangs on this lane only */
};

/* Of all the launches of one kernel. */
struct contrast {
    uint64_t launches, timed;
    enum contrast_result result;
    uint64_t affected; /* launches with that result, and the first of them: */
    unsigned process;
    uint64_t id;
    const char *remark; /* in the workbench's arena, or NULL */
    size_t rounds;
    double ns[2]
             [CONTRAST_MAX_ROUNDS]; /* each round's sum over the launches: first lane, this lane */
};

struct contrast_times {
    struct clc_summary first, own, speedup; /* all zero where no launch was timed */
    enum clc_change change;
};

/* `lane` is all zero, and must not move. Close it in any case. */
CLC_CHECKED clc_status lane_open(struct lane *lane, struct workbench *workbench,
                                 const char *device);
void lane_close(struct lane *lane);

/* Adds the launch whose outcome both lanes hold to `lane`'s kernels. A crash while it is timed
 * becomes that lane's outcome. */
CLC_CHECKED clc_status contrast_launch(struct lane *first, struct lane *lane,
                                       const struct clc_walk *walk);
CLC_CHECKED clc_status contrast_times(const struct contrast *contrast,
                                      struct contrast_times *times);
/* Why it is not a match, in a few words, or "". */
void contrast_remark(const struct outcome *outcome, struct clc_buffer *text);

/* Presents, by kernel, how each later lane differs from the first. */
CLC_CHECKED clc_status device_table_print(struct lane *lanes, size_t count, struct clc_json *json);

#endif
