/* The labels that stand now. Those of an allocation never overlap: a label ends when a newer one
 * takes any of its bytes, or with its allocation. Any thread may call these functions. */
#ifndef CLC_CAPTURE_MEMORY_LABELS_H
#define CLC_CAPTURE_MEMORY_LABELS_H

#include "capture/memory/allocation.h"

/* An array as the app describes it. */
struct array {
    const void *memory; /* a buffer's handle, or an address */
    uint64_t offset;    /* from there to element [0,0,...] */
    const char *name, *type;
    size_t rank;
    struct clc_label_axis axes[CLC_MAX_RANK];
};

/* Describes it in `label`, which then points into it, and returns its allocation, held. NULL: it
 * is empty, of no known type, or in no allocation. If it runs on past its allocation, as in virtual
 * memory that was mapped piece by piece, it becomes a flat array of what fits. */
struct allocation *labels_locate(struct array *array, struct clc_label *label);

/* `is_new`: a pool has just handed its bytes out. Else it is as old as the label that had them. */
void labels_add(struct array *array, bool is_new);
/* Ends those that have any of these bytes. */
void labels_end(const void *memory, uint64_t offset, uint64_t size);
/* Registered by whoever knows of arrays that have no label yet, and called before each launch and
 * transfer. */
extern void (*_Atomic labels_supplier)(void);
void labels_catch_up(void);
/* Whether there has ever been one. */
bool labels_exist(void);

/* With the state lock. The one that has this byte, or NULL. It lasts while the lock is held. */
struct clc_label *labels_find_locked(const struct allocation *allocation, uint64_t offset);
/* For an allocation that is being destroyed. */
void labels_free(struct allocation *allocation);

#endif
