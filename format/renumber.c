#include "format/renumber.h"

#include "format/record/profile.h"
#include "format/stream/layout.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

#define NEVER UINT64_MAX

/* On the wall clock, which hosts share. */
static bool find_first_call(struct clc_reader *reader, uint64_t *unix_ns)
{
    const struct clc_process *process = clc_reader_info(reader)->process;
    struct clc_cursor *cursor;
    if (clc_failed(clc_cursor_open(reader, CLC_KIND_BIT(CLC_RECORD_ENTRY), &cursor)))
        return false;
    *unix_ns = NEVER;
    for (struct clc_record record; *unix_ns == NEVER && clc_cursor_next(cursor, &record);) {
        const struct clc_call *call = record.data;
        if (CLC_FUNCTION_DOMAIN(call->function->id) != CLC_DOMAIN_MARKER)
            *unix_ns = process->start_unix_ns + (call->start_ns - process->start_ns);
    }
    clc_cursor_close(cursor);
    return !clc_failed(clc_reader_damage(reader));
}

static bool needs_order(struct clc_capture *capture, uint64_t *first_calls)
{
    bool sampled = false;
    for (unsigned i = 0; i < clc_capture_process_count(capture); i++) {
        struct clc_reader *reader;
        if (clc_failed(clc_capture_process(capture, i, &reader)))
            return false;
        const struct clc_stream_info *info = clc_reader_info(reader);
        bool movable =
            !info->running && !*info->process->derived && find_first_call(reader, &first_calls[i]);
        sampled |= clc_reader_count(reader, CLC_RECORD_SAMPLE) || first_calls[i] == NEVER;
        clc_capture_release(capture, i);
        if (!movable)
            return false;
    }
    return sampled;
}

static bool exchange(const char *capture, unsigned one, unsigned other)
{
    char from[PATH_MAX], to[PATH_MAX];
    snprintf(from, sizeof from, "%s/" STREAM_DIRECTORY, capture, one);
    snprintf(to, sizeof to, "%s/" STREAM_DIRECTORY, capture, other);
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE) == 0;
}

void clc_renumber(struct clc_capture *capture)
{
    unsigned count = clc_capture_process_count(capture);
    uint64_t *first_calls = count > 1 ? calloc(count, sizeof *first_calls) : NULL;
    bool going = first_calls && needs_order(capture, first_calls);
    for (unsigned next = 0; going && next < count; next++) {
        unsigned earliest = next;
        for (unsigned i = next + 1; i < count; i++)
            if (first_calls[i] < first_calls[earliest])
                earliest = i;
        going = first_calls[earliest] != NEVER &&
                (earliest == next || exchange(clc_capture_path(capture), next, earliest));
        first_calls[earliest] = first_calls[next];
    }
    free(first_calls);
}
