/* Chooses the mode, and adds measuring and checking to an ordinary replay. */
#include "tools/clreplay/workbench.h"
#include "base/source/replacement.h"
#include "base/text/terminal.h"

#include "replay/engine/user_file.h"
#include "replay/workbench/discrepancy.h"
#include "replay/workbench/junk.h"

#include <math.h>
#include <string.h>

/* Seconds. Many launches share a total, down to a least budget for each. */
#define LAUNCH_BUDGET 2.0
#define TOTAL_BUDGET 10.0
#define LEAST_BUDGET 0.02
#define MAX_DETAILED_LAUNCHES 3

static clc_status plan_measuring(struct workbench *workbench)
{
    const struct clreplay *clreplay = workbench->clreplay;
    const struct workbench_options *options = &clreplay->options->workbench;
    workbench->profile = options->profile || options->cold || options->counters || options->bytes ||
                         clreplay->options->devices.count > 1 ||
                         ((options->runs || options->budget > 0) && !options->check);
    uint64_t launches = 1;
    /* The replay itself reports a selection that cannot be walked. */
    if (workbench->profile || options->check || options->source || clc_edits_any(&workbench->edits))
        clc_ignore(clc_count_selected(clreplay->capture, &clreplay->selection, &launches));
    workbench->detailed = launches <= MAX_DETAILED_LAUNCHES;
    double share =
        fmax(fmin(LAUNCH_BUDGET, TOTAL_BUDGET / fmax(1, (double)launches)), LEAST_BUDGET);
    workbench->measure = (struct clc_measure_options){
        .runs = options->runs,
        .budget = options->budget > 0 ? options->budget : share,
        .need_interval = options->budget <= 0,
        .cold = options->cold,
    };
    return options->counters ? clc_counters_parse(options->counters, &workbench->measure.counters)
                             : clc_ok();
}

static clc_status read_source(struct workbench *workbench)
{
    struct clc_source_edits *edits = &workbench->edits.program;
    struct clc_replacement said = {.path = edits->source_path, CLC_NO_DIRECTIVES};
    const char *added = edits->extra_options = workbench->options->added_options;
    CLC_TRY(clc_read_source(said.path, &workbench->arena, &edits->source, &edits->binary));
    CLC_TRY(clc_replacement_parse(edits->source ? edits->source : "", &workbench->arena, &said));
    if (*said.options &&
        !(edits->extra_options = clc_arena_printf(&workbench->arena, "%s%s%s", said.options + 1,
                                                  added ? " " : "", added ? added : "")))
        return clc_no_memory();
    return clc_ok();
}

static clc_status run_once(struct workbench *workbench)
{
    const struct clreplay *clreplay = workbench->clreplay;
    clc_arena_reset(&workbench->arena);
    clc_dictionary_free(&workbench->kernels);
    if (clreplay->options->workbench.source)
        CLC_TRY(read_source(workbench));
    workbench_find_scope(workbench);
    for (size_t i = 0; i < workbench->edits.program.define_count; i++)
        CLC_TRY(workbench_check_macro(workbench, workbench->edits.program.defines[i]));
    if (clreplay->options->trace)
        return clreplay_trace(workbench);
    if (clreplay->options->workbench.tune)
        return workbench_tune(workbench);
    if (clreplay->options->devices.count > 1)
        return workbench_compare_devices(workbench);
    clc_status status =
        clreplay->options->workbench.csv
            ? counter_table_open(&workbench->counter_table, clreplay->options->workbench.csv)
            : clc_ok();
    if (!clc_failed(status))
        status = clreplay_launches(workbench);
    counter_table_close(&workbench->counter_table);
    if (clc_failed(status) || !workbench->options->write_kernel)
        return status;
    if (clreplay->invocation->exit_code) {
        clc_print_note("%s was not written", workbench->options->write_kernel);
        return clc_ok();
    }
    return workbench_write_kernel(workbench);
}

