/* The OMPT callbacks for target constructs, data operations and kernel submissions. The runtime
 * calls each twice on one thread, at the beginning and at the end. They preserve errno. */
#ifndef CLC_CAPTURE_BACKENDS_OPENMP_OPERATIONS_H
#define CLC_CAPTURE_BACKENDS_OPENMP_OPERATIONS_H

#include <omp-tools.h>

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
