/* Keeps capture from filling the disk, on which the app may need room too. Any thread. */
#ifndef CLC_CAPTURE_CORE_ROOM_H
#define CLC_CAPTURE_CORE_ROOM_H

#include <stdint.h>

enum room {
    ROOM_FOR_ALL,
    ROOM_FOR_CALLS,  /* less than --keep-free is left */
    ROOM_FOR_NOTHING /* less than half of it */
};

/* When a stream starts in this directory, whose path must last. */
void room_start(const char *path);
/* Cheap: it asks the system only once the stream has grown enough to matter. */
enum room room_left(void);
/* The amount that is kept free. */
uint64_t room_kept(void);

#endif
