/* What a capture made with --memory digests has of a launch. One thread at a time, as for its
 * reader. */
#ifndef CLC_FORMAT_DIGESTS_H
#define CLC_FORMAT_DIGESTS_H

#include "format/launch.h"

static inline bool clc_has_digests(const struct clc_reader *reader)
{
    return clc_reader_info(reader)->process->memory_mode == CLC_MEMORY_DIGESTS;
}

/* For a view from clc_launch_load(). Every array is known to lie in one of its allocations. */
CLC_CHECKED clc_status clc_digests_load(struct clc_reader *reader,
                                        const struct clc_launch_view *view, struct clc_arena *arena,
                                        struct clc_digests *digests);
/* The array that an operand points into, or NULL. */
const struct clc_array_digest *clc_digests_array(const struct clc_digests *digests,
                                                 const struct clc_launch_view *view,
                                                 size_t operand);
/* NULL where the launch did not change that allocation. */
const struct clc_change_digest *clc_digests_change(const struct clc_digests *digests,
                                                   uint64_t allocation);

#endif
