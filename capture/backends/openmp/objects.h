/* Gives OpenMP's devices, device memory and kernels their objects in the engine.
 * Any thread. All but the first two functions need a recorder that has started. */
#ifndef CLC_CAPTURE_BACKENDS_OPENMP_OBJECTS_H
#define CLC_CAPTURE_BACKENDS_OPENMP_OBJECTS_H

#include "capture/memory/context.h"

/* Devices with higher numbers are recorded without a device of their own. */
#define OMP_MAX_DEVICES 256

/* All zero for an address in no allocation. */
struct omp_memory {
    uint64_t allocation, offset, size;
};

void omp_objects_start(const char *runtime);
/* `timing` says where its times come from, and lasts. */
void omp_device_add(int number, const char *type, const char *timing);

/* Whether the runtime has announced it, which it does not do for the host. */
bool omp_device_known(int number);
/* Its one queue, whose context holds its memory. Devices that were not announced share one that has
 * no ids. NULL: out of memory. */
struct queue *omp_queue(int number);

void omp_memory_add(int device, const void *address, size_t size, uint64_t call);
struct omp_memory omp_memory_find(int device, const void *address);
void omp_memory_remove(int device, const void *address);

uint64_t omp_kernel_id(const char *name);

#endif
