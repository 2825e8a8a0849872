/* Sums up what a launch changed, for --memory digests. Memory is then named by digests in place of
 * hashes, and a chunk's `location` has the word of its special_counts. One thread at a time. */
#ifndef CLC_FORMAT_RING_SUMS_H
#define CLC_FORMAT_RING_SUMS_H

#include "format/record/long_run.h"
#include "format/ring/specials.h"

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

/* A launch's parts are the allocations of its reach, and then its probes: its arrays, and what
 * shares a chunk with one. */
struct sums {
    size_t memory_count, probe_count, array_count;
    struct probe *probes;
    struct clc_array_digest *arrays;
    struct clc_change_digest *changes; /* for each part */
};

/* For each part, which lies in `allocation`. Taking one again changes nothing. */
void sums_take(const struct sums *sums, size_t part, uint64_t allocation,
               const struct aftermath *aftermath);
/* `changes` has room for one in each allocation. False: the record is empty. */
bool sums_record(const struct sums *sums, uint64_t launch, struct clc_change_digest *changes,
                 struct clc_digests *record);

#endif
