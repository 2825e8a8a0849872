/* The report for CI: a test case for each launch, and for each other finding. */
#include "tools/common/junit.h"

#include "tools/cldiff/report.h"

static struct clc_junit junit;

static clc_status open_junit(struct options *options)
{
    return clc_junit_open(&junit, options->comparison.junit, "cldiff");
}

static clc_status add_junit(const struct finding *finding)
{
    if (finding->kind == FINDING_SAME && finding->subject != OF_LAUNCH && !finding->as_launch)
        return clc_ok();
    struct clc_buffer name = {0}, message = {0}, details = {0};
    describe_verdict(finding, &message);
    describe_details(finding, &details);
    /* Their ids are those of other cases too. */
    if (finding->subject != OF_LAUNCH || finding->kind == FINDING_ADDED ||
        finding->kind == FINDING_SLOWER)
        describe_title(finding, &name);
    if (finding->kind == FINDING_ADDED || finding->kind == FINDING_SLOWER)
        clc_buffer_printf(&name, finding->kind == FINDING_ADDED ? ", added" : ", time");
    clc_junit_add(&junit, &(struct clc_junit_case){
                              .kernel = finding->subject == OF_LAUNCH ? finding->kernel : NULL,
                              .name = name.size ? clc_buffer_text(&name) : NULL,
                              .process = name.size ? 0 : finding->process,
                              .id = finding->id,
                              .duration_ns = finding->duration_ns,
                              .result = is_difference(finding->kind)       ? CLC_JUNIT_FAILED
                                        : finding->kind == FINDING_TROUBLE ? CLC_JUNIT_ERROR
                                        : finding->kind == FINDING_SKIPPED ? CLC_JUNIT_SKIPPED
                                                                           : CLC_JUNIT_PASSED,
                              .message = clc_buffer_text(&message),
                              .details = clc_buffer_text(&details),
                          });
    clc_buffer_free(&name);
    clc_buffer_free(&message);
    clc_buffer_free(&details);
    return clc_ok();
}

static clc_status finish_junit(const struct summary *summary, clc_status outcome)
{
    (void)summary;
    clc_status status = clc_junit_commit(&junit, outcome);
    return clc_failed(outcome) ? clc_ok() : status;
}

static void close_junit(void)
{
    clc_junit_close(&junit);
}

const struct report_format junit_report = {open_junit, add_junit, finish_junit, close_junit};
