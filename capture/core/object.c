/* Handles are addresses, which need no more mixing than this. */
#define HASH_FUNCTION(key, length, hash)                                                           \
    ((hash) = (unsigned)((uintptr_t) * (void *const *)(key)*0x9e3779b97f4a7c15U >> 32))

#include "capture/core/object.h"

#include "base/monotonic.h"

#include <stdalign.h>
#include <stdlib.h>

enum {
    RECENT_BITS = 10
};

static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS pthread_cond_t changed;
static PER_PROCESS struct object *table;

/* What the table said of some handles, known or not, so that most calls need no lock. A row changes
 * only under the lock, and its version is odd meanwhile. */
static PER_PROCESS struct recent {
    alignas(32) _Atomic uint64_t version;
    const void *_Atomic handle;
    struct object *_Atomic object;
    _Atomic uint64_t id;
} recents[1 << RECENT_BITS];

static inline struct recent *recent_of(const void *handle)
{
    return &recents[(uintptr_t)handle * 0x9e3779b97f4a7c15U >> (64 - RECENT_BITS)];
}

static void remember(const void *handle, struct object *object)
{
    struct recent *recent = recent_of(handle);
    uint64_t version = recent->version;
    atomic_store_explicit(&recent->version, version + 1, memory_order_relaxed);
    atomic_store_explicit(&recent->handle, handle, memory_order_release);
    atomic_store_explicit(&recent->object, object, memory_order_release);
    atomic_store_explicit(&recent->id, object_id(object), memory_order_release);
    atomic_store_explicit(&recent->version, version + 2, memory_order_release);
}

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
    if (recent_of(object->handle)->handle == object->handle)
        remember(object->handle, NULL);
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
    remember(object->handle, listed ? object : NULL);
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

/* Only the id may be used of an object that another thread could be releasing. */
struct found {
    struct object *object;
    uint64_t id;
};

__attribute__((noinline, cold)) static struct found find_in_table(const void *handle)
{
    state_lock();
    struct object *object = object_find_locked(handle, OBJECT_ANY);
    struct found found = {object, object_id(object)};
    remember(handle, object);
    state_unlock();
    return found;
}

static inline struct found find(const void *handle)
{
    const struct recent *recent = recent_of(handle);
    uint64_t version = recent->version & ~UINT64_C(1);
    struct found found = {recent->object, recent->id};
    return recent->handle == handle && recent->version == version ? found : find_in_table(handle);
}

void *object_find(const void *handle, enum object_type type)
{
    struct object *object = find(handle).object;
    return object && (type == OBJECT_ANY || object->type == type) ? object : NULL;
}

uint64_t object_id_of(const void *handle)
{
    return find(handle).id;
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
