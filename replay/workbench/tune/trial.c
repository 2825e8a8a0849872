#include "replay/workbench/tune/trial.h"

#include "analysis/data/operand.h"
#include "replay/workbench/check.h"
#include "replay/workbench/junk.h"

#include <inttypes.h>
#include <stdio.h>

const char *clc_trial_outcome_name(enum clc_trial_outcome outcome)
{
    static const char *const names[CLC_TRIAL_OUTCOMES] = {
        [CLC_TRIAL_FAILED] = "failed",   [CLC_TRIAL_BUILD_FAILED] = "build-failed",
        [CLC_TRIAL_ILLEGAL] = "illegal", [CLC_TRIAL_WRONG] = "wrong",
        [CLC_TRIAL_CRASHED] = "crashed", [CLC_TRIAL_TIMED_OUT] = "timed-out",
        [CLC_TRIAL_DROPPED] = "dropped", [CLC_TRIAL_MEASURED] = "measured",
    };
    return names[outcome < CLC_TRIAL_OUTCOMES ? outcome : CLC_TRIAL_FAILED];
}

static clc_status wrong(const struct clc_verdict *verdict)
{
    const struct clc_difference *first = verdict->differences.items;
    const char *reason = verdict->reason ? clc_message("%s; ", verdict->reason) : "";
    if (!verdict->differences.count)
        return clc_fail(CLC_INVALID, "%s", verdict->reason);
    if (first->by_hash)
        return clc_fail(CLC_INVALID, "%sargument %d differs", reason, first->argument);
    return clc_fail(CLC_INVALID, "%sargument %d differs in %" PRIu64 " of %" PRIu64 " elements",
                    reason, first->argument, first->count, first->elements);
}

static clc_status run_and_judge(const struct clc_trial_request *request, struct clc_job *job,
                                bool with_junk, struct clc_trial *trial)
{
    struct clc_verdict verdict = {0};
    struct clc_buffer findings = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_job_rerun(job, NULL));
    CLC_TRY_CLEANUP(clc_job_check(job, request->comparer, &verdict));
    CLC_TRY_CLEANUP(clc_check_guards(job, &findings));
    if (with_junk && verdict.kind == CLC_VERDICT_MATCH && !findings.size)
        CLC_TRY_CLEANUP(clc_confirm_match(request->session, job, request->comparer,
                                          CLC_CHECKED_BOUNDS, &verdict));
    if (verdict.kind == CLC_VERDICT_DIFFERS || findings.size)
        trial->outcome = CLC_TRIAL_WRONG;
    if (findings.size)
        status = clc_fail(CLC_INVALID, "%s",
                          clc_finding_text((const void *)findings.data, clc_job_view(job)));
    else if (verdict.kind == CLC_VERDICT_DIFFERS)
        status = wrong(&verdict);
    else if (verdict.kind != CLC_VERDICT_MATCH)
        status = clc_fail(CLC_UNSUPPORTED, "it cannot be checked: %s", verdict.reason);
cleanup:
    clc_buffer_free(&findings);
    clc_verdict_free(&verdict);
    return status;
}

clc_status clc_trial_run(const struct clc_trial_request *request, struct clc_trial *trial)
{
    struct clc_variant variant = {0};
    struct clc_job *job = NULL;
    struct clc_job *original = NULL;
    /* The same guard zones put the original in the same memory as a candidate. They would move a
     * pool from its recorded addresses, and guard none of its arrays. */
    const struct clc_overrides guarded = {
        .guard_bytes = clc_launch_uses_pools(&request->view->launch) ? 0 : CLC_GUARD_BYTES};
    *trial = (struct clc_trial){.outcome = CLC_TRIAL_FAILED};
    clc_status status = clc_variant_prepare(&variant, request->session, request->view,
                                            request->edits, guarded.guard_bytes, &job);
    if (clc_failed(status)) {
        trial->outcome = status.code == CLC_INVALID ? CLC_TRIAL_ILLEGAL : CLC_TRIAL_BUILD_FAILED;
        goto cleanup;
    }
    snprintf(trial->device, sizeof trial->device, "%s", clc_job_target(job)->name);
    CLC_TRY_CLEANUP(clc_resources_of(job, &trial->resources));
    CLC_TRY_CLEANUP(run_and_judge(request, job, false, trial));
    if (request->against_original)
        CLC_TRY_CLEANUP(clc_job_prepare(request->session, request->view, &guarded, &original));
    CLC_TRY_CLEANUP(clc_measure(job, original, &request->measure, &trial->measurement, NULL));
    if (trial->measurement.stop == CLC_STOP_HOPELESS) {
        trial->outcome = CLC_TRIAL_DROPPED;
        goto cleanup;
    }
    /* A race gets a second chance to show. Junk takes long, so only one that may win gets it. */
    CLC_TRY_CLEANUP(run_and_judge(request, job, true, trial));
    trial->outcome = CLC_TRIAL_MEASURED;
cleanup:
    clc_job_free(original);
    clc_job_free(job);
    clc_variant_free(&variant);
    return status;
}
