/* Shorthand for the rows of a schema. Define RECORD as the struct before each table. */
#ifndef CLC_FORMAT_RECORD_FIELDS_H
#define CLC_FORMAT_RECORD_FIELDS_H

#include "format/record/put_fields.h"

#define FIELD_ROW(tag_, member, type_, ...)                                                        \
    {                                                                                              \
        .name = #member, .tag = (tag_), .type = CLC_FIELD_##type_,                                 \
        .offset = offsetof(RECORD, member), __VA_ARGS__                                            \
    }
#define FIELD_COUNTED(count) .shape = CLC_SHAPE_LIST, .other = offsetof(RECORD, count)

#define FIELD(tag, member, type) FIELD_ROW(tag, member, type, .shape = CLC_SHAPE_ONE)
#define FIELD_ID(tag, member, kind) FIELD_ROW(tag, member, U64, .refers_to = CLC_RECORD_##kind)
#define FIELD_AFTER(tag, member, base)                                                             \
    FIELD_ROW(tag, member, AFTER, .other = offsetof(RECORD, base))
#define FIELD_STRUCT(tag, member, of) FIELD_ROW(tag, member, STRUCT, .schema = &(of))
#define FIELD_OPTIONAL(tag, member, of)                                                            \
    FIELD_ROW(tag, member, STRUCT, .shape = CLC_SHAPE_OPTIONAL, .schema = &(of))
#define FIELD_LIST(tag, member, count, type) FIELD_ROW(tag, member, type, FIELD_COUNTED(count))
#define FIELD_IDS(tag, member, count, kind)                                                        \
    FIELD_ROW(tag, member, U64, FIELD_COUNTED(count), .refers_to = CLC_RECORD_##kind)
#define FIELD_STRUCTS(tag, member, count, of)                                                      \
    FIELD_ROW(tag, member, STRUCT, FIELD_COUNTED(count), .schema = &(of))

/* Defines the schema `variable` from NAME_fields. A keyed struct's `id` has no row. */
#define SCHEMA_AS(storage, variable, name_, ...)                                                   \
    static void name_##_put(const void *record, struct clc_buffer *out)                            \
    {                                                                                              \
        put_fields(name_##_fields, CLC_COUNT(name_##_fields), record, out);                        \
    }                                                                                              \
    storage struct clc_schema variable = {.name = #name_,                                          \
                                          .size = sizeof(RECORD),                                  \
                                          .fields = name_##_fields,                                \
                                          .field_count = CLC_COUNT(name_##_fields),                \
                                          .put = name_##_put,                                      \
                                          __VA_ARGS__}
#define SCHEMA(name, ...) SCHEMA_AS(static const, name##_schema, name, __VA_ARGS__)

#endif
