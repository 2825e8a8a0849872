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

/* What a launch did to an allocation, where it may have changed it. Each is a sum of digests of
 * parts, so a delta does not depend on the bytes that stayed. The `rest` is what lies outside its
 * arrays. */
struct clc_change_digest {
    uint64_t allocation;
    uint64_t after;                  /* of the chunks that changed */
    uint64_t delta;                  /* that, less the same sum before the launch */
    uint64_t rest_after, rest_delta; /* of the parts of the rest that changed; 0 without arrays */
};

/* `first` is an index among the array's numbers, after the launch. */
struct clc_special_count {
    uint64_t before, after, first;
};

/* Bytes that have a known type: a label's, or else those that an argument sees. */
struct clc_array_digest {
    uint32_t argument, position; /* as a label has them */
    uint64_t allocation, offset, size;
    uint64_t before, delta; /* the array changed unless `delta` is 0 */
    struct clc_special_count nans, infs;
    bool floats;
    bool fresh; /* what it held before is junk */
};

/* With --memory digests, a launch's inputs and outputs name each allocation by its chunks' digests
 * and not their hashes. This comes between them, unless it is empty. The id is the launch's. */
struct clc_digests {
    uint64_t id;
    struct clc_change_digest *changes;
    size_t change_count;
    struct clc_array_digest *arrays;
    size_t array_count;
};

void clc_window_merge(struct clc_window *window, const struct clc_window *other);

extern const struct clc_schema clc_window_schema, clc_stop_schema, clc_digests_schema;

#endif
