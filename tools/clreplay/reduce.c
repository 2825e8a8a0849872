/* --reduce: writes the smallest capture that still fails as one launch does. */
#include "tools/clreplay/clreplay.h"

#include "analysis/data/operand.h"
#include "base/monotonic.h"
#include "base/text/escape.h"
#include "base/text/human.h"
#include "base/text/kernel_name.h"
#include "base/text/terminal.h"
#include "replay/reduce/reduce.h"
#include "replay/workbench/variant.h"
#include "tools/common/output.h"
#include "tools/common/sharing.h"
#include "tools/common/temporary.h"

#include <inttypes.h>
#include <string.h>

#define DEFAULT_BUDGET_SECONDS 60
/* Where stderr is a log, a line now and then shows that the work goes on. */
#define LOG_SECONDS 5

struct job {
    const struct clreplay_options *options;
    struct clc_reduction reduction;
    struct clc_copy_report report;
    bool written;
    double logged;
};

static clc_status refuse_options(const struct clc_invocation *invocation)
{
    static const char *const taken[] = {
        "reduce", "output", "process", "kernel", "range",    "budget", "check", "device", "timeout",
        "binary", "json",   "quiet",   "rtol",   "relocate", "atol",   "ulp",   "rules"};
    const struct clreplay_options *options = invocation->options;
    for (size_t i = 0, j; i < invocation->given_count; i++) {
        const char *name = invocation->given[i]->name;
        for (j = 0; j < CLC_COUNT(taken) && strcmp(name, taken[j]) != 0;)
            j++;
        if (j == CLC_COUNT(taken))
            return clc_fail(CLC_INVALID,
                            "--reduce cannot be used with --%s; to reduce a changed launch, save "
                            "it with -o first",
                            name);
    }
    if (!options->output)
        return clc_fail(CLC_INVALID, "say where to put the reduced capture, with -o DIR");
    return options->devices.count > 2 ? clc_fail(CLC_INVALID, "--reduce takes at most two devices")
                                      : clc_ok();
}

static void show_progress(struct job *job)
{
    const struct clc_reduction *reduction = &job->reduction;
    char line[320];
    snprintf(line, sizeof line, "reducing the %s, trial %" PRIu64 ": %s of code, %s, %s of data",
             reduction->step, reduction->trials, clc_human_size(reduction->best.source).text,
             clc_human_plural(reduction->best.work_items, "work-item", "work-items").text,
             clc_human_size(reduction->best.data).text);
    if (clc_is_terminal(stderr)) {
        clc_show_transient(line);
    } else if (clc_now_seconds() > job->logged + LOG_SECONDS) {
        job->logged = clc_now_seconds();
        clc_print_note("%s", line);
    }
}

/* Each better result replaces the last in one step, so an interrupt leaves a whole capture. */
static clc_status on_trial(void *context, struct clc_specimen *better)
{
    struct job *job = context;
    if (!job->options->quiet)
        show_progress(job);
    if (!better)
        return clc_ok();
    struct clc_output output = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_output_capture(&output, job->options->output));
    job->report = (struct clc_copy_report){0};
    CLC_TRY_CLEANUP(clc_specimen_write(better, output.temporary, &job->report));
    CLC_TRY_CLEANUP(clc_output_commit(&output));
    job->written = true;
cleanup:
    clc_output_close(&output);
    return status;
}

/* The command that shows the failure. */
static void format_command(const struct job *job, struct clc_buffer *out)
{
    const struct clreplay_options *options = job->options;
    const struct clc_failure *failure = &job->reduction.failure;
    /* The capture holds the first device's outputs. */
    size_t device = failure->kind == CLC_FAILURE_DISAGREEMENT ? 1 : failure->device;
    clc_buffer_printf(out, "clreplay ");
    clc_escape(out, CLC_ESCAPE_SHELL, options->output);
    clc_option_format("--device", options->devices.count ? options->devices.items[device] : NULL,
                      out);
    clc_buffer_printf(out, "%s%s%s", failure->kind == CLC_FAILURE_FINDING ? " --check" : "",
                      options->binary ? " --binary" : "", options->relocate ? " --relocate" : "");
    if (failure->kind == CLC_FAILURE_HANG)
        clc_buffer_printf(out, " --timeout %g", job->reduction.timeout);
}

static void print_sizes(struct clc_json *json, const char *key, const struct clc_launch_size *size)
{
    clc_json_begin_object(json, key);
    clc_json_unsigned(json, "source_bytes", size->source);
    clc_json_unsigned(json, "work_items", size->work_items);
    clc_json_unsigned(json, "data_bytes", size->data);
    clc_json_end_object(json);
}

