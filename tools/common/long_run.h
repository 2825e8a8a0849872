/* Says what --keep-last and --stop-on have left of a stream. */
#ifndef CLC_TOOLS_COMMON_LONG_RUN_H
#define CLC_TOOLS_COMMON_LONG_RUN_H

#include "base/text/json.h"
#include "format/stream/reader.h"

/* Each appends a phrase, and is false where there is nothing to say. */
bool clc_describe_window(const struct clc_stream_info *info, struct clc_buffer *out);
bool clc_describe_stop(const struct clc_stream_info *info, struct clc_buffer *out);
/* The members "kept" and "stopped", which may be null. */
void clc_long_run_json(const struct clc_stream_info *info, struct clc_json *json);

#endif
