#include "tools/common/long_run.h"

#include <inttypes.h>

bool clc_describe_window(const struct clc_stream_info *info, struct clc_buffer *out)
{
    if (!clc_stream_is_cut(info))
        return false;
    if (info->launches)
        clc_buffer_printf(out, "launches %" PRIu64 " to %" PRIu64 ", and ",
                          info->window.first_launch, info->launch_limit - 1);
    clc_buffer_printf(out, "calls from %" PRIu64 " (--keep-last %" PRIu64 ")",
                      info->window.first_call, info->window.launches);
    return true;
}

bool clc_describe_stop(const struct clc_stream_info *info, struct clc_buffer *out)
{
    if (info->stopped)
        clc_buffer_printf(out, "launch %" PRIu64 " made %s, and no later memory was saved",
                          info->stop.launch, info->stop.value == CLC_STOP_NAN ? "a NaN" : "an Inf");
    return info->stopped;
}

void clc_long_run_json(const struct clc_stream_info *info, struct clc_json *json)
{
    if (clc_stream_is_cut(info)) {
        clc_json_begin_object(json, "kept");
        clc_json_unsigned(json, "launches", info->window.launches);
        clc_json_unsigned(json, "first_launch", info->window.first_launch);
        clc_json_unsigned(json, "first_call", info->window.first_call);
        clc_json_end_object(json);
    } else {
        clc_json_null(json, "kept");
    }
    if (!info->stopped) {
        clc_json_null(json, "stopped");
        return;
    }
    clc_json_begin_object(json, "stopped");
    clc_json_unsigned(json, "id", info->stop.launch);
    clc_json_string(json, "value", info->stop.value == CLC_STOP_NAN ? "nan" : "inf");
    clc_json_unsigned(json, "arg", info->stop.argument);
    clc_json_unsigned(json, "index", info->stop.index);
    clc_json_end_object(json);
}
