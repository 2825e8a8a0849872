/* Where in the app's source a target construct stands. Any thread, after the first function. */
#ifndef CLC_CAPTURE_BACKENDS_OPENMP_ORIGIN_H
#define CLC_CAPTURE_BACKENDS_OPENMP_ORIGIN_H

#include "capture/host/stacks/call_paths.h"

void omp_origin_start(void);
/* With the line of the directive, where the compiler passed that to the runtime. */
struct call_origin omp_origin_of(const void *return_address);

#endif
