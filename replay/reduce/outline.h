/* Cuts a program's text into parts that can be left out: its top-level declarations and its
 * directives. It reads tokens, not C, so only the compiler can say whether what is left is a
 * program. One thread at a time. */
#ifndef CLC_REPLAY_REDUCE_OUTLINE_H
#define CLC_REPLAY_REDUCE_OUTLINE_H

#include "base/buffer.h"

struct clc_declaration {
    struct clc_bytes name; /* what it seems to declare; empty where that is unclear */
    bool function;
    size_t first, last; /* its pieces lie between these */
};

/* Zero-initialise it. */
struct clc_outline {
    struct clc_buffer text; /* without comments */
    struct clc_buffer pieces;
    struct clc_buffer parts; /* of struct clc_declaration */
};

CLC_CHECKED clc_status clc_outline_read(struct clc_outline *outline, const char *source);
void clc_outline_free(struct clc_outline *outline);

static inline size_t clc_outline_count(const struct clc_outline *outline)
{
    return outline->parts.size / sizeof(struct clc_declaration);
}

/* `dropped` has a flag for each part. This sets those of the parts, or only of the functions, whose
 * names no identifier leads to from `roots` or from a part that stays. */
CLC_CHECKED clc_status clc_outline_drop_unused(const struct clc_outline *outline, const char *roots,
                                               bool only_functions, bool *dropped);
/* Appends the text of the other parts, and the conditions that they stand under. */
void clc_outline_write(const struct clc_outline *outline, const bool *dropped,
                       struct clc_buffer *out);

#endif
