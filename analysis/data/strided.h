/* A labelled array that is transposed, sliced or broadcast, and its items in the order of their
 * coordinates, as files hold them. Any thread. */
#ifndef CLC_ANALYSIS_DATA_STRIDED_H
#define CLC_ANALYSIS_DATA_STRIDED_H

#include "analysis/data/operand.h"
#include "analysis/types/element.h"

struct clc_strided {
    const struct clc_label *label; /* NULL: the operand's bytes are its items, in order */
    struct clc_shape shape;
    size_t item_size;
    uint64_t size; /* of all its items */
};

struct clc_strided clc_strided_of(const struct clc_launch_operand *operand,
                                  const struct clc_type *type);
/* The same, also for a reversed view, which has items before where it points. */
struct clc_strided clc_strided_whole(const struct clc_launch_operand *operand,
                                     const struct clc_type *type);
/* Replaces `*bytes`, which are the items, with all that the label spans. What lies between the
 * items is as it was before the launch. It does nothing without a label. */
CLC_CHECKED clc_status clc_strided_scatter(const struct clc_strided *strided,
                                           const struct clc_reader *reader,
                                           const struct clc_launch_operand *operand,
                                           struct clc_arena *arena, struct clc_bytes *bytes);
/* The items of one version. */
CLC_CHECKED clc_status clc_strided_gather(const struct clc_strided *strided,
                                          const struct clc_reader *reader,
                                          const struct clc_content *content, uint8_t *items);

#endif
