/* Chooses junk for memory that may turn out to be an input. It stays near the real values, so that
 * an index or a count seldom sends the kernel astray. Any thread. */
#ifndef CLC_REPLAY_WORKBENCH_JUNK_VALUES_H
#define CLC_REPLAY_WORKBENCH_JUNK_VALUES_H

#include "analysis/types/element.h"

/* The first two differ from the input, from the result and from 0, and lie on either side of them,
 * so that a minimum or a maximum overwrites one. The next two end a search along links. */
enum clc_junk_kind {
    CLC_JUNK_FIRST,
    CLC_JUNK_SECOND,
    CLC_JUNK_ONES, /* -1, or a NaN, which shows an old value that is multiplied by 0 */
    CLC_JUNK_ZERO,
    CLC_JUNK_FLOATS, /* the first kind, but integers stay, as they may say what is written */
    CLC_JUNK_KINDS,
};

/* The scalar at byte `at` of `size` bytes of items, as a member at offset 0. Padding counts as more
 * of the member before it, and bytes of no known type as words. */
struct clc_member clc_junk_scalar(const struct clc_type *type, uint64_t at, uint64_t size);
/* Writes the junk for items that the launch turns from `before` into `after`. */
void clc_junk_fill(const struct clc_type *type, enum clc_junk_kind kind, const uint8_t *before,
                   const uint8_t *after, size_t size, uint8_t *junk);

#endif
