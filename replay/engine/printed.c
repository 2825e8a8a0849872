/* Holds what a job's kernel printed against what the launch printed in the app. */
#include "analysis/compare/lines.h"
#include "base/process/listener.h"
#include "replay/engine/job_state.h"

#include <string.h>

#define SHOWN 80

struct clc_bytes clc_job_printed(const struct clc_job *job)
{
    return clc_buffer_bytes(&job->printed);
}

struct clc_hash clc_job_printed_hash(const struct clc_job *job)
{
    struct clc_hash sum = {0};
    for (size_t at = 0, length; at < job->printed.size; at += length + 1) {
        const uint8_t *line = job->printed.data + at;
        const uint8_t *end = memchr(line, '\n', job->printed.size - at);
        length = end ? (size_t)(end - line) : job->printed.size - at;
        struct clc_hash hash = clc_hash_bytes(line, length);
        sum = (struct clc_hash){sum.low + hash.low, sum.high + hash.high};
    }
    return sum;
}

static void describe(struct clc_buffer *out, const char *what, size_t count, struct clc_bytes line)
{
    if (count)
        clc_buffer_printf(out, "%s%zu line%s %s, such as \"%.*s\"",
                          out->size ? "; " : "its printed text has ", count, count == 1 ? "" : "s",
                          what, (int)(line.size < SHOWN ? line.size : SHOWN),
                          (const char *)line.data);
}

static clc_status compare(struct clc_job *job, const struct clc_printed *record,
                          struct clc_arena *arena, enum clc_verdict_kind *kind,
                          struct clc_buffer *reason)
{
    uint64_t size = record->text.size;
    bool known = !*record->reason && (!size || clc_content_stored(&record->text));
    *kind = CLC_VERDICT_UNCHECKED;
    if (!known || job->printed.failed || size > CLC_MAX_PRINTED) {
        clc_buffer_printf(reason, "what it printed was not kept%s%s", *record->reason ? ": " : "",
                          record->reason);
        return clc_ok();
    }
    uint8_t *text = clc_arena_array(arena, size + 1, 1);
    if (!text)
        return clc_no_memory();
    if (size)
        CLC_TRY(clc_reader_content(clc_job_reader(job), &record->text, 0, size, text));
    struct clc_line_difference lines;
    CLC_TRY(clc_compare_lines((struct clc_bytes[]){{text, size}, clc_job_printed(job)}, &lines));
    /* An edit may add lines, to see what goes on. */
    if (clc_source_is_edited(&job->overrides.program))
        lines.count[1] = 0;
    if (!lines.count[0] && !lines.count[1]) {
        *kind = size ? CLC_VERDICT_MATCH : CLC_VERDICT_UNCHECKED;
    } else if (!record->mingled) {
        *kind = CLC_VERDICT_DIFFERS;
        describe(reason, "missing", lines.count[0], lines.first[0]);
        describe(reason, "added", lines.count[1], lines.first[1]);
    } else if (job->printed.size) {
        clc_buffer_printf(reason, "what it printed was mixed with the text of other launches");
    }
    return clc_ok();
}

clc_status clc_job_check_printed(struct clc_job *job, enum clc_verdict_kind *kind,
                                 struct clc_buffer *reason)
{
    struct clc_reader *reader = clc_job_reader(job);
    struct clc_arena arena = {0};
    struct clc_printed record;
    *kind = CLC_VERDICT_UNCHECKED;
    clc_buffer_clear(reason);
    clc_status status =
        clc_reader_find(reader, CLC_RECORD_PRINTED, job->view->launch.id, &arena, &record);
    if (!clc_failed(status))
        status = compare(job, &record, &arena, kind, reason);
    else if (status.code == CLC_NOT_FOUND)
        status = clc_reader_info(reader)->process->keeps_results
                     ? compare(job, &(struct clc_printed){.reason = ""}, &arena, kind, reason)
                     : clc_ok();
    clc_arena_free(&arena);
    return status;
}
