/* The parts of a launch's memory whose type is known while it runs: from a label, or else from its
 * kernel's declaration. Any thread may call these functions. */
#ifndef CLC_CAPTURE_LAUNCH_ARRAYS_H
#define CLC_CAPTURE_LAUNCH_ARRAYS_H

#include "capture/launch/launch.h"
#include "format/record/label.h"

struct array {
    uint32_t argument, position;
    size_t memory; /* its allocation's place in the launch's reach */
    struct clc_span span;
    const struct clc_label_type *type;
    bool fresh;   /* what it holds before the launch is junk */
    bool endless; /* nothing tells where it starts or ends: it runs up to the next pointer */
};

/* They lie in the launch's arena, each once. */
size_t launch_arrays(struct launch *launch, struct array **arrays);

enum special {
    SPECIAL_NAN,
    SPECIAL_INF,
    SPECIAL_NONE
};

/* What tells the special values of a floating type, whose numbers have `size` bytes. */
struct specials {
    uint32_t size;
    uint64_t magnitude; /* all bits but the sign */
    uint64_t least_nan, inf;
};

/* `size` is 0 for a type that has none. */
struct specials specials_of(const struct clc_label_type *type);
bool specials_among(const struct specials *specials, const uint8_t *bytes, size_t size);

static inline uint64_t specials_bits(const struct specials *specials, const uint8_t *number)
{
    uint64_t bits = 0;
    memcpy(&bits, number, specials->size);
    return bits;
}

static inline enum special specials_kind(const struct specials *specials, uint64_t bits)
{
    bits &= specials->magnitude;
    return bits >= specials->least_nan ? SPECIAL_NAN
           : bits == specials->inf     ? SPECIAL_INF
                                       : SPECIAL_NONE;
}

#endif
