#include "replay/worker/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

#define MAX_MESSAGE_SIZE ((uint64_t)1 << 32)

static bool send_all(const struct clc_channel *channel, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            send(channel->socket, (const uint8_t *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool receive_all(const struct clc_channel *channel, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (channel->wait && !channel->wait(channel->socket, channel->context))
            return false;
        ssize_t count = recv(channel->socket, (uint8_t *)data + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool clc_channel_send(const struct clc_channel *channel, struct clc_bytes message)
{
    uint64_t size = message.size;
    return send_all(channel, &size, sizeof size) && send_all(channel, message.data, message.size);
}

bool clc_channel_receive(const struct clc_channel *channel, struct clc_buffer *message)
{
    uint64_t size = 0;
    clc_buffer_clear(message);
    if (!receive_all(channel, &size, sizeof size) || size > MAX_MESSAGE_SIZE)
        return false;
    uint8_t *data = clc_buffer_room(message, size);
    if (!data || !receive_all(channel, data, size))
        return false;
    message->size = size;
    return true;
}

bool clc_channel_send_status(const struct clc_channel *channel, clc_status status)
{
    struct clc_bytes text = {(const uint8_t *)status.message, strlen(status.message)};
    return send_all(channel, &status.code, sizeof status.code) && clc_channel_send(channel, text);
}

bool clc_channel_receive_status(const struct clc_channel *channel, enum clc_code *code,
                                struct clc_buffer *message)
{
    return receive_all(channel, code, sizeof *code) && clc_channel_receive(channel, message);
}
