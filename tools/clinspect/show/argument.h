/* Puts a launch's argument into a few words. One thread at a time, as for the reader. */
#ifndef CLC_TOOLS_CLINSPECT_SHOW_ARGUMENT_H
#define CLC_TOOLS_CLINSPECT_SHOW_ARGUMENT_H

#include "analysis/types/element.h"
#include "format/stream/reader.h"

/* Appends a value, or the size and place of memory. `type` is from clc_argument_type(). The text is
 * not escaped. */
void describe_argument(struct clc_reader *reader, const struct clc_argument *argument,
                       const struct clc_type *type, struct clc_buffer *out);

#endif
