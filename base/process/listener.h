/* Hears what kernels print. A driver writes that to stdout itself, so the driver's calls to the C
 * library are led past us: the text still goes where it went, and the app's own is never seen.
 * Any thread may call these. */
#ifndef CLC_BASE_PROCESS_LISTENER_H
#define CLC_BASE_PROCESS_LISTENER_H

#include "base/buffer.h"

enum {
    CLC_MAX_PRINTED = 64 << 20
};

/* Zero-initialise it. It must not move between the two calls below, and the caller frees `text`. */
struct clc_listener {
    struct clc_listener *next;
    struct clc_buffer text; /* `failed` if some was lost */
    bool mingled;           /* text came while others listened too; the oldest one got it */
};

/* `driver` is the address of any function of the driver that is about to run a kernel. */
void clc_listen(struct clc_listener *listener, const void *driver);
/* Accepts one that is not listening. */
void clc_stop_listening(struct clc_listener *listener);

#endif
