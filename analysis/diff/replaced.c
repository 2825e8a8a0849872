/* Says what a kernel of `clcapture --replace` did to the time. */
#include "analysis/diff/state.h"
#include "base/text/human.h"
#include "base/text/terminal.h"

#include <string.h>

/* 0 where none of its launches has a time. */
static uint64_t total_ns(struct clc_reader *reader, const char *kernel, uint64_t *count)
{
    struct clc_launch_view view = {0};
    uint64_t total = 0, ns;
    for (uint64_t id = 0; clc_reader_next_id(reader, CLC_RECORD_LAUNCH, id, &id); id++) {
        if (!clc_failed(clc_launch_load_brief(reader, id, &view)) &&
            (clc_name_matches(kernel, view.kernel.name) ||
             clc_name_matches(kernel, view.kernel.symbol)) &&
            clc_launch_duration(&view, &ns)) {
            total += ns;
            ++*count;
        }
    }
    clc_launch_free(&view);
    return total;
}

static void tell(struct clc_reader *const readers[2], const char *words)
{
    char kernel[1024];
    uint64_t counts[2] = {0}, totals[2];
    (void)snprintf(kernel, sizeof kernel, "%.*s", (int)strcspn(words, "="), words);
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        totals[side] = total_ns(readers[side], kernel, &counts[side]);
    if (totals[EXPECTED] && totals[ACTUAL])
        clc_print_note("%s was replaced: a launch went from %s to %s on average, over %s", kernel,
                       clc_human_duration(totals[EXPECTED] / counts[EXPECTED]).text,
                       clc_human_duration(totals[ACTUAL] / counts[ACTUAL]).text,
                       clc_human_plural(counts[ACTUAL], "launch", "launches").text);
}

clc_status diff_tell_replaced(const struct diff *diff)
{
    struct clc_cursor *cursor;
    if (!diff->readers[EXPECTED] || !diff->readers[ACTUAL])
        return clc_ok();
    CLC_TRY(clc_cursor_open(diff->readers[ACTUAL], CLC_KIND_BIT(CLC_RECORD_NOTE), &cursor));
    for (struct clc_record record; clc_cursor_next(cursor, &record);)
        if (((const struct clc_note *)record.data)->kind == CLC_NOTE_REPLACED)
            tell(diff->readers, ((const struct clc_note *)record.data)->text);
    clc_cursor_close(cursor);
    return clc_ok();
}
