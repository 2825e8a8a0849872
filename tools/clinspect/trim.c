/* clinspect trim: a capture of some launches, with only what they need. */
#include "analysis/diff/lineup.h"
#include "analysis/share/copy.h"
#include "analysis/share/likeness.h"
#include "analysis/timeline/program.h"
#include "base/dictionary.h"
#include "base/text/human.h"
#include "base/text/json.h"
#include "base/text/progress.h"
#include "base/text/terminal.h"
#include "tools/clinspect/clinspect.h"
#include "tools/clinspect/trim_results.h"
#include "tools/common/sharing.h"

#include <inttypes.h>
#include <string.h>

struct trim_options {
    struct clc_selection selection;
    const char *output;
    bool json, golden, update, verbatim, keep_times;
};

struct trim {
    struct clc_output output;
    struct clc_capture *capture;
    const struct clc_selection *selection;
    struct clc_copy_plan plan;
    struct clc_copy_report report;
    unsigned next_process;
    struct clc_reader *reader;
    struct clc_copier *copier;
    struct clc_launch_view earlier;
    struct clc_dictionary namesakes; /* of uint64_t: the launches of each kernel */
    uint64_t state_from, state_to;   /* the ids that were searched for launches that left state */
    uint64_t kept, unreplayable;
    char reason[256]; /* why the first of those cannot be replayed */
};

/* A launch that uses program-scope variables or a pipe replays only after those that filled them.
 */
static clc_status keep_state(struct trim *trim, const struct clc_launch *launch)
{
    uint64_t id = launch->state_since;
    if (id >= trim->state_from && id < trim->state_to)
        id = trim->state_to;
    else
        trim->state_from = id;
    for (; clc_reader_next_id(trim->reader, CLC_RECORD_LAUNCH, id, &id) && id < launch->id; id++) {
        CLC_TRY(clc_launch_load(trim->reader, id, &trim->earlier));
        if (trim->earlier.launch.stateful)
            CLC_TRY(clc_copy_launch(trim->copier, &trim->earlier, NULL));
    }
    trim->state_to = launch->id;
    return clc_ok();
}

static clc_status end_process(struct trim *trim)
{
    struct clc_copier *copier = trim->copier;
    if (copier)
        CLC_TRY(clc_copy_results(copier));
    trim->copier = NULL;
    trim->state_from = trim->state_to = 0;
    clc_dictionary_free(&trim->namesakes);
    return clc_copier_close(copier);
}

static bool selects_all(const struct clc_selection *selection)
{
    return !selection->kernel && !selection->range && !selection->distinct &&
           selection->shard_count <= 1;
}

static clc_status count_namesakes(struct trim *trim)
{
    for (uint64_t id = 0; clc_reader_next_id(trim->reader, CLC_RECORD_LAUNCH, id, &id); id++) {
        if (clc_failed(clc_launch_load_brief(trim->reader, id, &trim->earlier)))
            continue;
        const char *name = trim->earlier.kernel.name;
        uint64_t *count = clc_dictionary_add(&trim->namesakes, name, strlen(name));
        if (!count)
            return clc_no_memory();
        ++*count;
    }
    return clc_ok();
}

static clc_status start_process(struct trim *trim, unsigned number)
{
    CLC_TRY(end_process(trim));
    CLC_TRY(clc_capture_process(trim->capture, number, &trim->reader));
    bool whole = !is_excerpt(trim->reader);
    if (clc_stream_is_cut(clc_reader_info(trim->reader)) &&
        strcmp(trim->plan.derived, "golden") == 0)
        return clc_fail(CLC_INVALID, "a golden stands for a whole run, and --keep-last has dropped "
                                     "some of this one; trim it without --golden");
    trim->plan.all_launches = selects_all(trim->selection) && whole;
    trim->next_process = number + 1;
    if (whole)
        CLC_TRY(count_namesakes(trim));
    return clc_copier_open(trim->reader, trim->output.temporary, &trim->plan, &trim->copier);
}

/* A copy has what every process got back, even one with no launch in it. */
static clc_status pass_processes(struct trim *trim, unsigned end)
{
    while (!trim->selection->one_process && trim->next_process < end)
        CLC_TRY(start_process(trim, trim->next_process));
    return end_process(trim);
}

static clc_status keep(struct trim *trim, struct clc_walk *walk)
{
    struct clc_launch_view *view = &walk->view;
    if (walk->reader != trim->reader) {
        CLC_TRY(pass_processes(trim, walk->process));
        CLC_TRY(start_process(trim, walk->process));
    }
    CLC_TRY(clc_launch_load(walk->reader, walk->id, view));
    struct clc_prospect prospect = clc_launch_prospect(walk->reader, view);
    if ((prospect.reason || prospect.recomputed) && trim->unreplayable++ == 0)
        snprintf(trim->reason, sizeof trim->reason, "launch %" PRIu64 ": %s", walk->id,
                 prospect.reason ? prospect.reason
                                 : "the capture saved only uploads; 'clreplay -o' on it saves a "
                                   "launch with its inputs");
    if (view->launch.stateful)
        CLC_TRY(keep_state(trim, &view->launch));
    const uint64_t *namesakes =
        clc_dictionary_find(&trim->namesakes, view->kernel.name, strlen(view->kernel.name));
    if (namesakes)
        view->launch.namesakes = *namesakes;
    trim->kept++;
    return clc_copy_launch(trim->copier, view, NULL);
}

