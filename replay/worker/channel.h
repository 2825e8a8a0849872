/* Inside the replay library: whole messages over the socket between a worker and its parent.
 * Each function returns false once the other end is gone, or `wait` has given up. */
#ifndef CLC_REPLAY_WORKER_CHANNEL_H
#define CLC_REPLAY_WORKER_CHANNEL_H

#include "base/buffer.h"

struct clc_channel {
    int socket;
    bool (*wait)(int socket, void *context); /* optional: until there is something to read */
    void *context;
};

bool clc_channel_send(const struct clc_channel *channel, struct clc_bytes message);
bool clc_channel_receive(const struct clc_channel *channel, struct clc_buffer *message);
bool clc_channel_send_status(const struct clc_channel *channel, clc_status status);
bool clc_channel_receive_status(const struct clc_channel *channel, enum clc_code *code,
                                struct clc_buffer *message);

#endif
