/* Shows how an argument differs, in words and as JSON. */
#ifndef CLC_TOOLS_COMMON_DIFFERENCE_H
#define CLC_TOOLS_COMMON_DIFFERENCE_H

#include "analysis/compare/compare.h"
#include "base/text/json.h"

/* Appends one line without its end: "argument 1 (out, float): 3 of 1,024 elements differ, first at
 * index 7". Names are not escaped. */
void clc_describe_difference(const struct clc_difference *difference, struct clc_buffer *out);
/* The same for the largest errors. It is empty for bytes and pointers. */
void clc_describe_errors(const struct clc_difference *difference, struct clc_buffer *out);
/* Appends the first line, the first elements with both values, and the largest errors. */
void clc_explain_difference(const struct clc_difference *difference, unsigned indent,
                            struct clc_buffer *out);
/* An operand's index, or its INDEX+OFFSET as a string; null if `index` is negative. */
void clc_json_argument(struct clc_json *json, const char *key, int64_t index, const char *name);
/* One scalar, as a number of its type. */
void clc_json_scalar(struct clc_json *json, const char *key, const struct clc_member *member,
                     uint64_t bits);
/* Writes members into the object that is open: "arg", "type", "index", "count" and more. */
void clc_json_difference(struct clc_json *json, const struct clc_difference *difference);

#endif
