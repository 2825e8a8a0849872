/* Makes a directory the capture of a run, or finds the one that already is. Other processes may
 * do the same at once. One thread at a time. */
#ifndef CLC_FORMAT_CLAIM_H
#define CLC_FORMAT_CLAIM_H

#include "format/capture.h"
#include "format/run/roster.h"

#include <limits.h>

struct clc_claim {
    const char *wanted; /* an absolute path */
    const char *run;
    const struct clc_run *description;   /* for a new capture's manifest */
    const struct clc_identity *identity; /* of a rank that asks to be admitted, or NULL */
    bool force, launcher;
    char base[PATH_MAX]; /* `wanted`, with its links followed */
    /* The result. `path` is `wanted`, or has a number added if another run is still writing. */
    char path[PATH_MAX];
    bool admitted, started, diverted;
};

/* Takes the role of a user of the capture, and of its launcher if asked, unless not admitted. */
CLC_CHECKED clc_status clc_claim(struct clc_claim *claim);

#endif