clc_status workbench_run(struct clreplay *clreplay)
{
    const struct workbench_options *options = &clreplay->options->workbench;
    struct workbench workbench = {
        .clreplay = clreplay,
        .options = options,
        .edits = {.program = {.source_path = options->source,
                              .options = options->build_options,
                              .extra_options = options->added_options,
                              .defines = options->defines.items,
                              .define_count = options->defines.count},
                  .local = options->local,
                  .global = options->global,
                  .arguments = {options->arguments.items, options->arguments.count}},
    };
    CLC_TRY(plan_measuring(&workbench));
    clc_status status =
        options->watch ? workbench_watch(&workbench, run_once) : run_once(&workbench);
    clc_variant_free(&workbench.variant);
    clc_dictionary_free(&workbench.kernels);
    clc_arena_free(&workbench.arena);
    return status;
}

clc_status workbench_prepare(struct workbench *workbench, struct clc_session *session,
                             const struct clc_launch_view *view, struct clc_job **job)
{
    const struct clc_edits *edits =
        workbench_edits_for(workbench, clc_session_reader(session), view);
    /* An edit that writes past an end would otherwise damage the runtime's heap. */
    size_t guard_bytes = workbench->options->check ? CLC_GUARD_BYTES
                         : clc_edits_any(edits)    ? clc_harmless_guard_bytes(view)
                                                   : 0;
    return clc_variant_prepare(&workbench->variant, session, view, edits, guard_bytes, job);
}

static clc_status profile(struct workbench *workbench, struct clc_session *session,
                          struct clc_job *job, struct examination *facts, struct clc_buffer *runs)
{
    const struct clc_launch_view *view = clc_job_view(job);
    const struct clc_overrides *overrides = &workbench->variant.overrides;
    /* The same guard zones put both jobs in the same memory. */
    struct clc_overrides as_recorded = {.guard_bytes = overrides->guard_bytes};
    struct clc_job *original = NULL;
    CLC_TRY(clc_resources_of(job, &facts->resources));
    /* An original that never finished is the crash or the hang that the edit is to mend. */
    if (clc_overrides_change_launch(overrides) && (view->finished || view->has_outputs)) {
        clc_status status = clc_job_prepare(session, view, &as_recorded, &original);
        if (clc_failed(status))
            return clc_fail(status.code, "the original cannot be timed beside it: %s",
                            status.message);
    }
    clc_status status = clc_measure(job, original, &workbench->measure, &facts->measurement, runs);
    clc_job_free(original);
    const struct clc_measurement *found = &facts->measurement;
    if (!clc_failed(status) && (found->paired || !clc_overrides_change_launch(overrides)))
        facts->discrepancy = clc_explain_recorded_time(
            job, (found->paired ? found->original : found->timing).times.median,
            workbench->measure.cold);
    if (!clc_failed(status) && found->counters && workbench->detailed &&
        clc_job_target(job)->type & CLC_DEVICE_CPU)
        status = clc_find_hot_spots(session, job, workbench->measure.budget / 2, &facts->hot);
    facts->profiled = true;
    facts->run_count = runs->size / sizeof(struct clc_timed_run);
    return status;
}

