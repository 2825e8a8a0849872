#include "replay/workbench/tune/trial.h"

#include "replay/core/verdict.h"
#include "replay/workbench/check.h"

#include <inttypes.h>
#include <stdio.h>

/* The same guard zones put the original in the same memory as a candidate. */
static const struct clc_overrides guarded = {.guard_bytes = CLC_GUARD_BYTES};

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

static clc_status wrong(const struct clc_difference *difference)
{
    if (difference->by_hash)
        return clc_fail(CLC_INVALID, "argument %d differs", difference->argument);
    return clc_fail(CLC_INVALID, "argument %d differs in %" PRIu64 " of %" PRIu64 " elements",
                    difference->argument, difference->count, difference->elements);
}

static clc_status run_and_judge(struct clc_job *job, struct clc_comparer *comparer,
                                struct clc_trial *trial)
{
    struct clc_verdict verdict = {0};
    struct clc_buffer findings = {0};
    uint64_t ns;
    clc_status status;
    CLC_TRY_CLEANUP(clc_job_restore(job));
    CLC_TRY_CLEANUP(clc_job_run(job, &ns));
    CLC_TRY_CLEANUP(clc_job_check(job, comparer, &verdict));
    CLC_TRY_CLEANUP(clc_check_guards(job, &findings));
    if (verdict.kind == CLC_VERDICT_DIFFERS || findings.size)
        trial->outcome = CLC_TRIAL_WRONG;
    if (findings.size)
        status = clc_fail(CLC_INVALID, "%s",
                          clc_finding_text((const void *)findings.data, clc_job_view(job)));
    else if (verdict.kind == CLC_VERDICT_DIFFERS)
        status = wrong(verdict.differences.items);
    else if (verdict.kind != CLC_VERDICT_MATCH)
        status = clc_fail(CLC_UNSUPPORTED, "it cannot be checked: %s", verdict.reason);
cleanup:
    clc_buffer_free(&findings);
    clc_verdict_free(&verdict);
    return status;
}

static clc_status judge_from_junk(const struct clc_trial_request *request,
                                  struct clc_overrides overrides, struct clc_trial *trial)
{
    struct clc_buffer all = {0};
    clc_buffer_append(&all, overrides.arguments, overrides.argument_count * sizeof *request->junk);
    clc_buffer_append(&all, request->junk, request->junk_count * sizeof *request->junk);
    overrides.arguments = (const void *)all.data;
    overrides.argument_count += request->junk_count;
    struct clc_job *job = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_buffer_status(&all));
    CLC_TRY_CLEANUP(clc_job_prepare(request->session, request->view, &overrides, &job));
    clc_job_silence(job);
    status = run_and_judge(job, request->comparer, trial);
    if (clc_failed(status))
        status = clc_fail(status.code, "it relies on what its outputs held before: from junk, %s",
                          status.message);
cleanup:
    clc_job_free(job);
    clc_buffer_free(&all);
    return status;
}

clc_status clc_trial_vet_junk(const struct clc_trial_request *request)
{
    struct clc_trial trial;
    return judge_from_junk(request, guarded, &trial);
}

clc_status clc_trial_run(const struct clc_trial_request *request, struct clc_trial *trial)
{
    struct clc_variant variant = {0};
    struct clc_job *job = NULL;
    struct clc_job *original = NULL;
    *trial = (struct clc_trial){.outcome = CLC_TRIAL_FAILED};
    clc_status status = clc_variant_prepare(&variant, request->session, request->view,
                                            request->edits, CLC_GUARD_BYTES, &job);
    if (clc_failed(status)) {
        trial->outcome = status.code == CLC_INVALID ? CLC_TRIAL_ILLEGAL : CLC_TRIAL_BUILD_FAILED;
        goto cleanup;
    }
    clc_job_silence(job);
    snprintf(trial->device, sizeof trial->device, "%s", clc_job_target(job)->name);
    CLC_TRY_CLEANUP(clc_resources_of(job, &variant.overrides, &trial->resources));
    CLC_TRY_CLEANUP(run_and_judge(job, request->comparer, trial));
    if (request->junk_count)
        CLC_TRY_CLEANUP(judge_from_junk(request, variant.overrides, trial));
    if (request->against_original)
        CLC_TRY_CLEANUP(clc_job_prepare(request->session, request->view, &guarded, &original));
    CLC_TRY_CLEANUP(clc_measure(job, original, &request->measure, &trial->measurement, NULL));
    if (trial->measurement.stop == CLC_STOP_HOPELESS) {
        trial->outcome = CLC_TRIAL_DROPPED;
        goto cleanup;
    }
    /* A candidate with a race gets a second chance to show it. */
    CLC_TRY_CLEANUP(run_and_judge(job, request->comparer, trial));
    trial->outcome = CLC_TRIAL_MEASURED;
cleanup:
    clc_job_free(original);
    clc_job_free(job);
    clc_variant_free(&variant);
    return status;
}
