#include "capture/calls/values.h"

#include "capture/core/recorder.h"

static bool stored(clc_status status)
{
    if (clc_failed(status))
        recorder_fail(status);
    return !clc_failed(status);
}

bool values_store_text(const void *data, size_t size, struct clc_text *text)
{
    return stored(clc_writer_text(recorder_writer(), data, size, text));
}

bool values_store_content(const void *data, size_t size, struct clc_content *content)
{
    return stored(clc_writer_content(recorder_writer(), data, size, content));
}
