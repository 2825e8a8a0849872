/* Takes the bytes of a transfer that cannot be waited for. By the time that it runs, the app may
 * have changed its memory, and it may free it as soon as it ends. So that is never touched: the
 * device's side of the transfer is read into memory of ours, by the app's queue:
 *
 *     transfer, read, [gate] marker
 *
 * The watcher opens the gate once it has stored the bytes, and the app gets the marker's event. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_STAGING_H
#define CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_STAGING_H

#include "capture/backends/opencl/commands/pending.h"

/* In place of pending_add(), for a call that has just been forwarded. `data` lacks only its bytes.
 * `overdue`: the caller has waited for it in vain. Any thread may call this. */
void staging_add(struct api_call *call, const struct enqueued *transfer, const struct part *part,
                 const struct clc_host_data *data, bool overdue);

#endif
