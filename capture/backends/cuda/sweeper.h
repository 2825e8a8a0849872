/* The table's entries for the ring. See core/backend.h. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_SWEEPER_H
#define CLC_CAPTURE_BACKENDS_CUDA_SWEEPER_H

#include "capture/memory/ring.h"

/* Before the app allocates in the current context: keeps the room that our kernel will need. */
void cuda_reserve_for_ring(void);
struct sweeper *cuda_sweeper_new(struct queue *queue, size_t size);
bool cuda_can_sweep(const struct queue *queue, const struct allocation *allocation);
int cuda_sweep(struct sweeper *sweeper, struct queue *queue, const struct sweep *sweep,
               struct allocation *const *parts);
int cuda_hold(struct sweeper *sweeper, struct queue *queue, const void *word, uint32_t value);
/* Once its context is gone, which took the kernel and the pinning with it. */
void cuda_sweeper_free(struct sweeper *sweeper);

#endif
