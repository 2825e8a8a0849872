/* Keeps a tuning run's results in a text file as they come, so that another run can go on from
 * there. Zero-initialise it; one thread at a time. */
#include "replay/workbench/tune/trial.h"

#include "base/number.h"
#include "base/source/text.h"
#include "base/text/escape.h"
#include "base/text/words.h"
#include "replay/engine/user_file.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define HEADING "# clreplay tuning results 1 for "
/* In place of no reason, since editors drop a tab at the end of a line. */
#define NO_REASON "-"
#define MAX_SIZE ((uint64_t)1 << 30)

static clc_status flush(const struct clc_results_file *kept)
{
    return fflush(kept->file) ? clc_fail_errno("cannot write %s", kept->path) : clc_ok();
}

clc_status clc_results_file_open(struct clc_results_file *kept, const char *path,
                                 struct clc_bytes subject)
{
    char heading[sizeof HEADING + 16];
    snprintf(heading, sizeof heading, HEADING "%016" PRIx64,
             clc_hash_bytes(subject.data, subject.size).low);
    kept->path = path;
    if (access(path, F_OK) == 0)
        CLC_TRY(clc_read_user_file(path, MAX_SIZE, &kept->text));
    const char *text = clc_buffer_text(&kept->text);
    const char *first = clc_skip_byte_order_mark(text);
    if (kept->text.size && !clc_starts_with(first, heading))
        return clc_fail(CLC_INVALID, "%s %s; give --resume another file", path,
                        strncmp(first, HEADING, strlen(HEADING))
                            ? "does not hold tuning results"
                            : "is about another launch, source, device or tolerance");
    kept->file = fopen(path, "ae");
    if (!kept->file)
        return clc_fail_errno("cannot write %s", path);
    if (!kept->text.size)
        fprintf(kept->file, "%s\n", heading);
    else if (text[kept->text.size - 1] != '\n')
        fputc('\n', kept->file);
    return flush(kept);
}

/* A line that was cut short lacks a field, or has lost only some of its reason. */
static bool parse_line(char *line, struct clc_results_entry *entry)
{
    const char *outcome = strsep(&line, "\t");
    const char *median = strsep(&line, "\t");
    entry->options = strsep(&line, "\t");
    if (!line || !clc_take_decimal(&median, &entry->median_ns) || *median)
        return false;
    entry->reason = strcmp(line, NO_REASON) == 0 ? "" : line;
    for (entry->outcome = 0; entry->outcome < CLC_TRIAL_OUTCOMES; entry->outcome++) {
        if (strcmp(outcome, clc_trial_outcome_name(entry->outcome)) == 0)
            return true;
    }
    return false;
}

bool clc_results_file_next(struct clc_results_file *kept, struct clc_results_entry *entry)
{
    while (kept->position < kept->text.size) {
        char *line = (char *)kept->text.data + kept->position;
        size_t length = strcspn(line, "\r\n");
        line[length] = '\0';
        kept->position += length + 1;
        if (parse_line(line, entry))
            return true;
    }
    return false;
}

clc_status clc_results_file_add(struct clc_results_file *kept,
                                const struct clc_results_entry *entry)
{
    if (!kept->file)
        return clc_ok();
    fprintf(kept->file, "%s\t%" PRIu64 "\t", clc_trial_outcome_name(entry->outcome),
            entry->median_ns);
    clc_write_escaped(kept->file, CLC_ESCAPE_LINE, entry->options);
    fputc('\t', kept->file);
    clc_write_escaped(kept->file, CLC_ESCAPE_LINE, *entry->reason ? entry->reason : NO_REASON);
    fputc('\n', kept->file);
    return flush(kept);
}

void clc_results_file_close(struct clc_results_file *kept)
{
    if (kept->file)
        fclose(kept->file);
    clc_buffer_free(&kept->text);
    *kept = (struct clc_results_file){0};
}
