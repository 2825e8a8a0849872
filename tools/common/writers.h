/* Shows what wrote some memory, in words and as JSON. `beyond` is what wrote a copy's source. */
#ifndef CLC_TOOLS_COMMON_WRITERS_H
#define CLC_TOOLS_COMMON_WRITERS_H

#include "analysis/history/trail.h"
#include "base/text/json.h"

/* Appends a phrase, which is not escaped. */
void clc_describe_writers(const struct clc_writer_of *writer, const struct clc_writer_of *beyond,
                          struct clc_buffer *out);
/* An object with "by" and "id", or null where the capture cannot tell. `beyond` may be NULL. */
void clc_json_writers(struct clc_json *json, const char *key, const struct clc_writer_of *writer,
                      const struct clc_writer_of *beyond);

#endif
