/* Counts objects, calls and launches, and keeps names. */
#include "capture/core/recorder.h"

#include "format/store/hash.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* CUDA's names run to thousands of bytes. */
#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)hash_checksum(key, size, 0))
#include <uthash.h>

struct name_count {
    uint64_t launches, kernel;
    UT_hash_handle hh;
    char name[];
};

/* Every call of every thread writes this one, so nothing else shares its cache line. */
static PER_PROCESS struct {
    alignas(64) _Atomic uint64_t next;
} calls;
static _Atomic uint64_t objects;
static PER_PROCESS pthread_mutex_t launch_lock;
static PER_PROCESS _Atomic uint64_t launches;
static PER_PROCESS struct name_count *names;

uint64_t recorder_new_object_id(void)
{
    return atomic_fetch_add_explicit(&objects, 1, memory_order_relaxed) + 1;
}

uint64_t recorder_new_call_id(void)
{
    return atomic_fetch_add_explicit(&calls.next, 1, memory_order_relaxed);
}

static struct name_count *count_of(const char *name)
{
    size_t length = strlen(name);
    struct name_count *count;
    HASH_FIND(hh, names, name, length, count);
    if (count || !(count = calloc(1, sizeof *count + length + 1)))
        return count;
    memcpy(count->name, name, length + 1);
    HASH_ADD_KEYPTR(hh, names, count->name, length, count);
    if (count->hh.tbl)
        return count;
    free(count);
    return NULL;
}

/* It spares reading the name. */
static struct name_count *count_of_kernel(uint64_t kernel, const char *name)
{
    static PER_PROCESS struct known {
        uint64_t kernel;
        struct name_count *count;
    } knowns[509];
    struct known *known = &knowns[kernel % CLC_COUNT(knowns)];
    if (!kernel || known->kernel != kernel || !known->count)
        *known = (struct known){kernel, count_of(name)};
    return known->count;
}

uint64_t recorder_launch_id(uint64_t kernel, const char *name, uint64_t *ordinal, bool take)
{
    pthread_mutex_lock(&launch_lock);
    struct name_count *count = count_of_kernel(kernel, name);
    uint64_t id = launches;
    atomic_store_explicit(&launches, id + take, memory_order_relaxed);
    *ordinal = count ? count->launches : 0;
    if (count)
        count->launches += take;
    pthread_mutex_unlock(&launch_lock);
    if (!count)
        recorder_fail(clc_no_memory());
    return id;
}

uint64_t recorder_launch_count(void)
{
    return launches;
}

const char *recorder_name(const char *name, uint64_t *kernel)
{
    pthread_mutex_lock(&launch_lock);
    struct name_count *count = count_of(name);
    if (count && kernel && !count->kernel)
        recorder_write(
            CLC_RECORD_KERNEL,
            &(struct clc_kernel){.id = count->kernel = recorder_new_object_id(), .name = name});
    if (count && kernel)
        *kernel = count->kernel;
    pthread_mutex_unlock(&launch_lock);
    return count ? count->name : NULL;
}
