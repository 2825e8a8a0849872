/* The report for CI: a test case for each launch, and for each other finding. */
#include "tools/common/junit.h"

#include "tools/cldiff/report.h"

static struct {
    struct clc_junit junit;
    struct clc_buffer name, message, details;
} cases;

static clc_status open_junit(struct options *options)
{
    return clc_junit_open(&cases.junit, options->comparison.junit, "cldiff");
}

static clc_status add_junit(const struct finding *finding)
{
    if (finding->kind == FINDING_SAME && finding->subject != OF_LAUNCH && !finding->as_launch)
        return clc_ok();
    clc_buffer_clear(&cases.name);
    clc_buffer_clear(&cases.message);
    clc_buffer_clear(&cases.details);
    describe_verdict(finding, &cases.message);
    describe_details(finding, &cases.details);
    /* Their ids are those of other cases too. */
    if (finding->subject != OF_LAUNCH || finding->kind == FINDING_ADDED ||
        finding->kind == FINDING_SLOWER)
        describe_title(finding, &cases.name);
    if (finding->kind == FINDING_ADDED || finding->kind == FINDING_SLOWER)
        clc_buffer_printf(&cases.name, finding->kind == FINDING_ADDED ? ", added" : ", time");
    clc_junit_add(&cases.junit,
                  &(struct clc_junit_case){
                      .kernel = finding->subject == OF_LAUNCH ? finding->kernel : NULL,
                      .name = cases.name.size ? clc_buffer_text(&cases.name) : NULL,
                      .process = cases.name.size ? 0 : finding->process,
                      .id = finding->id,
                      .duration_ns = finding->duration_ns,
                      .result = is_difference(finding->kind)       ? CLC_JUNIT_FAILED
                                : finding->kind == FINDING_TROUBLE ? CLC_JUNIT_ERROR
                                : finding->kind == FINDING_SKIPPED ? CLC_JUNIT_SKIPPED
                                                                   : CLC_JUNIT_PASSED,
                      .message = clc_buffer_text(&cases.message),
                      .details = clc_buffer_text(&cases.details),
                  });
    return clc_ok();
}

static clc_status finish_junit(const struct summary *summary, clc_status outcome)
{
    (void)summary;
    clc_status status = clc_junit_commit(&cases.junit, outcome);
    return clc_failed(outcome) ? clc_ok() : status;
}

static void close_junit(void)
{
    clc_junit_close(&cases.junit);
    clc_buffer_free(&cases.name);
    clc_buffer_free(&cases.message);
    clc_buffer_free(&cases.details);
}

const struct report_format junit_report = {open_junit, add_junit, finish_junit, close_junit};
