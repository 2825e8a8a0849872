/* A backend whose device is this process's heap. Commands run only when somebody waits for them,
 * and its addresses cannot be followed by the host, so the engine must ask for every byte. */
#ifndef CLC_TESTS_ENGINE_MEMORY_BACKEND_H
#define CLC_TESTS_ENGINE_MEMORY_BACKEND_H

#include "capture/launch/launch.h"

#define DEVICE_KERNEL_NS 7

/* What a kernel gets: its first argument, which is an address, and its second. */
typedef void device_kernel(uint64_t address, uint64_t value);

extern struct device_counts {
    _Atomic uint64_t bytes_read, chunks_digested;
    atomic_int fences; /* that have not been released */
} device_counts;
/* While it is set, no command runs. */
extern atomic_bool device_hangs;

struct queue *device_open(void);
struct queue *device_add_queue(const struct queue *beside);
uint64_t device_allocate(const struct queue *queue, size_t size);
uint8_t *device_bytes(uint64_t address);
void device_upload(struct queue *queue, uint64_t address, const void *data, size_t size);
/* A NULL kernel is one that the driver refuses. */
void device_launch(struct queue *queue, const char *name, unsigned pointer_uses,
                   device_kernel *kernel, uint64_t address, uint64_t value);
void device_finish(struct queue *queue);

#endif
