/* What the engine and a backend's sweep kernel agree on. The ring is host memory that kernels write
 * directly, so what has reached it outlives a fault of the device.
 *
 * A sweep has a group of threads for each chunk of its parts, and at least one. A group digests its
 * chunk. If the table has another digest, it takes the next ticket, waits until fewer tickets than
 * there are slots lie between `consumed` and its own, copies the chunk to the ticket's slot, puts
 * the digest of what it copied in the table and in the ticket's entry, and last sets the entry's
 * tag. The last group to end takes one more ticket for a tag of SWEEP_END, and sets `ended`. */
#ifndef CLC_FORMAT_RING_SWEEP_H
#define CLC_FORMAT_RING_SWEEP_H

#include "format/store/digest.h"

#include <stdatomic.h>

#define SWEEP_PARTS 16
#define MAX_SWEEPS 4096 /* in flight */
#define SWEEP_END 0xfffffff
#define SWEEP_FRESH 1 /* the table has nothing of this part yet */

/* The start of the ring's memory. */
struct ring_head {
    _Atomic uint32_t consumed; /* tickets, by the host */
    uint32_t apart[31];
    _Atomic uint32_t ended[MAX_SWEEPS]; /* a sweep's serial, at that modulo their number */
    _Atomic uint32_t saved[MAX_SWEEPS]; /* the same, by the host, once it is in the capture */
};

struct ring_entry {
    struct clc_hash digest;
    _Atomic uint64_t tag;
    uint64_t counts; /* the word of its special_counts, where its part has an `inf` */
};

/* One store publishes a tag, so it is one word. */
static inline uint64_t sweep_tag(uint32_t ticket, uint32_t serial, uint32_t group)
{
    return ((ticket + 1) & 0xffffff) | (uint64_t)(serial % MAX_SWEEPS) << 24 |
           (uint64_t)group << 36;
}

/* The kernel's argument. Offsets count from the start of the ring's memory. */
struct sweep {
    struct clc_digest_key key;
    uint32_t serial, part_count;
    uint32_t slot_mask, slot_size; /* with no size, only digests cross the bus */
    uint32_t entries, slots;       /* offsets */
    uint32_t groups, first_group;  /* a sweep may take several kernels */
    struct sweep_part {
        uint64_t address, size; /* the address counts from 0 where memory has only a handle */
        uint32_t table;         /* the offset of its first chunk's digest, and SWEEP_FRESH */
        uint32_t first_group;
        uint64_t inf; /* 0, or see specials_from() */
    } parts[SWEEP_PARTS];
};

#endif
