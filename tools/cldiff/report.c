#include "tools/cldiff/report.h"

#include "base/text/terminal.h"

#include <string.h>

/* Files come first, so that stdout has the last word. */
static const struct report_format *const formats[REPORT_FORMAT_COUNT] = {
    &junit_report, &png_report, &html_report, &rules_report, &json_report, &text_report,
};

clc_status report_open(struct report *report, struct options *options)
{
    bool rules_shown = options->suggest_rules && strcmp(options->suggest_rules, "-") == 0;
    const bool wanted[REPORT_FORMAT_COUNT] = {
        options->comparison.junit, options->png,  options->html,
        options->suggest_rules,    options->json, !options->json && !rules_shown};
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++) {
        if (!wanted[i])
            continue;
        report->opened[report->count++] = formats[i];
        CLC_TRY(formats[i]->open(options));
    }
    return clc_ok();
}

clc_status report_add(const struct finding *finding, void *context)
{
    struct report *report = context;
    for (size_t i = 0; i < report->count; i++)
        if (report->opened[i]->add)
            CLC_TRY(report->opened[i]->add(finding));
    return clc_ok();
}

clc_status report_finish(struct report *report, clc_status outcome)
{
    char message[2048];
    snprintf(message, sizeof message, "%s", outcome.message);
    outcome.message = message;
    for (size_t i = 0; i < report->count; i++) {
        clc_status status = report->opened[i]->finish(&report->summary, outcome);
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
    for (size_t i = 0; i < report->count; i++)
        report->opened[i]->close();
}
