#include "format/record/profile.h"

#include "format/record/fields.h"

#define RECORD struct clc_frame
static const struct clc_field frame_fields[] = {
    FIELD(1, function, STRING), FIELD(2, file, STRING), FIELD(3, line, U32),
    FIELD(4, module, STRING),   FIELD(5, address, U64),
};
SCHEMA(frame, .keyed = true);
#undef RECORD

static bool call_path_is_valid(const void *record)
{
    const struct clc_call_path *path = record;
    return path->frame_count > 0 && path->frame_count <= CLC_MAX_PATH_DEPTH;
}

#define RECORD struct clc_call_path
static const struct clc_field call_path_fields[] = {
    FIELD_IDS(1, frames, frame_count, FRAME),
};
SCHEMA(call_path, .keyed = true, .valid = call_path_is_valid);
#undef RECORD

#define RECORD struct clc_caller
static const struct clc_field caller_fields[] = {
    FIELD_ID(1, path, CALL_PATH),
};
SCHEMA(caller, .keyed = true);
#undef RECORD

#define RECORD struct clc_sample
static const struct clc_field sample_fields[] = {
    FIELD(1, thread, U32),
    FIELD(2, time_ns, U64),
    FIELD(3, cpu_ns, U64),
    FIELD_ID(4, path, CALL_PATH),
};
SCHEMA(sample, .keyed = false);
#undef RECORD

static bool marker_is_valid(const void *record)
{
    const struct clc_marker *marker = record;
    return marker->start_ns <= marker->end_ns;
}

#define RECORD struct clc_marker
static const struct clc_field marker_fields[] = {
    FIELD(1, call, U64),    FIELD(2, kind, U32),     FIELD(3, thread, U32),
    FIELD(4, name, STRING), FIELD(5, start_ns, U64), FIELD_AFTER(6, end_ns, start_ns),
};
SCHEMA(marker, .keyed = false, .valid = marker_is_valid);
#undef RECORD

#define RECORD struct clc_name
static const struct clc_field name_fields[] = {
    FIELD(1, name, STRING),
};
SCHEMA(name, .keyed = true);
#undef RECORD

const struct clc_schema *clc_profile_schema_of(unsigned kind)
{
    switch (kind) {
    case CLC_RECORD_FRAME:
        return &frame_schema;
    case CLC_RECORD_CALL_PATH:
        return &call_path_schema;
    case CLC_RECORD_CALLER:
        return &caller_schema;
    case CLC_RECORD_SAMPLE:
        return &sample_schema;
    case CLC_RECORD_MARKER:
        return &marker_schema;
    case CLC_RECORD_NAME:
        return &name_schema;
    default:
        return NULL;
    }
}
