/* Inside the reducer: its state, and the steps that shrink a specimen. */
#ifndef CLC_REPLAY_REDUCE_REDUCER_H
#define CLC_REPLAY_REDUCE_REDUCER_H

#include "replay/reduce/outline.h"
#include "replay/reduce/reduce.h"

struct clc_reducer {
    const struct clc_reduce_options *options;
    struct clc_reduction *reduction;
    struct clc_specimen specimen;
    struct clc_probe probe;
    bool private;    /* the specimen holds what no result may */
    double deadline; /* of this step */
    /* For a launch that does not fail: its results, and 1 for each byte it is known to write. */
    struct clc_mirror outputs, written;
    struct clc_buffer printed;
    /* The source, the parts that are gone for good, and the text of the rest. */
    struct clc_outline outline;
    bool *dropped;
    struct clc_buffer source;
};

/* Runs the specimen as it is now. Unless it is `kept`, the caller undoes its change. */
CLC_CHECKED clc_status clc_reducer_try(struct clc_reducer *reducer, bool *kept);
bool clc_reducer_has_time(struct clc_reducer *reducer);

/* Reads the source, where the program is one. The next two do nothing where it is not. */
CLC_CHECKED clc_status clc_reducer_read_source(struct clc_reducer *reducer);
CLC_CHECKED clc_status clc_drop_unused_code(struct clc_reducer *reducer);
CLC_CHECKED clc_status clc_drop_other_code(struct clc_reducer *reducer);
CLC_CHECKED clc_status clc_narrow_range(struct clc_reducer *reducer);
/* `kept` as above; false if there is no junk. */
CLC_CHECKED clc_status clc_zero_junk(struct clc_reducer *reducer, bool *kept);
CLC_CHECKED clc_status clc_isolate_arrays(struct clc_reducer *reducer);
CLC_CHECKED clc_status clc_zero_data(struct clc_reducer *reducer);

#endif
