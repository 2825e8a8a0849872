#include "capture/printing/printing.h"

#include "capture/core/recorder.h"
#include "capture/core/save.h"

void printing_record(struct clc_listener *listener, uint64_t launch)
{
    clc_stop_listening(listener);
    struct clc_buffer *text = &listener->text;
    struct clc_printed printed = {.id = launch, .mingled = listener->mingled};
    if (text->failed)
        printed.reason = "it printed more than the 64 MiB that a capture holds for one launch";
    else if (text->size)
        printed.reason = save_content(text->data, text->size, true, &printed.text);
    if (printed.reason || printed.mingled || text->size)
        recorder_write(CLC_RECORD_PRINTED, &printed);
    clc_buffer_free(text);
}