clc_status workbench_examine(struct workbench *workbench, struct clc_session *session,
                             struct clc_job *job, struct outcome *outcome)
{
    struct clc_buffer *result = &outcome->parts[OUTCOME_WORKBENCH];
    const struct clreplay *clreplay = workbench->clreplay;
    struct examination facts = {.process = clc_reader_info(clc_job_reader(job))->number,
                                .edited = clc_overrides_change_launch(clc_job_overrides(job)),
                                .checks = outcome->facts.checks};
    if (!workbench->profile && !clreplay->options->workbench.check && !facts.edited)
        return clc_ok();
    CLC_TRY(edited_describe(job, &facts));
    struct clc_check_options check = {workbench->measure.runs, workbench->measure.budget / 2,
                                      clreplay->comparison.comparer, &facts.untyped,
                                      &facts.unsettled};
    struct clc_buffer runs = {0};
    struct clc_buffer findings = {0};
    clc_status status;
    if (clreplay->options->workbench.check)
        CLC_TRY_CLEANUP(clc_check(job, &check, &findings, &facts.checked_runs));
    facts.checks |= facts.checked_runs ? CLC_CHECKED_BOUNDS : 0;
    if (workbench->profile) {
        CLC_TRY_CLEANUP(profile(workbench, session, job, &facts, &runs));
        outcome->facts.duration_ns = (uint64_t)llround(facts.measurement.timing.times.median);
    }
    /* Getting it wrong sooner is no speed-up. */
    facts.matched = outcome->facts.kind == CLC_VERDICT_MATCH && !findings.size;
    if (!facts.matched)
        facts.measurement.speedup = (struct clc_summary){0};
    facts.finding_count = findings.size / sizeof(struct clc_finding);
    clc_buffer_append(result, &facts, sizeof facts);
    clc_buffer_append(result, runs.data, runs.size);
    clc_buffer_append(result, findings.data, findings.size);
    status = clc_buffer_status(result);
cleanup:
    clc_buffer_free(&findings);
    clc_buffer_free(&runs);
    return status;
}

clc_status workbench_unpack(const struct workbench *workbench, struct clc_bytes result,
                            struct examined *examined)
{
    *examined = (struct examined){0};
    struct examination *facts = &examined->facts;
    if (result.size < sizeof *facts)
        return clc_ok();
    memcpy(facts, result.data, sizeof *facts);
    facts->buffers[sizeof facts->buffers - 1] = '\0';
    size_t rest = result.size - sizeof *facts;
    if (facts->run_count > rest || facts->finding_count > rest ||
        facts->run_count * sizeof *examined->runs +
                facts->finding_count * sizeof *examined->findings !=
            rest)
        return clc_fail(CLC_RUNTIME, "a kernel overwrote its own measurements; try --check");
    if (rest) {
        clc_buffer_append(&examined->storage, result.data + sizeof *facts, rest);
        CLC_TRY(clc_buffer_status(&examined->storage));
        examined->runs = (const void *)examined->storage.data;
        examined->findings = (const void *)(examined->runs + facts->run_count);
    }
    if (facts->finding_count)
        clc_raise_exit(workbench->clreplay->invocation, CLC_EXIT_DIFFERS);
    return clc_ok();
}

clc_status workbench_report(struct workbench *workbench, const struct clc_launch_view *view,
                            struct clc_bytes result, struct clc_json *json)
{
    struct examined examined;
    const struct examination *facts = &examined.facts;
    clc_status status;
    CLC_TRY_CLEANUP(workbench_unpack(workbench, result, &examined));
    if (facts->edited && json)
        edited_as_json(facts, json);
    else if (facts->edited)
        edited_as_text(workbench, facts);
    if (facts->profiled && json)
        profile_as_json(workbench, view, &examined, json);
    else if (facts->profiled)
        profile_as_text(workbench, view, facts);
    if (facts->checked_runs && json)
        findings_as_json(view, &examined, json);
    else if (facts->checked_runs)
        findings_as_text(view, &examined);
    if (facts->profiled) {
        CLC_TRY_CLEANUP(kernels_add(&workbench->kernels, view, facts));
        status = counter_table_add(workbench, view, facts);
    }
cleanup:
    clc_buffer_free(&examined.storage);
    return status;
}

const char *workbench_finding(const struct workbench *workbench, const struct clc_launch_view *view,
                              struct clc_bytes result)
{
    struct examined examined;
    bool found = !clc_failed(workbench_unpack(workbench, result, &examined)) &&
                 examined.facts.finding_count && examined.findings;
    const char *text = found ? clc_finding_text(examined.findings, view) : NULL;
    clc_buffer_free(&examined.storage);
    return text;
}

bool workbench_profiles(const struct workbench *workbench)
{
    return workbench && workbench->profile;
}

clc_status workbench_summarize(struct workbench *workbench, struct clc_json *json)
{
    CLC_TRY(counter_table_commit(&workbench->counter_table));
    return workbench->profile ? kernels_print(&workbench->kernels, json) : clc_ok();
}
