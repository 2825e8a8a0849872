/* Inside the replay library: the programs that a place has built, so that each is built once. */
#ifndef CLC_REPLAY_CORE_PROGRAM_H
#define CLC_REPLAY_CORE_PROGRAM_H

#include "replay/core/job.h"
#include "replay/core/place.h"

#include <uthash.h>

struct clc_program {
    struct clc_hash key;
    cl_program handle; /* NULL where the build failed */
    enum clc_code code;
    char *failure, *log;
    uint64_t last_user; /* see history.h */
    UT_hash_handle hh;
};

/* The launch's program, which lasts until the next call of a function here. With `afresh` it is
 * built again if it has been used, so that its variables have their first values. */
CLC_CHECKED clc_status clc_program_get(const struct clc_stand_in *stand_in,
                                       const struct clc_launch_view *view,
                                       const struct clc_overrides *overrides, bool afresh,
                                       struct clc_program **program);
void clc_programs_drop(struct clc_place *place);
void clc_programs_drop_used(struct clc_place *place);

#endif
