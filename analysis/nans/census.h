/* Counts the NaNs and the infinities in an array, and what a launch did to them. A chunk is read
 * once, however many launches have it. One thread at a time. */
#ifndef CLC_ANALYSIS_NANS_CENSUS_H
#define CLC_ANALYSIS_NANS_CENSUS_H

#include "analysis/compare/memory_source.h"
#include "analysis/data/elements.h"

enum clc_special {
    CLC_NAN,
    CLC_INF,
    CLC_SPECIALS,
};

/* Some elements, and the offset of the first in its allocation. */
struct clc_some {
    uint64_t count, first;
};

struct clc_census {
    struct clc_special_census {
        struct clc_some held, junk; /* before the launch; junk lies where nothing has written */
        struct clc_some written;    /* after it, with other bits than before */
        struct clc_some kept;       /* after it, with the same bits */
        struct clc_some lone;       /* those of `kept` whose two neighbours changed */
        uint64_t cleared;           /* those before it that became finite */
        uint64_t bits;              /* of the first that was written */
    } of[CLC_SPECIALS];
    uint64_t changed; /* elements; a chunk that changed and has none of them counts whole */
    bool mixed;       /* the launch wrote more than one value */
};

/* CLC_SPECIALS for a finite number, or one that is not floating. */
enum clc_special clc_special_of(const struct clc_member *member, uint64_t bits);
bool clc_type_has_floats(const struct clc_type *type);

/* Remembers, in bounded memory, what it has counted. Free it with free(). */
struct clc_counter *clc_counter_create(void);
/* How many it has had to look at. */
uint64_t clc_counter_bytes(const struct clc_counter *counter);

/* `sides` are the array's allocation before and after the launch; both must be readable. */
CLC_CHECKED clc_status clc_census_take(struct clc_counter *counter,
                                       const struct clc_elements *elements,
                                       const struct clc_data sides[2], struct clc_census *census);
/* Whether the launch changed any byte of `span`. */
CLC_CHECKED clc_status clc_span_changed(struct clc_counter *counter, const struct clc_data sides[2],
                                        struct clc_span span, bool *changed);

#endif