static clc_status keep_all(struct trim *trim)
{
    struct clc_walk walk = {.capture = trim->capture, .selection = trim->selection};
    struct clc_progress progress = {.what = "Trimming", .unit = "launches"};
    clc_status status = clc_ok();
    while (!clc_failed(status) && clc_walk_next(&walk)) {
        status = keep(trim, &walk);
        clc_progress_add(&progress, 1);
    }
    clc_progress_end(&progress);
    char message[1024];
    snprintf(message, sizeof message, "%s", status.message);
    clc_status walked = clc_walk_end(&walk);
    return clc_failed(status) ? clc_fail(status.code, "%s", message) : walked;
}

static void print_result(const struct trim *trim, const struct trim_options *options, bool changed)
{
    if (changed)
        clc_print_revealed(options->output, &trim->plan);
    else
        clc_print_note("%s is up to date", options->output);
    if (trim->report.binaries > trim->report.modules && options->golden && changed)
        clc_print_warning("a golden of a binary has no types, and fits one device. %s",
                          cached_binary_advice);
    if (trim->unreplayable && changed)
        clc_print_warning("%s cannot be replayed; %s",
                          clc_human_plural(trim->unreplayable, "launch", "launches").text,
                          trim->reason);
    if (!options->json)
        return;
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_string(&json, "path", options->output);
    clc_json_unsigned(&json, "launches", trim->kept);
    clc_json_unsigned(&json, "replayable", trim->kept - trim->unreplayable);
    clc_json_bool(&json, "changed", changed);
    clc_json_unsigned(&json, "unwritten_bytes", trim->report.junk_bytes);
    clc_json_unsigned(&json, "may_read_unwritten", trim->report.junk_readers);
    clc_json_end_object(&json);
}

static clc_status write_copy(struct trim *trim, const struct trim_options *options)
{
    CLC_TRY(clc_require_terms(trim->capture, trim->selection));
    if (options->golden && clc_capture_missed_process(trim->capture))
        return clc_fail(CLC_INVALID, "a process is missing from the capture; record it again");
    CLC_TRY((options->update ? clc_output_capture : clc_output_new_directory)(&trim->output,
                                                                              options->output));
    CLC_TRY(clc_copy_create(trim->output.temporary, trim->capture, &trim->plan));
    CLC_TRY(keep_all(trim));
    CLC_TRY(pass_processes(trim, clc_capture_process_count(trim->capture)));
    CLC_TRY(clc_capture_finish(trim->output.temporary, NULL));
    if (options->golden)
        CLC_TRY(results_write(&trim->output));
    bool changed = !clc_output_unchanged(&trim->output);
    if (changed && options->golden && options->update)
        changed = !clc_golden_adds_nothing(options->output, trim->output.temporary);
    if (changed && options->golden)
        results_print_changes(&trim->output, options->output);
    if (changed)
        CLC_TRY(clc_output_commit(&trim->output));
    print_result(trim, options, changed);
    return clc_ok();
}

static clc_status run_trim(struct clc_invocation *invocation)
{
    struct trim_options *options = invocation->options;
    if (!options->output)
        return clc_fail(CLC_INVALID, "say where to put the new capture, with -o DIR");
    if (options->golden && options->verbatim)
        return clc_fail(CLC_INVALID,
                        "a golden has no marks of its run, so it cannot be --verbatim");
    options->selection.saved_only = options->selection.distinct;
    struct trim trim = {.selection = &options->selection,
                        .namesakes.value_size = sizeof(uint64_t),
                        .plan = {options->golden ? "golden" : "trim", .verbatim = options->verbatim,
                                 .keep_times = options->golden && options->keep_times,
                                 .report = &trim.report}};
    CLC_TRY(clc_capture_open(invocation->operands[0], &trim.capture));
    clc_status status = write_copy(&trim, options);
    clc_ignore(clc_copier_close(trim.copier));
    clc_dictionary_free(&trim.namesakes);
    clc_launch_free(&trim.earlier);
    clc_output_close(&trim.output);
    clc_capture_close(trim.capture);
    return status;
}

#define AT(member) offsetof(struct trim_options, member)

static const struct clc_option rows[] = {
    CLC_OPTION("output", "DIR", PATH, AT(output),
               "where to put the new capture; it must not exist, or be empty", .letter = 'o'),
    CLC_FLAG(
        "golden", AT(golden),
        "write the same bytes for equal runs, with all that the app got back, and results.txt"),
    CLC_FLAG("keep-times", AT(keep_times), "give a golden each launch's time, for --max-slowdown"),
    CLC_FLAG(
        "update", AT(update),
        "replace the capture in DIR if it differs, say what moved, and keep other files there"),
};

static const struct clc_tool trim_tool = {
    .name = "trim",
    ONE_CAPTURE,
    .summary = "make a small capture of some launches",
    .description = "The new capture holds the chosen launches under their old ids, with only the "
                   "programs and memory that they need, and no calls. It replays, and cldiff "
                   "compares it with a whole run. It has no command line, host name or paths, and "
                   "zeros for bytes that nothing wrote.",
    CLC_EXAMPLES(
        {"clinspect trim run --kernel 42 -o bug", "one launch, to send with a bug report"},
        {"clinspect trim run --distinct -o golden", "one launch of each kernel and shape"},
        {"clinspect trim run --golden --update -o golden", "a golden for version control"}),
    CLC_TAKES(struct trim_options, CLC_OWN_OPTIONS(rows), {&clc_verbatim_option, AT(verbatim)},
              {&clc_json_option, AT(json)}, {&clc_launch_options, AT(selection)},
              {&clc_distinct_option, AT(selection)}, {&clc_shard_option, AT(selection)},
              {&clc_typing_options, 0}),
    .run = run_trim,
};
CLC_SUBCOMMAND(trim_tool, 90)
