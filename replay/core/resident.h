/* Inside the replay library: a recorded allocation, rebuilt on a device and kept between launches.
 * Its bytes are numbered as the capture numbers them, whatever kind of memory holds them. */
#ifndef CLC_REPLAY_CORE_RESIDENT_H
#define CLC_REPLAY_CORE_RESIDENT_H

#include "replay/core/place.h"

#include <uthash.h>

/* The flags that matter to a kernel. The others are about the host. */
#define CLC_KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

enum clc_home {
    CLC_HOME_BUFFER,
    CLC_HOME_IMAGE,
    CLC_HOME_PIPE,
    CLC_HOME_SVM,
    CLC_HOME_USM,
    CLC_HOME_PINNED, /* pages of this process, at the recorded address */
};

struct clc_resident {
    struct clc_resident_key {
        uint64_t id, guard;
    } key;
    struct clc_place *place;
    struct clc_allocation allocation;
    enum clc_home home;
    /* Both start with the guard zone, where there is one. */
    cl_mem object;
    uint8_t *base;
    struct clc_resident_part *parts;
    /* The hashes of what it holds, if `scanned`. They are those of its very bytes if `exact`, and
     * otherwise those of what a job that relocates pointers reads. */
    struct clc_chunk *chunks;
    bool scanned, exact;
    bool blank;         /* nothing was put in yet */
    uint64_t last_user; /* of a pipe: see history.h */
    size_t users;
    struct clc_resident *prev, *next; /* among the idle ones, least recently used first */
    UT_hash_handle hh;
};

static inline bool clc_allocation_is_shared(const struct clc_allocation *allocation)
{
    return allocation->kind >= CLC_ALLOCATION_SVM && allocation->kind <= CLC_ALLOCATION_USM_SHARED;
}

/* Where its first byte is, for SVM and USM. */
static inline uint8_t *clc_resident_pointer(const struct clc_resident *resident)
{
    return resident->base + resident->key.guard;
}

/* Each of the two returns a resident that stays until it is released. The first may find none. */
struct clc_resident *clc_resident_find(struct clc_place *place,
                                       const struct clc_allocation *allocation, size_t guard_bytes);
CLC_CHECKED clc_status clc_resident_create(struct clc_place *place,
                                           const struct clc_allocation *allocation,
                                           size_t guard_bytes, struct clc_resident **resident);
void clc_resident_release(struct clc_resident *resident);
/* Replaces a pipe by an empty one. */
CLC_CHECKED clc_status clc_resident_renew(struct clc_resident *resident);

/* Frees idle residents until there is room for `bytes` more. */
void clc_residents_trim(struct clc_place *place, uint64_t bytes);
/* After a kernel that misbehaved: it may have written anywhere. */
void clc_residents_distrust(struct clc_place *place);
void clc_residents_drop(struct clc_place *place);

/* The memory object for these of its bytes: itself, a sub-buffer, or a buffer over SVM. An image or
 * a pipe is always itself. The caller releases it. */
CLC_CHECKED clc_status clc_resident_part(struct clc_resident *resident, uint64_t offset,
                                         uint64_t size, cl_mem *object);
void clc_resident_drop_parts(struct clc_resident *resident);
/* An image of its own, or with `parent` a view of a buffer or of another image. */
CLC_CHECKED clc_status clc_image_create(struct clc_place *place, const struct clc_image *image,
                                        cl_mem_flags flags, cl_mem parent, cl_mem *object);

/* Both wait until they are done. A negative offset, or one past the end, is in a guard zone. */
CLC_CHECKED clc_status clc_resident_read(struct clc_resident *resident, int64_t offset, size_t size,
                                         void *data);
CLC_CHECKED clc_status clc_resident_write(struct clc_resident *resident, int64_t offset,
                                          size_t size, const void *data);

#endif
