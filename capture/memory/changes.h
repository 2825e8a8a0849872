/* On a discrete GPU the bus is the limit. So a kernel of the backend's digests each chunk of an
 * allocation on the device, and only those whose digests changed cross the bus, through pinned
 * memory. */
#ifndef CLC_CAPTURE_MEMORY_CHANGES_H
#define CLC_CAPTURE_MEMORY_CHANGES_H

#include "capture/memory/allocation.h"

enum {
    DIGEST_BATCH = 1 << 16, /* the most chunks that a backend is asked to digest at once */
    WINDOW_CHUNKS = 256,    /* in each half of the window */
    WINDOW_SIZE = CLC_CHUNK_SIZE * WINDOW_CHUNKS * 2
};

struct digest {
    uint64_t halves[2];
};

/* The first member of a backend's means on one device. One thread at a time. */
struct digester {
    struct digester *next;
    const struct device *device;
    uint8_t *window;       /* pinned; NULL where the device could not give all that is needed */
    struct digest *staged; /* room for a batch */
};

/* Sees the bytes that cross. After it has answered true, all of them cross the next time. */
struct onlooker {
    bool (*look)(struct onlooker *self, struct clc_bytes bytes);
};

/* Both need a waiting turn. The first makes a digester if need be; false: the device cannot. */
bool changes_ready(struct queue *queue);
/* Like save_content(), for a buffer or a pointer's memory that no command is writing. */
const char *changes_save(struct queue *queue, struct allocation *allocation, bool store,
                         struct onlooker *onlooker, struct clc_content *content);
/* Frees the digesters, which would keep the app's context alive. Any thread. */
void changes_release(struct context *context);

#endif
