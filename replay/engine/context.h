/* Inside the replay library: a session, and what it keeps on each device that it has opened. */
#ifndef CLC_REPLAY_ENGINE_CONTEXT_H
#define CLC_REPLAY_ENGINE_CONTEXT_H

#include "replay/engine/backend.h"
#include "replay/engine/session.h"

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

#endif
