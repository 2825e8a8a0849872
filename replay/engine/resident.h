/* Inside the replay library: a recorded allocation, rebuilt on a device and kept between launches.
 * Its bytes are numbered as the capture numbers them, whatever kind of memory holds them. */
#ifndef CLC_REPLAY_ENGINE_RESIDENT_H
#define CLC_REPLAY_ENGINE_RESIDENT_H

#include "replay/engine/backend.h"
#include "replay/engine/relocation.h"
#include "replay/engine/session.h"

#include <uthash.h>

/* Memory moves through the host in pieces of this size, however large an allocation is. */
#define CLC_WINDOW_CHUNKS ((size_t)64)
#define CLC_WINDOW_SIZE (CLC_WINDOW_CHUNKS * CLC_CHUNK_SIZE)

struct clc_context {
    struct clc_session *session;
    const struct clc_target *target;
    const struct clc_backend *backend;
    void *handle; /* the backend's */
    struct clc_program *programs;
    struct clc_resident *residents, *idle;
    uint64_t resident_bytes;
    size_t idle_count;
    struct clc_context *next;
};

/* A recorded device, and the context that its launches run in. */
struct clc_choice {
    struct clc_device recorded;
    struct clc_context *context;
    struct clc_choice *next;
};

struct clc_session {
    struct clc_reader *reader;
    struct clc_session_options options;
    struct clc_targets targets;
    struct clc_context *contexts;
    struct clc_choice *choices;
    struct clc_buffer build_log;
    void *recomputed; /* what options.recomputer keeps */
    uint8_t *window;  /* CLC_WINDOW_SIZE bytes that any function may use between its calls */
    struct clc_arena arena;
};

/* How many of the bytes from `offset` to `end` fit the window. */
static inline size_t clc_window_at(uint64_t end, uint64_t offset)
{
    return end - offset < CLC_WINDOW_SIZE ? (size_t)(end - offset) : CLC_WINDOW_SIZE;
}

/* Whether launches' inputs have to be recomputed. A replay's own capture stores them all. */
bool clc_session_has_only_uploads(const struct clc_session *session);
CLC_CHECKED clc_status clc_session_choose(struct clc_session *session, uint64_t device,
                                          const struct clc_choice **choice);

enum clc_pointers {
    CLC_POINTERS_NONE,
    CLC_POINTERS_MOVED, /* a chunk holds just what relocating its hash's bytes gives */
    CLC_POINTERS_STRAY, /* it has a word that relocating them would not give */
};

struct clc_resident {
    struct clc_resident_key {
        uint64_t id, guard;
    } key;
    struct clc_context *context;
    struct clc_allocation allocation;
    struct clc_memory memory;
    /* If `scanned`: the hashes of what it holds, with pointers mapped back by the table whose
     * identity is `table`, or of its very bytes if that is 0; and an enum clc_pointers for each. */
    struct clc_chunk *chunks;
    uint8_t *pointers;
    uint64_t table;
    bool scanned;
    bool blank;         /* nothing was put in yet */
    uint64_t last_user; /* of a pipe: see job_state.h */
    size_t users;
    struct clc_resident *prev, *next; /* among the idle ones, least recently used first */
    UT_hash_handle hh;
};

/* Where its first byte is; 0 where kernels get a handle to it. */
static inline uint64_t clc_resident_address(const struct clc_resident *resident)
{
    return resident->memory.address ? resident->memory.address + resident->key.guard : 0;
}

static inline bool clc_resident_has_moved(const struct clc_resident *resident)
{
    return resident->memory.address &&
           clc_resident_address(resident) != resident->allocation.address;
}

/* Each of the two returns a resident that stays until it is released. The first may find none. */
struct clc_resident *clc_resident_find(struct clc_context *context,
                                       const struct clc_allocation *allocation, size_t guard_bytes);
CLC_CHECKED clc_status clc_resident_create(struct clc_context *context,
                                           const struct clc_allocation *allocation,
                                           size_t guard_bytes, struct clc_resident **resident);
void clc_resident_release(struct clc_resident *resident);
/* Replaces a pipe by an empty one. */
CLC_CHECKED clc_status clc_resident_renew(struct clc_resident *resident);

/* Frees idle residents until there is room for `bytes` more. */
void clc_residents_trim(struct clc_context *context, uint64_t bytes);
/* After a kernel that misbehaved: it may have written anywhere. */
void clc_residents_distrust(struct clc_context *context);
void clc_residents_drop(struct clc_context *context);

/* Both wait until they are done. A negative offset, or one past the end, is in a guard zone. */
CLC_CHECKED clc_status clc_resident_read(struct clc_resident *resident, int64_t offset, size_t size,
                                         void *data);
CLC_CHECKED clc_status clc_resident_write(struct clc_resident *resident, int64_t offset,
                                          size_t size, const void *data);

/* Reads the chunks of `size` bytes, of which only the last may be short. */
CLC_CHECKED clc_status clc_unpack_chunks(const struct clc_reader *reader,
                                         const struct clc_chunk *chunks, size_t size,
                                         uint8_t *data);

/* In these, `relocation` translates the pointers that it holds, and may be NULL. */
/* Brings `resident->chunks` up to date. */
CLC_CHECKED clc_status clc_contents_scan(struct clc_resident *resident,
                                         struct clc_relocation *relocation);
CLC_CHECKED clc_status clc_contents_hash(struct clc_resident *resident,
                                         struct clc_relocation *relocation,
                                         struct clc_content *content);
/* Uploads the chunks that differ from a stored content's. Sets `*relocated` if it moved a pointer.
 */
CLC_CHECKED clc_status clc_contents_put(struct clc_resident *resident,
                                        const struct clc_content *content,
                                        struct clc_relocation *relocation, bool *relocated);
/* Whether it has just the bytes that putting the content there would give it. */
CLC_CHECKED clc_status clc_contents_hold(struct clc_resident *resident,
                                         const struct clc_content *content,
                                         struct clc_relocation *relocation, bool *holds,
                                         bool *relocated);
/* Reads with pointers mapped back. `data` must not be the session's window. */
CLC_CHECKED clc_status clc_contents_read(struct clc_resident *resident,
                                         struct clc_relocation *relocation, uint64_t offset,
                                         uint64_t size, void *data);

#endif
