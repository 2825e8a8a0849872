#include "replay/engine/verdict.h"

#include "replay/engine/job_state.h"

static void conclude(struct clc_verdict *verdict, enum clc_verdict_kind kind, const char *reason)
{
    verdict->kind = kind;
    verdict->reason = reason;
}

static clc_status compare(struct clc_job *job, struct clc_comparer *comparer,
                          struct clc_differences *differences)
{
    struct clc_masking masking = {0};
    struct clc_memory_source memory;
    struct clc_side expected = {.reader = clc_job_reader(job), .view = job->view};
    struct clc_side actual = {.reader = expected.reader, .view = job->view, .source = &memory};
    clc_status status = clc_job_mask_inputs(job, &masking, &memory);
    if (!clc_failed(status))
        status = clc_compare_launch(comparer, &expected, &actual, differences);
    clc_buffer_free(&masking.inputs);
    clc_buffer_free(&masking.chunks);
    return status;
}

/* A difference may be the backend's own doing. */
static clc_status try_harder(struct clc_job *job, struct clc_comparer *comparer,
                             struct clc_differences *differences)
{
    const struct clc_backend *backend = job->context->backend;
    if (!differences->count || !backend->try_harder ||
        clc_overrides_change_launch(&job->overrides) || !backend->try_harder(job->kernel, true))
        return clc_ok();
    uint64_t ns;
    bool silent = job->silent;
    clc_job_distrust(job);
    CLC_TRY(clc_job_restore(job));
    job->silent = true;
    clc_status status = clc_job_run(job, &ns);
    job->silent = silent;
    CLC_TRY(status);
    CLC_TRY(clc_job_settle_blanks(job));
    CLC_TRY(compare(job, comparer, differences));
    (void)backend->try_harder(job->kernel, !differences->count);
    return clc_ok();
}

clc_status clc_job_check(struct clc_job *job, struct clc_comparer *comparer,
                         struct clc_verdict *verdict)
{
    const struct clc_launch_view *view = clc_job_view(job);
    struct clc_differences *differences = &verdict->differences;
    clc_verdict_clear(verdict);
    verdict->unseen = !view->has_outputs;
    conclude(verdict, CLC_VERDICT_UNCHECKED, view->unchecked);
    if (!view->has_outputs)
        return clc_ok();
    bool inside = true;
    if (!job->spares && !clc_overrides_change_launch(&job->overrides))
        CLC_TRY(clc_job_stayed_inside(job, &inside));
    if (!inside)
        return clc_fail(CLC_UNSUPPORTED, "it writes to " CLC_UNSAVED_MEMORY);
    CLC_TRY(clc_job_settle_blanks(job));
    enum clc_verdict_kind printed;
    CLC_TRY(compare(job, comparer, differences));
    CLC_TRY(try_harder(job, comparer, differences));
    CLC_TRY(clc_job_check_printed(job, &printed, &verdict->text));
    const char *caveat = clc_job_caveat(job);
    const char *remark = verdict->text.size ? clc_buffer_text(&verdict->text) : NULL;
    if (differences->count || printed == CLC_VERDICT_DIFFERS) {
        clc_job_distrust(job);
        conclude(verdict, caveat ? CLC_VERDICT_FAILED : CLC_VERDICT_DIFFERS,
                 caveat ? caveat : remark);
    } else if (remark) {
        verdict->unseen = true;
        conclude(verdict, CLC_VERDICT_UNCHECKED, remark);
    } else if (differences->compared || printed == CLC_VERDICT_MATCH) {
        conclude(verdict, CLC_VERDICT_MATCH, NULL);
    } else {
        conclude(verdict, CLC_VERDICT_UNCHECKED,
                 differences->ignored ? "the rules ignore all of its memory"
                                      : "it has no memory arguments to compare");
    }
    return clc_ok();
}

void clc_verdict_clear(struct clc_verdict *verdict)
{
    struct clc_differences *differences = &verdict->differences;
    differences->count = differences->compared = differences->ignored = 0;
    *verdict = (struct clc_verdict){.differences = *differences, .text = verdict->text};
}

void clc_verdict_free(struct clc_verdict *verdict)
{
    clc_differences_free(&verdict->differences);
    clc_buffer_free(&verdict->text);
    *verdict = (struct clc_verdict){0};
}

const char *clc_verdict_name(enum clc_verdict_kind kind)
{
    static const char *const names[] = {"match", "differs", "unchecked", "failed"};
    return (size_t)kind < CLC_COUNT(names) ? names[kind] : "failed";
}

const char *clc_repeat_text(enum clc_repeat repeat)
{
    static const char *const texts[] = {
        [CLC_REPEAT_SAME] = "a second run gave the same outputs: it does not differ from itself",
        [CLC_REPEAT_VARIES] = "a second run gave other outputs: it differs from itself",
        [CLC_REPEAT_DOWNSTREAM] = "its inputs differed already"};
    return (size_t)repeat < CLC_COUNT(texts) ? texts[repeat] : NULL;
}
