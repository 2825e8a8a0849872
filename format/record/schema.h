/* How a record's struct maps to tagged fields. One encoder, decoder and visitor walk these tables,
 * so a new record kind or field is a table row. Any thread may call these functions. */
#ifndef CLC_FORMAT_RECORD_SCHEMA_H
#define CLC_FORMAT_RECORD_SCHEMA_H

#include "base/arena.h"
#include "format/record/records.h"

/* A decoded record may take this much memory. */
#define CLC_MAX_DECODED_SIZE ((size_t)96 << 20)

enum clc_field_type {
    CLC_FIELD_BOOL,
    CLC_FIELD_U32,
    CLC_FIELD_U64,
    CLC_FIELD_I64,
    CLC_FIELD_AFTER, /* a uint64_t, stored as its distance from the uint64_t at `other` */
    CLC_FIELD_STRING,
    CLC_FIELD_BYTES,
    CLC_FIELD_CONTENT,
    CLC_FIELD_TEXT,
    CLC_FIELD_STRUCT,
};

enum clc_field_shape {
    CLC_SHAPE_ONE,
    CLC_SHAPE_OPTIONAL, /* a pointer, NULL when absent */
    CLC_SHAPE_LIST,     /* a pointer, with a size_t count at `other` */
};

struct clc_field {
    const char *name;
    uint8_t tag; /* on disk: never reuse one. Rows are in order of tag. */
    uint8_t type, shape;
    uint8_t refers_to; /* the kind of record that a non-zero id in this field names, or 0 */
    uint16_t offset, other;
    const struct clc_schema *schema; /* of a CLC_FIELD_STRUCT */
};

struct clc_schema {
    const char *name;
    size_t size;
    const struct clc_field *fields;
    size_t field_count;
    /* The struct opens with a uint64_t id, which is stored first and by which it can be found. */
    bool keyed;
    /* Optional: whether a decoded struct is consistent, so that its users need not ask. */
    bool (*valid)(const void *record);
    void (*put)(const void *record, struct clc_buffer *out); /* its fields; NULL if it has none */
};

/* NULL for calls, and for kinds that this version does not know. */
const struct clc_schema *clc_schema_of(unsigned kind);

void clc_record_encode(const struct clc_schema *schema, const void *record, struct clc_buffer *out);
/* False: malformed, inconsistent or too large. Sets `unknown` if it skips a field. */
bool clc_record_decode_noting(const struct clc_schema *schema, struct clc_bytes in,
                              struct clc_arena *arena, void *record, bool *unknown);
#define clc_record_decode(...) clc_record_decode_noting(__VA_ARGS__, &(bool){false})

/* Calls `visit` with the address of every value in a record that is not a struct, at any depth. */
typedef clc_status (*clc_field_visitor)(const struct clc_field *field, void *value, void *context);
CLC_CHECKED clc_status clc_record_visit(const struct clc_schema *schema, void *record,
                                        clc_field_visitor visit, void *context);

#endif
