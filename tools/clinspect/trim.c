/* clinspect trim: a capture of some launches, with only what they need. */
#include "analysis/trim/trim.h"
#include "analysis/share/likeness.h"
#include "analysis/timeline/program.h"
#include "analysis/trim/results_file.h"
#include "base/text/human.h"
#include "base/text/json.h"
#include "base/text/terminal.h"
#include "format/members.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/output.h"
#include "tools/common/sharing.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_CHANGES 8

struct trim_options {
    struct clc_selection selection;
    const char *output;
    bool json, golden, update, verbatim, keep_times;
};

struct trim {
    struct clc_output output;
    struct clc_capture *capture;
    struct clc_copy_plan plan;
    struct clc_copy_report report;
    struct clc_trimmed result;
};

/* The lines that committing the output would take from results.txt, and those that it would add. */
static void print_changes(const struct clc_output *golden, const char *path)
{
    struct clc_dictionary lines = {.value_size = sizeof(int64_t)};
    uint64_t changes[2] = {0}, shown[2][2] = {0};
    clc_golden_count_results(path, -1, &lines);
    bool is_new = lines.count == 0;
    clc_golden_count_results(golden->temporary, 1, &lines);
    for (size_t i = 0; !is_new && i < lines.count; i++) {
        const int64_t *count = clc_dictionary_at(&lines, i);
        const char *line = clc_dictionary_key(count);
        /* Many launches must not crowd out what the app got back. */
        bool of_app = clc_golden_result_is_apps(line);
        changes[*count > 0] += (uint64_t)llabs(*count);
        if (*count && shown[of_app][*count > 0]++ < MOST_CHANGES)
            clc_print_note("%c %s", *count > 0 ? '+' : '-', line);
    }
    if (changes[0] || changes[1])
        clc_print_note("%s/" CLC_RESULTS_FILE " loses %" PRIu64 " lines and gains %" PRIu64, path,
                       changes[0], changes[1]);
    else if (!is_new)
        clc_print_note("no result moved: programs, arguments, inputs or the device changed");
    clc_dictionary_free(&lines);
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
    if (trim->result.unreplayable && changed)
        clc_print_warning("%s cannot be replayed; %s",
                          clc_human_plural(trim->result.unreplayable, "launch", "launches").text,
                          trim->result.reason);
    if (!options->json)
        return;
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_string(&json, "path", options->output);
    clc_json_unsigned(&json, "launches", trim->result.kept);
    clc_json_unsigned(&json, "replayable", trim->result.kept - trim->result.unreplayable);
    clc_json_bool(&json, "changed", changed);
    clc_json_unsigned(&json, "unwritten_bytes", trim->report.junk_bytes);
    clc_json_unsigned(&json, "may_read_unwritten", trim->report.junk_readers);
    clc_json_end_object(&json);
}

static clc_status write_copy(struct trim *trim, const struct trim_options *options)
{
    CLC_TRY(clc_require_terms(trim->capture, &options->selection));
    CLC_TRY((options->update ? clc_output_capture : clc_output_new_directory)(&trim->output,
                                                                              options->output));
    CLC_TRY(clc_trim(trim->capture, &options->selection, &trim->plan, trim->output.temporary,
                     &trim->result));
    bool changed = !clc_output_unchanged(&trim->output);
    if (changed && options->golden && options->update)
        changed = !clc_golden_adds_nothing(options->output, trim->output.temporary);
    if (changed && options->golden)
        print_changes(&trim->output, options->output);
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
    struct trim trim = {.plan = {options->golden ? "golden" : "trim", .verbatim = options->verbatim,
                                 .keep_times = options->golden && options->keep_times,
                                 .report = &trim.report}};
    CLC_TRY(clc_capture_open(invocation->operands[0], &trim.capture));
    clc_status status = write_copy(&trim, options);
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
