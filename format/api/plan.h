/* The short way through a function's description, worked out once. Most of what calls carry is
 * single numbers, handles and a few bytes. A plan stores those itself, exactly as the encoder
 * would, and leaves the rest to it. Any thread may follow a plan that has been made. */
#ifndef CLC_FORMAT_API_PLAN_H
#define CLC_FORMAT_API_PLAN_H

#include "format/api/encode.h"

struct clc_api_step {
    uint8_t way, form; /* how it is reached, and how it is stored */
    uint8_t index, count_index;
};

struct clc_api_plan {
    const struct clc_api_function *function;
    uint8_t entry_count, count; /* the entry's steps come first, and then the return's */
    struct clc_api_step steps[CLC_API_MAX_PARAMETERS + 1];
};

struct clc_api_arguments {
    const uint64_t *slots;
    size_t reach; /* so many bytes from `slots` on are known to be readable; may be 0 */
};

void clc_api_plan_make(const struct clc_api_function *function, struct clc_api_plan *plan);
/* Both append a record's values to `out`. */
void clc_api_plan_entry(const struct clc_api_plan *plan, const struct clc_api_encoder *encoder,
                        struct clc_api_arguments arguments, struct clc_buffer *out);
void clc_api_plan_return(const struct clc_api_plan *plan, const struct clc_api_encoder *encoder,
                         struct clc_api_arguments arguments, const struct clc_api_outcome *outcome,
                         struct clc_buffer *out);

#endif
