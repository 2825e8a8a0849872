/* Inside the replay library: a session's context and queue on one device, and the session itself.
 */
#ifndef CLC_REPLAY_CORE_PLACE_H
#define CLC_REPLAY_CORE_PLACE_H

#include "replay/core/device.h"
#include "replay/core/session.h"

#include <CL/cl_ext.h>

/* Memory moves through the host in pieces of this size, however large an allocation is. */
#define CLC_WINDOW_CHUNKS ((size_t)64)
#define CLC_WINDOW_SIZE (CLC_WINDOW_CHUNKS * CLC_CHUNK_SIZE)

/* All NULL where the device lacks cl_intel_unified_shared_memory. */
struct clc_usm {
    clHostMemAllocINTEL_fn host_alloc;
    clDeviceMemAllocINTEL_fn device_alloc;
    clSharedMemAllocINTEL_fn shared_alloc;
    clMemBlockingFreeINTEL_fn free;
    clEnqueueMemcpyINTEL_fn copy;
    clSetKernelArgMemPointerINTEL_fn set_argument;
};

struct clc_place {
    struct clc_session *session;
    const struct clc_target *target;
    cl_context context;
    cl_command_queue queue, device_queue;
    struct clc_usm usm;
    bool reaches_host_memory; /* kernels can use any address of this process */
    struct clc_program *programs;
    struct clc_resident *residents, *idle;
    uint64_t resident_bytes;
    size_t idle_count;
    struct clc_page *pages;
    struct clc_place *next;
};

/* A recorded device, and the place that stands in for it. */
struct clc_stand_in {
    struct clc_device recorded;
    struct clc_place *place;
    struct clc_stand_in *next;
};

struct clc_session {
    struct clc_reader *reader;
    struct clc_session_options options;
    struct clc_targets targets;
    struct clc_place *places;
    struct clc_stand_in *stand_ins;
    struct clc_buffer build_log;
    struct clc_recomputer *recomputer;
    uint8_t *window; /* CLC_WINDOW_SIZE bytes that any function may use between its calls */
    struct clc_arena arena;
};

/* Whether launches' inputs have to be recomputed. A replay's own capture stores them all. */
bool clc_session_has_only_uploads(const struct clc_session *session);
CLC_CHECKED clc_status clc_session_stand_in(struct clc_session *session, uint64_t device,
                                            const struct clc_stand_in **stand_in);
/* Makes the device-side queue of a recorded one. The caller releases it. */
CLC_CHECKED clc_status clc_place_device_queue(struct clc_place *place, uint64_t recorded,
                                              bool as_default, cl_command_queue *queue);

#endif