static void print_json(const struct job *job, const struct clc_launch_view *view)
{
    static const char *const kinds[] = {NULL, "crash", "timeout", "finding", "disagreement"};
    const struct clc_reduction *reduction = &job->reduction;
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_string(&json, "path", job->options->output);
    clc_json_unsigned(&json, "id", view->launch.id);
    clc_json_string(&json, "kernel", view->kernel.name);
    clc_json_string(&json, "failure", kinds[reduction->failure.kind]);
    clc_json_string(&json, "reason", reduction->failure.kind ? reduction->failure.text : NULL);
    print_sizes(&json, "before", &reduction->first);
    print_sizes(&json, "after", &reduction->best);
    clc_json_unsigned(&json, "trials", reduction->trials);
    clc_json_bool(&json, "out_of_budget", reduction->cut_short);
    if (clc_launch_uses_pools(&view->launch))
        clc_json_bool(&json, "may_hold_other_arrays", reduction->pools_in_doubt);
    clc_json_end_object(&json);
}

static void print_text(const struct job *job, const struct clc_launch_view *view)
{
    const struct clc_reduction *reduction = &job->reduction;
    const struct clc_launch_size *first = &reduction->first, *best = &reduction->best;
    struct clc_buffer text = {0};
    clc_buffer_printf(&text, "launch %" PRIu64 " %s: %s", view->launch.id,
                      clc_human_kernel(view->kernel.name).text,
                      reduction->failure.kind
                          ? reduction->failure.text
                          : "it does not fail, so the reduced launch gives the same outputs");
    clc_write_escaped(stdout, CLC_ESCAPE_LINE, clc_buffer_text(&text));
    if (first->source)
        printf("\n  code        %s, from %s", clc_human_size(best->source).text,
               clc_human_size(first->source).text);
    else
        printf("\n  code        kept whole: only a program of one source can be cut");
    printf("\n  work-items  %s, from %s\n", clc_human_count(best->work_items).text,
           clc_human_count(first->work_items).text);
    printf("  data        %s that are not zero, from %s\n",
           clc_human_plural(best->data, "byte", "bytes").text, clc_human_count(first->data).text);
    clc_buffer_clear(&text);
    format_command(job, &text);
    if (reduction->cut_short)
        clc_print_note("the budget ran out; a larger --budget may get further");
    clc_print_note("that took %s; next: %s",
                   clc_human_plural(reduction->trials, "trial", "trials").text,
                   clc_buffer_text(&text));
    clc_buffer_free(&text);
}

clc_status clreplay_reduce(struct clreplay *clreplay)
{
    const struct clreplay_options *options = clreplay->options;
    CLC_TRY(refuse_options(clreplay->invocation));
    struct job job = {.options = options};
    struct clc_reduce_options reduce = {.probe = {.session = clreplay->session,
                                                  .worker = clreplay->worker,
                                                  .comparer = clreplay->comparison.comparer,
                                                  .check = options->workbench.check},
                                        .budget = options->workbench.budget > 0
                                                      ? options->workbench.budget
                                                      : DEFAULT_BUDGET_SECONDS,
                                        .tried = on_trial,
                                        .context = &job};
    for (size_t i = 0; i < options->devices.count; i++)
        reduce.probe.devices[i] = options->devices.items[i];
    struct clc_reader *reader;
    struct clc_launch_view view = {0};
    struct clc_output output = {0};
    char *scratch = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_select_one_launch(clreplay->capture, &options->selection, &reader, &view));
    CLC_TRY_CLEANUP(clc_output_new_directory(&output, options->output));
    clc_output_close(&output);
    if (!(reduce.probe.scratch = scratch = clc_temporary_create(NULL, true)))
        CLC_TRY_CLEANUP(clc_fail_errno("cannot make a temporary folder"));
    status = clc_reduce(reader, &view, &reduce, &job.reduction);
    clc_clear_transient();
    if (job.written)
        clc_print_revealed(options->output, &(struct clc_copy_plan){.report = &job.report});
    if (job.written && job.reduction.pools_in_doubt)
        clc_print_warning(
            "the result may still hold other tensors of a pool; give a larger --budget");
    if (job.reduction.needs_junk)
        clc_print_warning("it depends on bytes that nothing wrote, so the result may hold some of "
                          "what the app's heap held");
    if (clc_failed(status))
        status = clc_fail(status.code, "cannot reduce launch %" PRIu64 "%s: %s", view.launch.id,
                          job.written ? " any further" : "", status.message);
    else
        (options->json ? print_json : print_text)(&job, &view);
cleanup:
    clc_temporary_remove(scratch);
    clc_output_close(&output);
    clc_launch_free(&view);
    return status;
}
