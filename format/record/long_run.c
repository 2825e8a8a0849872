#include "format/record/long_run.h"

#include "format/record/fields.h"

#include <sys/param.h>

#define SHARED_SCHEMA(name_)                                                                       \
    const struct clc_schema clc_##name_##_schema = {#name_, sizeof(RECORD), name_##_fields,        \
                                                    CLC_COUNT(name_##_fields), .keyed = true}

#define RECORD struct clc_window
static const struct clc_field window_fields[] = {
    FIELD(1, launches, U64),
    FIELD(2, first_launch, U64),
    FIELD(3, first_call, U64),
    FIELD(4, first_ns, U64),
};
SHARED_SCHEMA(window);
#undef RECORD

void clc_window_merge(struct clc_window *window, const struct clc_window *other)
{
    window->launches = MAX(window->launches, other->launches);
    window->first_launch = MAX(window->first_launch, other->first_launch);
    window->first_call = MAX(window->first_call, other->first_call);
    window->first_ns = MAX(window->first_ns, other->first_ns);
}

#define RECORD struct clc_stop_point
static const struct clc_field stop_fields[] = {
    FIELD(1, launch, U64),   FIELD(2, call, U64),     FIELD(3, value, U32),
    FIELD(4, argument, U32), FIELD(5, position, U32), FIELD(6, index, U64),
};
SHARED_SCHEMA(stop);
#undef RECORD
