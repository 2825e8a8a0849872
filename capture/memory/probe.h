/* With --memory digests, memory is named by digests in place of hashes. A chunk's `location` then
 * has the word of its special_counts. */
#ifndef CLC_CAPTURE_MEMORY_PROBE_H
#define CLC_CAPTURE_MEMORY_PROBE_H

#include "base/spans.h"
#include "capture/core/specials.h"
#include "format/store/content.h"

/* Bytes of an allocation that are digested by themselves, in chunks that count from their start. */
struct probe {
    size_t memory; /* the allocation's place in the launch's reach */
    struct clc_span span;
    struct specials specials; /* of size 0 where there are none to count */
};

/* A chunk that a launch changed, as it was. */
struct replaced {
    size_t index;
    struct clc_chunk chunk;
};

/* The chunks of an allocation or a probe after a launch. */
struct aftermath {
    const struct clc_chunk *chunks;
    const struct replaced *replaced;
    size_t replaced_count;
};

#endif
