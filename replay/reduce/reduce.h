/* Shrinks a launch's source, range and data while it keeps failing in the same way or, if it does
 * not fail, keeps giving the same outputs. One thread at a time. */
#ifndef CLC_REPLAY_REDUCE_REDUCE_H
#define CLC_REPLAY_REDUCE_REDUCE_H

#include "replay/reduce/probe.h"

struct clc_launch_size {
    uint64_t source; /* bytes, with its headers; 0 where the program is not one source */
    uint64_t work_items;
    uint64_t data; /* bytes of its inputs that are not zero */
};

struct clc_reduction {
    struct clc_failure failure;
    struct clc_launch_size first, best;
    uint64_t trials;
    double timeout;      /* after which the launch counted as hanging */
    const char *step;    /* what is being shrunk */
    bool needs_junk;     /* bytes that nothing wrote could not all go */
    bool pools_in_doubt; /* other arrays of its pools may be left */
    bool cut_short;      /* by the budget */
};

struct clc_reduce_options {
    struct clc_probe_options probe;
    double budget; /* seconds */
    /* Called after every trial. `better` is the specimen if it is the best so far, else NULL. */
    clc_status (*tried)(void *context, struct clc_specimen *better);
    void *context;
};

/* `view` comes from clc_launch_load(), and is changed. `reduction` is kept up to date. */
CLC_CHECKED clc_status clc_reduce(struct clc_reader *reader, struct clc_launch_view *view,
                                  const struct clc_reduce_options *options,
                                  struct clc_reduction *reduction);

#endif
