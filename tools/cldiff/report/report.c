#include "tools/cldiff/report/report.h"

#include "base/text/terminal.h"

#include <stdlib.h>

/* Files come first, so that stdout has the last word. */
static const struct report_format *const formats[REPORT_FORMAT_COUNT] = {
    &junit_report, &png_report, &html_report, &rules_report, &json_report, &text_report,
};

clc_status report_open(struct report *report, const struct options *options)
{
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++) {
        if (!formats[i]->wanted(options))
            continue;
        if (!(report->states[i] = calloc(1, formats[i]->state_size)))
            return clc_no_memory();
        CLC_TRY(formats[i]->open(report->states[i], options));
    }
    return clc_ok();
}

clc_status report_add(struct report *report, const struct finding *finding,
                      struct clc_comparer *comparer)
{
    struct summary *summary = &report->summary;
    summary->counts[finding->subject][finding->kind]++;
    if (finding->subject == OF_LAUNCH || finding->stands_in) {
        summary->kinds[finding->kind]++;
        summary->compared += finding->kind <= FINDING_DIFFERS && !summary->times_only;
    }
    if (finding->subject == OF_LAUNCH && finding->kind == FINDING_DIFFERS)
        summary->causes[finding->cause]++;
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++)
        if (report->states[i])
            CLC_TRY(formats[i]->add(report->states[i], finding, comparer));
    return clc_ok();
}

clc_status report_finish(struct report *report, clc_status outcome)
{
    char message[2048];
    snprintf(message, sizeof message, "%s", outcome.message);
    outcome.message = message;
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++) {
        if (!report->states[i])
            continue;
        clc_status status = formats[i]->finish(report->states[i], &report->summary, outcome);
        if (clc_failed(status) && clc_failed(outcome)) {
            clc_print_error("%s", status.message);
        } else if (clc_failed(status)) {
            outcome.code = status.code;
            snprintf(message, sizeof message, "%s", status.message);
        }
    }
    return clc_failed(outcome) ? clc_fail(outcome.code, "%s", message) : clc_ok();
}

void report_close(struct report *report)
{
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++) {
        if (report->states[i])
            formats[i]->close(report->states[i]);
        free(report->states[i]);
    }
}
