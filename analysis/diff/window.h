/* The launches of two runs that still wait for a partner, and the choice of that partner. */
#ifndef CLC_ANALYSIS_DIFF_WINDOW_H
#define CLC_ANALYSIS_DIFF_WINDOW_H

#include "analysis/diff/signature.h"

/* How many launches of each run are looked at. Launches that moved further count as missing. */
#define WINDOW_SIZE 16384

enum side {
    EXPECTED,
    ACTUAL,
};

/* A launch of each side, or of just one. */
struct match {
    bool has[2];
    uint64_t ids[2];
};

/* Zero-initialise it. */
struct window {
    struct waiting *queues[2];
    size_t counts[2];
    struct likes *likes;
    uint64_t passed; /* how many pairs were made while the oldest actual launch waited */
};

CLC_CHECKED clc_status window_add(struct window *window, enum side side, uint64_t id,
                                  const struct signature *signature);
/* Takes the next match out of a window that is not empty. `longer` is the side that has more
 * launches to come. */
struct match window_take(struct window *window, enum side longer);
void window_free(struct window *window);

#endif
