/* Any command but a kernel: what it writes, and what passes to or from the host. The app's memory
 * is read only inside its call, and only while it holds the bytes that the command moves. One
 * thread calls the three functions in order, the last only if the second returned true. */
#ifndef CLC_CAPTURE_LAUNCH_TRANSFER_H
#define CLC_CAPTURE_LAUNCH_TRANSFER_H

#include "capture/launch/order/pending.h"

struct transfer {
    /* The backend's, before the first. */
    struct api_call *call;
    struct enqueued
        is;        /* its queue, and its command's kind; bytes, source and target by the last */
    bool blocking; /* the call returns only when the host's side has been used */
    /* The engine's. */
    bool is_calm;    /* nothing that is ahead of it needs the app, or may hang */
    bool is_settled; /* nor can any of that write host memory */
    struct allocation *written;
    /* What crosses, if `host` has a size: see transfer_cross(). */
    struct clc_host_data data;
    struct host_region host;
    const struct view *device;
};

/* `target` is what it writes on the device, or NULL. */
void transfer_look_ahead(struct transfer *transfer, const struct allocation *target);
/* After that, for a mapping that the host may write. Takes the first bytes of a new allocation,
 * which tell what the host then leaves alone. */
void transfer_note_birth(struct transfer *transfer, struct allocation *allocation);
/* Forwards the call, which may write to `written`. False: the driver refused it. After this, the
 * backend calls order_define() for the bytes that it gives a value, and transfer_cross(). */
bool transfer_submit(struct transfer *transfer, struct allocation *written);
void transfer_end(struct transfer *transfer);

/* It uploads `host` to `device`, or reads that back. The view must last until the end. */
void transfer_cross(struct transfer *transfer, const struct view *device, struct host_region host,
                    bool read_back);
/* In place of order_define(), for a copy without rows: what nothing wrote stays so in the target.
 */
void transfer_define_copy(const struct transfer *transfer, const struct view *source,
                          const struct view *target);
/* It copies between two allocations. */
void transfer_note_copy(struct allocation *source, struct allocation *target);

#endif
