/* Writes each distinct stack and frame to the capture once, resolved, at the moment it is first
 * seen: so it shows on another machine, after a dlclose, and after a crash. Any thread. */
#ifndef CLC_CAPTURE_HOST_STACKS_PATHS_H
#define CLC_CAPTURE_HOST_STACKS_PATHS_H

#include "format/record/profile.h"

enum path_use {
    PATH_OF_CALL,   /* starts in the app: the frames of the API's own library are left out */
    PATH_OF_SAMPLE, /* starts wherever the thread was */
};

struct path {
    uint64_t id;       /* 0 where no frame was left */
    const char *place; /* of the first frame of a call's path */
};

/* Loads libdw on first use; hold no lock. False: it is missing, and the user has been told. */
bool paths_open(void);

/* Only after paths_open() returned true. Locking also follows dlopen and dlclose. */
void paths_lock(void);
void paths_unlock(void);

/* Gives the innermost frame at an address this line, in the paths that are new from now on. */
void paths_correct_line(uintptr_t address, const char *file, size_t file_size, uint32_t line);

/* `addresses` are innermost first, and lie inside their instructions: a return address less one.
 * The result lasts until the next call or the unlock. NULL when memory runs out. */
const struct path *paths_intern(enum path_use use, const uintptr_t *addresses, size_t count);

#endif
