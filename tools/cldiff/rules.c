/* --suggest-rules. */
#include "analysis/diff/suggest.h"
#include "base/text/terminal.h"
#include "tools/cldiff/report.h"
#include "tools/common/output.h"

static struct {
    struct clc_output output;
    const struct clc_rules *given;
    struct clc_suggestion suggestion;
} file;

static clc_status open_rules(struct options *options)
{
    file.given = options->diff.rules;
    options->diff.suggestion = &file.suggestion;
    clc_suggestion_start(&file.suggestion, options->diff.comparer);
    return clc_output_file(&file.output, options->suggest_rules);
}

static clc_status finish_rules(const struct summary *summary, clc_status outcome)
{
    if (clc_failed(outcome))
        return clc_ok();
    clc_suggestion_write(&file.suggestion, file.given, file.output.file);
    if (summary->kinds[FINDING_MISSING] || summary->kinds[FINDING_ADDED])
        clc_print_warning(
            "the runs do not have the same launches; a rule can call a kernel 'optional'");
    return clc_output_commit(&file.output);
}

static void close_rules(void)
{
    clc_output_close(&file.output);
    clc_suggestion_free(&file.suggestion);
}

const struct report_format rules_report = {open_rules, NULL, finish_rules, close_rules};
