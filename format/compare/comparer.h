/* What the files of the comparer share: its state, and the comparison of one argument. */
#ifndef CLC_FORMAT_COMPARER_H
#define CLC_FORMAT_COMPARER_H

#include "format/compare/region.h"
#include "format/compare/types.h"

struct clc_comparer {
    struct clc_tolerance tolerance;
    struct clc_rules *rules;
    struct clc_types types;
    struct clc_pointers pointers;
    struct clc_region_buffers *buffers;
    struct clc_answer *answers;
    struct clc_acceptance *accepted;
    clc_observer observer;
    void *context;
};

/* One argument, or other memory, of both sides. */
struct clc_subject {
    const char *kernel, *name;
    int argument;
    struct clc_region region; /* of the part that both sides have */
    uint64_t sizes[2];
    uint64_t lead; /* bytes of the region that lie before where the argument points */
    bool reshaped; /* images that cannot be compared pixel by pixel */
    bool moved;    /* its address is not the same, so pointers stored in it may not be */
    bool written;  /* either launch changed it */
    bool output;   /* so it is judged here, whatever an earlier launch's rules said of it */
    /* The type is that of argument `typed_by` of this side, or else `type`, or else bytes. */
    const struct clc_side *side;
    int typed_by;
    const struct clc_type *type;
};

CLC_CHECKED clc_status clc_compare_subject(struct clc_comparer *comparer,
                                           const struct clc_subject *subject,
                                           struct clc_differences *differences);
void clc_differences_clear(struct clc_differences *differences);

#endif
