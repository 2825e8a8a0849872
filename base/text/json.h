/* Writes JSON as it goes, in constant memory. Start with `struct clc_json json = {.out = file}`.
 * `key` names a member of an object, and is NULL inside an array and at the top. A value at the top
 * ends with a newline, so several make JSON Lines. Any bytes are safe in a string: one that is not
 * UTF-8 becomes the four characters \xNN. Write errors stay in the FILE. One thread at a time. */
#ifndef CLC_BASE_TEXT_JSON_H
#define CLC_BASE_TEXT_JSON_H

#include "base/status.h"

#include <stdint.h>
#include <stdio.h>

struct clc_json {
    FILE *out;
    bool in_html; /* also escapes < > and &, so that the text can stand in a script element */
    unsigned depth;
    bool after_value;
};

void clc_json_begin_object(struct clc_json *json, const char *key);
void clc_json_end_object(struct clc_json *json);
void clc_json_begin_array(struct clc_json *json, const char *key);
void clc_json_end_array(struct clc_json *json);

void clc_json_null(struct clc_json *json, const char *key);
void clc_json_bool(struct clc_json *json, const char *key, bool value);
void clc_json_unsigned(struct clc_json *json, const char *key, uint64_t value);
/* null unless it is known. */
void clc_json_optional(struct clc_json *json, const char *key, uint64_t value, bool known);
void clc_json_signed(struct clc_json *json, const char *key, int64_t value);
/* JSON has no such numbers, so these become strings: "nan", "inf" and "-inf". */
void clc_json_double(struct clc_json *json, const char *key, double value);
/* Exactly value / 1000, with three decimals. */
void clc_json_thousandths(struct clc_json *json, const char *key, uint64_t value);
/* NULL becomes null. */
void clc_json_string(struct clc_json *json, const char *key, const char *text);
void clc_json_text(struct clc_json *json, const char *key, const void *text, size_t size);
void clc_json_printf(struct clc_json *json, const char *key, const char *format, ...)
    CLC_PRINTF(3, 4);
/* A string of two hexadecimal digits for each byte. */
void clc_json_hex(struct clc_json *json, const char *key, const void *data, size_t size);
/* Text that is a JSON value already, such as a formatted number. */
void clc_json_raw(struct clc_json *json, const char *key, const char *value);

void clc_json_numbers(struct clc_json *json, const char *key, const uint64_t *values, size_t count);
/* The keys "global" and "local" of a launch. A local size of 0 is null: the driver chose it. */
void clc_json_ranges(struct clc_json *json, const uint64_t *global, const uint64_t *local,
                     size_t dimensions);
void clc_json_strings(struct clc_json *json, const char *key, const char *const *texts,
                      size_t count);

#endif
