/* Copies a launch's memory with zeros in place of what the launch does not need: junk, the rest of
 * a sub-buffer's parent or of a pool, and what it overwrites unread. One thread at a time. */
#ifndef CLC_ANALYSIS_SHARE_MEMORY_H
#define CLC_ANALYSIS_SHARE_MEMORY_H

#include "analysis/clang/types.h"
#include "analysis/share/addresses.h"
#include "analysis/share/copy.h"
#include "analysis/share/junk.h"
#include "analysis/share/pool.h"

/* Set the plan with its report, the readers and the writer, and zero the rest. */
struct clc_memory_copy {
    struct clc_copy_plan plan;
    bool golden;
    struct clc_store_copy store;
    struct clc_junk_finder finder;
    struct clc_pool_cutter cutter;
    struct clc_addresses addresses; /* empty unless it is a golden */
    struct clc_types types;
    unsigned habits; /* of all launches below `searched` */
    uint64_t searched;
};

/* Also gives pointers their addresses in a golden. */
static inline struct clc_alteration clc_zeroing(struct clc_memory_copy *copy,
                                                const struct clc_buffer *spans)
{
    return (struct clc_alteration){spans, copy->addresses.used.count ? clc_addresses_rewrite : NULL,
                                   .context = &copy->addresses};
}

/* Whether this type has padding, and the launch's kernel cannot address it. */
bool clc_padding_is_idle(struct clc_types *types, struct clc_reader *reader,
                         const struct clc_launch_view *view, const struct clc_type *type);

/* Fills in the versions of the two snapshots, which have room for one of each allocation. A side
 * that neither the view nor `changes` has gets none. */
CLC_CHECKED clc_status clc_copy_memory(struct clc_memory_copy *copy,
                                       const struct clc_launch_view *view,
                                       const struct clc_copy_changes *changes,
                                       struct clc_arena *arena, struct clc_snapshot snapshots[2]);
/* Gives `launch` arguments of its own, whose structs have zeros for padding. */
CLC_CHECKED clc_status clc_copy_values(struct clc_memory_copy *copy,
                                       const struct clc_launch_view *view, struct clc_arena *arena,
                                       struct clc_launch *launch);
void clc_memory_copy_free(struct clc_memory_copy *copy);

/* results.c. With its lines in order, since work-items print in none. */
CLC_CHECKED clc_status clc_copy_printed(struct clc_memory_copy *copy, struct clc_content *text);
/* Junk that the app need not have looked at becomes zeros. Where it read some, only the hash stays,
 * so that the junk is neither revealed nor passed over. */
CLC_CHECKED clc_status clc_copy_result_bytes(struct clc_memory_copy *copy,
                                             struct clc_result *result);

#endif
