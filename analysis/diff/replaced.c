/* Says what a kernel of `clcapture --replace` did to the time. */
#include "analysis/diff/state.h"
#include "base/sort.h"
#include "base/text/human.h"
#include "base/text/terminal.h"

#include <string.h>

/* 0 where none of its launches has a time. A mean would be that of a first launch that compiles. */
static uint64_t median_ns(struct clc_reader *reader, const char *kernel, size_t *count)
{
    struct clc_launch_view view = {0};
    struct clc_buffer times = {0};
    uint64_t ns;
    for (uint64_t id = 0; clc_reader_next_id(reader, CLC_RECORD_LAUNCH, id, &id); id++)
        if (!clc_failed(clc_launch_load_brief(reader, id, &view)) &&
            (clc_name_matches(kernel, view.kernel.name) ||
             clc_name_matches(kernel, view.kernel.symbol)) &&
            clc_launch_duration(&view, &ns))
            clc_buffer_append(&times, &ns, sizeof ns);
    clc_launch_free(&view);
    *count = clc_sort(&times, sizeof ns, clc_by_first_number);
    ns = *count ? ((const uint64_t *)(const void *)times.data)[(*count - 1) / 2] : 0;
    clc_buffer_free(&times);
    return ns;
}

static void tell(struct clc_reader *const readers[2], const char *words)
{
    char kernel[1024];
    size_t count;
    (void)snprintf(kernel, sizeof kernel, "%.*s", (int)strcspn(words, "@="), words);
    uint64_t before = median_ns(readers[EXPECTED], kernel, &count);
    uint64_t after = median_ns(readers[ACTUAL], kernel, &count);
    if (before && after)
        clc_print_note("%s was replaced: a launch went from %s to %s, as the median over %s",
                       kernel, clc_human_duration(before).text, clc_human_duration(after).text,
                       clc_human_plural(count, "launch", "launches").text);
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
