/* The one table of recording entry points, which the layer and the stand-in share.
 * Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_DISPATCH_H
#define CLC_CAPTURE_BACKENDS_OPENCL_DISPATCH_H

#include "capture/backends/opencl/objects/hooks.h"
#include "capture/calls/call.h"
#include "format/api/symbols.h"

#define DISPATCH_EXPORT __attribute__((visibility("default")))

/* A loader's table, which may be longer than the headers' cl_icd_dispatch. A function's id is its
 * place, from 1. */
struct dispatch {
    any_function entries[CLC_API_TABLE_SIZE];
};

extern const struct dispatch dispatch_recording;

/* Fills a table from the first `count` entries of `from`. What that lacks fails when called. */
void dispatch_complete(struct dispatch *table, const void *from, size_t count);
/* Makes `target` the driver, unless there is one already. */
void dispatch_set_driver(const void *target, size_t count);

/* Whether a loader has taken us as a layer. */
bool layer_active(void);

/* The table that the stand-in for libOpenCL.so.1 must use for one call. It never changes once
 * `*final` is set. */
DISPATCH_EXPORT const struct dispatch *clcapture_stand_in_table(bool *final);

/* Learns what the loader at this path has. Returns whether any of it is unknown. */
bool unknown_learn(const char *loader);
/* Notes those that a loaded module is linked against. Returns whether there was one. */
bool unknown_note_linked(void);
/* An entry for the loader's table that notes its use and calls `real`, or NULL. */
any_function unknown_entry(any_function real);

#endif
