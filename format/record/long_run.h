/* The records of the ways to capture a long run: --keep-last, --stop-on and --memory digests.
 * The conventions of records.h apply. */
#ifndef CLC_FORMAT_RECORD_LONG_RUN_H
#define CLC_FORMAT_RECORD_LONG_RUN_H

#include "format/record/schema.h"

/* The stream keeps only its last `launches`. Its id is 0. What came before the three firsts is
 * gone; they are 0 while nothing is, and never go back. Of several, take the largest of each. */
struct clc_window {
    uint64_t id;
    uint64_t launches;
    uint64_t first_launch, first_call, first_ns;
};

/* No memory was saved after this launch, which made a NaN or an Inf. Its id is 0. */
struct clc_stop_point {
    uint64_t id;
    uint64_t launch, call;
    uint32_t value;              /* an enum clc_stop_value */
    uint32_t argument, position; /* as a label has them */
    uint64_t index;              /* of the first such number in that array */
};

void clc_window_merge(struct clc_window *window, const struct clc_window *other);

extern const struct clc_schema clc_window_schema, clc_stop_schema;

#endif
