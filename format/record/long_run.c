#include "format/record/long_run.h"

#include "format/record/fields.h"

#include <sys/param.h>

#define SHARED_SCHEMA(name) SCHEMA_AS(const, clc_##name##_schema, name, .keyed = true)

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

#define RECORD struct clc_change_digest
static const struct clc_field change_digest_fields[] = {
    FIELD_ID(1, allocation, ALLOCATION), FIELD(2, after, U64),      FIELD(3, delta, U64),
    FIELD(4, rest_after, U64),           FIELD(5, rest_delta, U64),
};
SCHEMA(change_digest, .keyed = false);
#undef RECORD

#define RECORD struct clc_array_digest
static const struct clc_field array_digest_fields[] = {
    FIELD(1, argument, U32),    FIELD(2, position, U32),     FIELD_ID(3, allocation, ALLOCATION),
    FIELD(4, offset, U64),      FIELD(5, size, U64),         FIELD(6, before, U64),
    FIELD(7, delta, U64),       FIELD(8, nans.before, U64),  FIELD(9, nans.after, U64),
    FIELD(10, nans.first, U64), FIELD(11, infs.before, U64), FIELD(12, infs.after, U64),
    FIELD(13, infs.first, U64), FIELD(14, floats, BOOL),     FIELD(15, fresh, BOOL),
};
SCHEMA(array_digest, .keyed = false);
#undef RECORD

#define RECORD struct clc_digests
static const struct clc_field digests_fields[] = {
    FIELD_STRUCTS(1, changes, change_count, change_digest_schema),
    FIELD_STRUCTS(2, arrays, array_count, array_digest_schema),
};
SHARED_SCHEMA(digests);
#undef RECORD
