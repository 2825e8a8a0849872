/* The table of the handles in use, of every API. An object stays in it while the app or another
 * object holds it, as it does in the driver, so a handle that the app gets back from a query is
 * still known. Any thread may call these functions, but not while it holds the state lock. */
#ifndef CLC_CAPTURE_CORE_OBJECT_H
#define CLC_CAPTURE_CORE_OBJECT_H

#include "capture/core/backend.h"
#include "capture/core/recorder.h"

#include <stdatomic.h>
#include <string.h>
#include <uthash.h>

enum object_type {
    OBJECT_ANY,
    OBJECT_PLATFORM,
    OBJECT_DEVICE,
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT,
    OBJECT_COMMAND_BUFFER,
    OBJECT_OWN, /* from here on, a backend's own: OBJECT_OWN + (domain << 8) + its number */
};

/* The first member of every tracked struct. */
struct object {
    void *handle;
    uint64_t id;
    enum object_type type;
    atomic_uint holders;  /* the app's references and ours */
    atomic_int app_count; /* the app's alone */
    void (*_Atomic kept)(
        struct object *object); /* gives up a reference that we have in the driver */
    bool listed;
    void (*destroy)(void *object); /* frees what the struct owns; may be NULL */
    UT_hash_handle hh;
};

/* One lock guards the table and whatever a struct marks as locked. It is never held across a call
 * to the driver. */
void state_lock(void);
void state_unlock(void);
/* With the lock held: sleeps until another thread calls state_changed(). The second is false once
 * recorder_now() has passed the deadline. */
void state_wait(void);
bool state_wait_until(uint64_t deadline_ns);
void state_changed(void);
/* The same as state_wait(), for a condition that wakes fewer threads. */
void state_wait_on(pthread_cond_t *condition);

/* Zeroed memory, or NULL after telling the user. Nothing is saved from then on. */
void *track_alloc(size_t count, size_t size);

/* A zeroed struct of `size` bytes with a new id, held once for the app. NULL: out of memory. */
void *object_new(size_t size, enum object_type type, void *handle, void (*destroy)(void *));
/* Puts it in the table, in place of any dead object whose handle the driver has reused. It
 * takes over the id of one from object_id_made(). */
void object_publish(void *object);
/* For a handle that several threads may meet at once: returns the first one published. */
void *object_publish_once(void *object);
/* Gives it another handle, before the app has seen the first. */
void object_rename(void *listed, void *handle);
/* The object, or NULL. It lasts while the app holds the handle, which it does during a call. */
void *object_find(const void *handle, enum object_type type);
void *object_find_locked(const void *handle, enum object_type type); /* with the lock */
/* Its id, or 0. The second gives a handle that is not known an object of type OBJECT_ANY. */
uint64_t object_id_of(const void *handle);
uint64_t object_id_made(const void *handle);
/* object_find(), held, for a handle that the app may be releasing. */
void *object_take(const void *handle, enum object_type type);
/* Both accept NULL. */
void *object_hold(void *object);
void object_drop(void *held);
/* No later record will name this build or queue, so --keep-last may drop those that describe it. */
void object_note_gone(uint64_t id);
/* Calls `kept`, once. The last holder does so too. */
void object_let_go(void *held);
/* For an API that counts no references: the app is about to destroy it. Accepts any handle. */
void object_remove(const void *handle);

static inline uint64_t object_id(const void *object)
{
    return object ? ((const struct object *)object)->id : 0;
}

#endif
