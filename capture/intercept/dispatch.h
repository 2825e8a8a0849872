/* The one table of recording entry points, which the layer and the stand-in share.
 * Any thread may call these functions. */
#ifndef CLC_CAPTURE_DISPATCH_H
#define CLC_CAPTURE_DISPATCH_H

#include "capture/intercept/intercept.h"

#define DISPATCH_ENTRIES (sizeof(cl_icd_dispatch) / sizeof(any_function))
#define DISPATCH_EXPORT __attribute__((visibility("default")))

extern const cl_icd_dispatch dispatch_recording;

/* Fills a table from the first `count` entries of `from`. What that lacks fails when called. */
void dispatch_complete(cl_icd_dispatch *table, const void *from, size_t count);
/* Makes `target` the driver, unless there is one already. */
void dispatch_set_driver(const cl_icd_dispatch *target, size_t count);

/* Whether a loader has taken us as a layer. */
bool layer_active(void);

/* The table that the stand-in for libOpenCL.so.1 must use for one call. It never changes once
 * `*final` is set. `stand_in` is an address in that library. */
DISPATCH_EXPORT const cl_icd_dispatch *clcapture_stand_in_table(const void *stand_in, bool *final);

#endif
