/* A recorded call and its argument values. A value carries its own shape, so a reader can decode a
 * function it has never heard of; the function's record gives each value a name and a type. */
#ifndef CLC_FORMAT_RECORD_CALL_H
#define CLC_FORMAT_RECORD_CALL_H

#include "base/arena.h"
#include "format/record/records.h"

#define CLC_MAX_VALUE_DEPTH 8

/* These numbers are on disk. */
enum clc_value_kind {
    CLC_VALUE_NULL,     /* a NULL pointer or handle */
    CLC_VALUE_UNSIGNED, /* `number` */
    CLC_VALUE_SIGNED,   /* `number`, in two's complement */
    CLC_VALUE_OBJECT,   /* `number` is an object id */
    CLC_VALUE_ADDRESS,  /* `number`: a pointer that was not followed, or a handle that is unknown */
    CLC_VALUE_BYTES,    /* `bytes` */
    CLC_VALUE_STRING,   /* `bytes`; decoded with a NUL after them */
    CLC_VALUE_LIST,     /* `items`: an array, a property list or the members of a struct */
    CLC_VALUE_CONTENT,  /* `content`: IL, a binary or other bulk bytes */
    CLC_VALUE_TEXT,     /* `text`: a source file */
    CLC_VALUE_ABSENT,   /* an output that the call did not write, or has not yet */
};

struct clc_value {
    enum clc_value_kind kind;
    union {
        uint64_t number;
        struct clc_bytes bytes;
        struct {
            struct clc_value *items;
            size_t item_count;
        };
        struct clc_content content;
        struct clc_text text;
    };
};

/* 0 for NULL, and for a value that has no number. */
static inline uint64_t clc_value_number(const struct clc_value *value)
{
    return value && value->kind >= CLC_VALUE_UNSIGNED && value->kind <= CLC_VALUE_ADDRESS
               ? value->number
               : 0;
}

struct clc_call {
    uint64_t id; /* counts a process's calls from 0; also the correlation id */
    uint32_t thread;
    const struct clc_function *function;
    uint64_t start_ns, end_ns;
    bool returned; /* false: the call was in progress when the record ends */
    int64_t status;
    struct clc_value result;
    struct clc_value *arguments; /* one for each of the function's parameters */
};

/* An entry's values are those of the parameters that are not `at_return`, in order. A return's are
 * the result, if the function has a `result_type`, and then those that are. */
void clc_put_null(struct clc_buffer *out);
void clc_put_absent(struct clc_buffer *out);
void clc_put_unsigned(struct clc_buffer *out, uint64_t number);
void clc_put_signed(struct clc_buffer *out, int64_t number);
void clc_put_object(struct clc_buffer *out, uint64_t id);
void clc_put_address(struct clc_buffer *out, uint64_t address);
void clc_put_bytes(struct clc_buffer *out, const void *data, size_t size);
void clc_put_string(struct clc_buffer *out, const char *text, size_t size);
/* The next `count` values are the list's items. */
void clc_put_list(struct clc_buffer *out, size_t count);
void clc_put_content(struct clc_buffer *out, const struct clc_content *content);
void clc_put_text(struct clc_buffer *out, const struct clc_text *text);
void clc_put_value(struct clc_buffer *out, const struct clc_value *value);

/* Decodes the value at the front of `in`, and moves `in` past it. False: malformed. */
bool clc_take_value(struct clc_bytes *in, struct clc_arena *arena, struct clc_value *value);

/* The argument with this name, or NULL. */
const struct clc_value *clc_call_argument(const struct clc_call *call, const char *name);

#endif
