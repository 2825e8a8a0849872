/* Handles are addresses, which need no more mixing than this. */
#define HASH_FUNCTION(key, length, hash)                                                           \
    ((hash) = (unsigned)((uintptr_t) * (void *const *)(key)*0x9e3779b97f4a7c15U >> 32))

#include "capture/core/object.h"

#include "base/monotonic.h"

#include <stdlib.h>

enum {
    RECENT_COUNT = 16
};

/* Spares the lock for the calls that name the same few objects all the time. */
struct recent {
    const void *handle;
    struct object *object;
    uint64_t removals;
};

static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS pthread_cond_t changed;
static PER_PROCESS struct object *table;
static _Atomic uint64_t removals; /* of anything but events, which come and go too often */
static _Thread_local struct recent recents[RECENT_COUNT];

static void forget_recents(void)
{
    removals++;
}
AT_MOMENT(MOMENT_IN_CHILD, 1, forget_recents)

void state_lock(void)
{
    pthread_mutex_lock(&lock);
}

void state_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A thread that was cancelled in the wait would end with the lock. */
void state_wait_on(pthread_cond_t *condition)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_cond_wait(condition, &lock); /* NOLINT(*-spuriously-wake-up-functions,cert-con*) */
    pthread_setcancelstate(cancel_state, NULL);
}

void state_wait(void)
{
    state_wait_on(&changed);
}

bool state_wait_until(uint64_t deadline_ns)
{
    struct timespec deadline = clc_timespec_of(deadline_ns);
    return pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline) == 0;
}

void state_changed(void)
{
    pthread_cond_broadcast(&changed);
}

void *track_alloc(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        recorder_fail(clc_no_memory());
    return memory;
}

void *object_new(size_t size, enum object_type type, void *handle, void (*destroy)(void *))
{
    struct object *object = track_alloc(1, size);
    if (!object)
        return NULL;
    object->handle = handle;
    object->id = recorder_new_object_id();
    object->type = type;
    object->destroy = destroy;
    atomic_init(&object->holders, 1);
    atomic_init(&object->app_count, 1);
    return object;
}

static void unlist(struct object *object)
{
    HASH_DEL(table, object);
    object->listed = false;
    if (object->type != OBJECT_EVENT)
        removals++;
}

void *object_find_locked(const void *handle, enum object_type type)
{
    struct object *object;
    HASH_FIND_PTR(table, &handle, object);
    return object && (type == OBJECT_ANY || object->type == type) ? object : NULL;
}

static struct object *publish(struct object *object, bool once)
{
    state_lock();
    struct object *earlier = object_find_locked(object->handle, OBJECT_ANY);
    if (earlier && once && (earlier->type == object->type || object->type == OBJECT_ANY)) {
        state_unlock();
        object_drop(object);
        return earlier;
    }
    if (earlier)
        unlist(earlier);
    struct object *bare = earlier && earlier->type == OBJECT_ANY ? earlier : NULL;
    if (bare)
        object->id = bare->id;
    HASH_ADD_PTR(table, handle, object);
    bool listed = object->listed = object->hh.tbl != NULL;
    state_unlock();
    object_drop(bare);
    if (!listed)
        recorder_fail(clc_no_memory());
    return object;
}

void object_publish(void *object)
{
    publish(object, false);
}

void *object_publish_once(void *object)
{
    return publish(object, true);
}

void object_rename(void *listed, void *handle)
{
    struct object *object = listed;
    state_lock();
    unlist(object);
    object->handle = handle;
    state_unlock();
    publish(object, false);
}

static inline struct object *find(const void *handle, uint64_t *id)
{
    struct recent *recent = &recents[(uintptr_t)handle * 0x9e3779b97f4a7c15U >> 60];
    struct object *object = recent->object;
    if (recent->handle == handle &&
        recent->removals == atomic_load_explicit(&removals, memory_order_acquire)) {
        *id = object_id(object);
        return object;
    }
    state_lock();
    object = object_find_locked(handle, OBJECT_ANY);
    *id = object_id(object);
    if (object && object->type != OBJECT_EVENT)
        *recent = (struct recent){handle, object, removals};
    state_unlock();
    return object;
}

void *object_find(const void *handle, enum object_type type)
{
    uint64_t id;
    struct object *object = find(handle, &id);
    return object && (type == OBJECT_ANY || object->type == type) ? object : NULL;
}

uint64_t object_id_of(const void *handle)
{
    uint64_t id;
    find(handle, &id);
    return id;
}

uint64_t object_id_made(const void *handle)
{
    uint64_t id = object_id_of(handle);
    if (id || !handle)
        return id;
    struct object *object = object_new(sizeof *object, OBJECT_ANY, (void *)handle, NULL);
    return object ? object_id(object_publish_once(object)) : 0;
}

void *object_take(const void *handle, enum object_type type)
{
    state_lock();
    struct object *object = object_hold(object_find_locked(handle, type));
    state_unlock();
    return object;
}

void *object_hold(void *object)
{
    if (object)
        atomic_fetch_add(&((struct object *)object)->holders, 1);
    return object;
}

void object_let_go(void *held)
{
    struct object *object = held;
    void (*let_go)(struct object *) = atomic_exchange(&object->kept, NULL);
    if (let_go)
        let_go(object);
}

void object_note_gone(uint64_t id)
{
    if (recorder_settings()->keep_last)
        recorder_write(CLC_RECORD_FREE, &(struct clc_free){id});
}

void object_drop(void *held)
{
    struct object *object = held;
    if (!object)
        return;
    /* Only the last holder needs the lock, to keep object_take() from finding a dying object. */
    for (unsigned holders = object->holders; holders > 1;)
        if (atomic_compare_exchange_weak(&object->holders, &holders, holders - 1))
            return;
    state_lock();
    bool last = atomic_fetch_sub(&object->holders, 1) == 1;
    if (last && object->listed)
        unlist(object);
    state_unlock();
    if (!last)
        return;
    object_let_go(object);
    if (object->destroy)
        object->destroy(object);
    if (object->type == OBJECT_QUEUE)
        object_note_gone(object->id);
    free(object);
}

void object_remove(const void *handle)
{
    state_lock();
    struct object *object = object_find_locked(handle, OBJECT_ANY);
    if (object)
        unlist(object);
    state_unlock();
    object_drop(object);
}
