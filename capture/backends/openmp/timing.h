/* The device times of OpenMP's transfers and kernels: from the runtime's device tracing where it
 * has that, and otherwise from the callbacks around each. Any thread. */
#ifndef CLC_CAPTURE_BACKENDS_OPENMP_TIMING_H
#define CLC_CAPTURE_BACKENDS_OPENMP_TIMING_H

#include "format/record/records.h"

#include <omp-tools.h>

/* Returns the source of this device's times, in words. */
const char *omp_timing_start(int number, ompt_device_t *device, ompt_function_lookup_t lookup);
void omp_timing_stop(int number);

/* Around an operation. They fill in the command's times and write it, now or when its trace record
 * comes. The first returns the id by which that record will name it. */
ompt_id_t omp_timing_begin(int device, struct clc_command *command);
void omp_timing_end(int device, struct clc_command *command);

#endif
