/* OpenMP's devices, memory, times and callbacks.
 * Any thread. All but the first two functions need a recorder that has started. */
#ifndef CLC_CAPTURE_BACKENDS_OPENMP_OBJECTS_H
#define CLC_CAPTURE_BACKENDS_OPENMP_OBJECTS_H

#include "capture/memory/context.h"
#include "format/record/records.h"

#include <omp-tools.h>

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

/* Returns the source of this device's times, in words. */
const char *omp_timing_start(int number, ompt_device_t *device, ompt_function_lookup_t lookup);
void omp_timing_stop(int number);

/* Around an operation. They fill in the command's times and write it, now or when its trace record
 * comes. The first returns the id by which that record will name it. */
ompt_id_t omp_timing_begin(int device, struct clc_command *command);
void omp_timing_end(int device, struct clc_command *command);

void omp_on_target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                   ompt_data_t *task, ompt_data_t *target_task, ompt_data_t *target,
                   const void *return_address);

void omp_on_data(ompt_scope_endpoint_t endpoint, ompt_data_t *target_task, ompt_data_t *target,
                 ompt_id_t *operation_id, ompt_target_data_op_t kind, void *source,
                 int source_device, void *destination, int destination_device, size_t bytes,
                 const void *return_address);

void omp_on_submit(ompt_scope_endpoint_t endpoint, ompt_data_t *target, ompt_id_t *operation_id,
                   unsigned teams);

#endif
