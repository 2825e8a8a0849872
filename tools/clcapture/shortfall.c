/* Where a capture ran out of room, says which launches it holds and how to get others. */
#include "base/text/terminal.h"
#include "format/launch.h"
#include "tools/clcapture/launcher.h"

#include <inttypes.h>
#include <string.h>

/* How many launches came before the room ran out. The last few may lack their outputs. */
static uint64_t count_saved(struct clc_reader *reader)
{
    struct clc_launch_view view = {0};
    uint64_t count = 0;
    for (uint64_t id = 0; !clc_failed(clc_launch_load_brief(reader, id, &view)) &&
                          !strstr(view.launch.reason, "--max-size") &&
                          !strstr(view.launch.reason, "nearly full");)
        count = ++id;
    while (count && (clc_failed(clc_launch_load(reader, count - 1, &view)) || !view.has_outputs))
        count--;
    clc_launch_free(&view);
    return count;
}

void explain_shortfall(struct clc_capture *capture, const struct clc_settings *settings)
{
    struct clc_reader *reader;
    if (settings->kernel || settings->range || settings->keep_last ||
        settings->memory != CLC_MEMORY_FULL)
        return;
    for (unsigned number = 0; number < clc_capture_process_count(capture); number++) {
        if (clc_failed(clc_capture_process(capture, number, &reader)))
            continue;
        const struct clc_stream_info *info = clc_reader_info(reader);
        uint64_t total = info->launches;
        uint64_t saved = strstr(info->incomplete, "no more memory") ? count_saved(reader) : total;
        clc_capture_release(capture, number);
        if (saved == total)
            continue;
        clc_print_note("%s has memory for the first %" PRIu64 " of its %" PRIu64
                       " launches. To get "
                       "others, select them: --kernel %" PRIu64 "-%" PRIu64 ", --kernel NAME or "
                       "--range NAME. --memory digests and --keep-last N cover a whole run",
                       clc_capture_process_count(capture) > 1 ? clc_message("process %u", number)
                                                              : "the capture",
                       saved, total, saved, total - 1 < saved + 99 ? total - 1 : saved + 99);
        return;
    }
}
