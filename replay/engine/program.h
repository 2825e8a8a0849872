/* Inside the replay library: the programs that a context has built, so that each is built once. */
#ifndef CLC_REPLAY_ENGINE_PROGRAM_H
#define CLC_REPLAY_ENGINE_PROGRAM_H

#include "replay/engine/context.h"
#include "replay/engine/job.h"

#include <uthash.h>

struct clc_program {
    struct clc_hash key;
    struct clc_context *context;
    void *handle;       /* the backend's */
    enum clc_code code; /* of the build */
    char *failure, *log, *options;
    size_t users;       /* the table, and the jobs that have a kernel of it */
    uint64_t last_user; /* see job_state.h */
    UT_hash_handle hh;
};

/* The job's program, which lasts until the next call of a function here unless it gets a user. With
 * `afresh` it is built again if it has been run, so that its variables have their first values. */
CLC_CHECKED clc_status clc_program_get(const struct clc_job *job, bool afresh,
                                       struct clc_program **program);
void clc_program_release(struct clc_program *program);
void clc_programs_drop(struct clc_context *context, bool only_used);

#endif
