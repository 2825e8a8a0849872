/* --tune: starts a search, and presents the fastest candidates, those that failed, and the winning
 * command. */
#include "analysis/data/given.h"
#include "base/text/escape.h"
#include "replay/engine/user_file.h"
#include "replay/workbench/tune/search.h"
#include "tools/clreplay/report.h"
#include "tools/clreplay/workbench.h"
#include "tools/common/guard.h"
#include "tools/common/table.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#define MAX_SHOWN_RIGHT 10
#define MAX_SHOWN_OF_A_FAILURE 5

static void common_options(const struct clreplay *clreplay, struct clc_buffer *out)
{
    const struct clc_tolerance *tolerance = &clreplay->options->comparison.tolerance;
    clc_option_format("--device", clreplay->session.device, out);
    if (clreplay->session.binary)
        clc_buffer_printf(out, " --binary");
    if (clc_option_given(clreplay->invocation, "rtol"))
        clc_buffer_printf(out, " --rtol %.15g", tolerance->rtol);
    if (clc_option_given(clreplay->invocation, "atol"))
        clc_buffer_printf(out, " --atol %.15g", tolerance->atol);
    if (clc_option_given(clreplay->invocation, "ulp"))
        clc_buffer_printf(out, " --ulp %" PRIu64, tolerance->ulp);
    clc_option_format("--rules", clreplay->options->comparison.rules, out);
    for (size_t i = 0; clc_given_type_text(i); i++)
        clc_option_format("--type", clc_given_type_text(i), out);
}

static void format_command(const struct clreplay *clreplay, const struct clc_tuning *tuning,
                           struct clc_buffer *out)
{
    const char *options = clc_dictionary_key(tuning->winner);
    clc_escape(out, CLC_ESCAPE_SHELL, program_invocation_name);
    clc_buffer_printf(out, " ");
    clc_escape(out, CLC_ESCAPE_SHELL, clc_capture_path(clreplay->capture));
    if (clc_capture_process_count(clreplay->capture) > 1)
        clc_buffer_printf(out, " --process %u", clc_reader_info(tuning->reader)->number);
    clc_buffer_printf(out, " --kernel %" PRIu64, tuning->view.launch.id);
    common_options(clreplay, out);
    clc_buffer_printf(out, "%s%s%s --profile", *options ? " " : "", options,
                      clreplay->options->workbench.cold ? " --cold" : "");
}

/* The right ones first, by time, and then the failures by kind. */
static int by_merit(const void *left, const void *right)
{
    const struct clc_tuning_result *a = left;
    const struct clc_tuning_result *b = right;
    if (a->outcome < CLC_TRIAL_DROPPED || b->outcome < CLC_TRIAL_DROPPED)
        return (int)b->outcome - (int)a->outcome;
    return (a->median_ns > b->median_ns) - (a->median_ns < b->median_ns);
}

static void write_candidates(const struct clc_tuning *tuning, struct clc_json *json)
{
    clc_json_begin_array(json, "results");
    for (size_t i = 0; i < tuning->results.count; i++) {
        const struct clc_tuning_result *result = clc_dictionary_at(&tuning->results, i);
        if (!result->candidate)
            continue;
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "options", clc_dictionary_key(result));
        clc_json_string(json, "status", clc_trial_outcome_name(result->outcome));
        if (result->outcome >= CLC_TRIAL_DROPPED)
            clc_json_unsigned(json, "median_ns", result->median_ns);
        else
            clc_json_string(json, "reason", result->reason);
        clc_json_bool(json, "resumed", result->resumed);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

static void write_winner(const struct clc_tuning *tuning, const char *command,
                         struct clc_json *json)
{
    const struct clc_measurement *measurement = &tuning->confirmation.measurement;
    clc_json_begin_object(json, "winner");
    clc_json_string(json, "options", clc_dictionary_key(tuning->winner));
    clc_json_string(json, "command", command);
    times_as_json(&measurement->timing.times, json);
    clc_json_begin_object(json, "original");
    times_as_json(&measurement->original.times, json);
    clc_json_end_object(json);
    speedup_as_json(&measurement->speedup, json);
    clc_json_end_object(json);
}

static void print_json(const struct clc_tuning *tuning, const char *command)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_begin_array(&json, "launches");
    clc_json_begin_object(&json, NULL);
    clc_json_unsigned(&json, "process", clc_reader_info(tuning->reader)->number);
    clc_json_unsigned(&json, "id", tuning->view.launch.id);
    clc_json_string(&json, "kernel", tuning->view.kernel.name);
    /* Of the launch as it stands, without which there is no search. */
    clc_json_string(&json, "status", "match");
    clc_json_string(&json, "device", tuning->start.device);
    clc_json_begin_object(&json, "tune");
    clc_json_unsigned(&json, "candidates", tuning->plan.count);
    clc_json_unsigned(&json, "tried", tuning->tried);
    clc_json_unsigned(&json, "resumed", tuning->resumed);
    if (tuning->winner)
        write_winner(tuning, command, &json);
    else
        clc_json_null(&json, "winner");
    write_candidates(tuning, &json);
    clc_json_end_object(&json);
    clc_json_end_object(&json);
    clc_json_end_array(&json);
    clc_json_end_object(&json);
}

static clc_status print_candidates(const struct clc_tuning *tuning,
                                   size_t counts[CLC_TRIAL_OUTCOMES])
{
    static const struct clc_column columns[] = {{.title = "result"},
                                                {.title = "median", .right = true},
                                                {.title = "options"},
                                                {.title = ""}};
    struct clc_table table = {
        .out = stdout, .columns = columns, .column_count = CLC_COUNT(columns), .indent = 2};
    size_t hidden = 0;
    for (size_t i = 0; i < tuning->results.count; i++) {
        const struct clc_tuning_result *result = clc_dictionary_at(&tuning->results, i);
        if (!result->candidate)
            continue;
        bool right = result->outcome >= CLC_TRIAL_DROPPED;
        counts[result->outcome]++;
        if (right ? counts[CLC_TRIAL_DROPPED] + counts[CLC_TRIAL_MEASURED] > MAX_SHOWN_RIGHT
                  : counts[result->outcome] > MAX_SHOWN_OF_A_FAILURE) {
            hidden++;
            continue;
        }
        const char *options = clc_dictionary_key(result);
        clc_table_styled(&table, right ? CLC_STYLE_PLAIN : CLC_STYLE_BAD,
                         clc_trial_outcome_name(result->outcome));
        clc_table_cell(&table, "%s", right ? clc_human_duration(result->median_ns).text : "-");
        clc_table_cell(&table, "%s", *options ? options : "as recorded");
        clc_table_cell(&table, "%s", result->reason);
    }
    CLC_TRY(clc_table_end(&table));
    if (hidden)
        printf("  and %s more, which --json lists\n", clc_human_count(hidden).text);
    return clc_ok();
}

static void print_totals(const struct clc_tuning *tuning, const size_t counts[CLC_TRIAL_OUTCOMES])
{
    printf("\nTried %s of %s", clc_human_count(tuning->tried).text,
           clc_human_plural(tuning->plan.count, "candidate", "candidates").text);
    if (tuning->resumed)
        printf(" (%s in earlier runs)", clc_human_count(tuning->resumed).text);
    const char *separator = ":";
    for (size_t outcome = CLC_TRIAL_OUTCOMES; outcome--;) {
        if (!counts[outcome])
            continue;
        printf("%s %zu %s", separator, counts[outcome], clc_trial_outcome_name(outcome));
        separator = ",";
    }
    puts(".");
    if (tuning->tried < tuning->plan.count)
        puts(tuning->kept.file ? "The budget ran out; the same command goes on from here."
                               : "The budget ran out; raise --budget, or search in several runs "
                                 "with --resume FILE.");
}

static clc_status print_text(const struct clc_tuning *tuning, const char *command)
{
    clc_write_escaped(stdout, CLC_ESCAPE_LINE,
                      clc_message("launch %" PRIu64 " %s on %s:", tuning->view.launch.id,
                                  tuning->view.kernel.name, tuning->start.device));
    putchar('\n');
    size_t counts[CLC_TRIAL_OUTCOMES] = {0};
    CLC_TRY(print_candidates(tuning, counts));
    print_totals(tuning, counts);
    if (!tuning->winner) {
        puts("No candidate gave the recorded outputs.");
        return clc_ok();
    }
    const struct clc_measurement *measurement = &tuning->confirmation.measurement;
    puts("\nThe fastest right one, measured again beside the original:");
    times_as_text("winner", &measurement->timing.times);
    times_as_text("original", &measurement->original.times);
    speedup_as_text(&measurement->speedup);
    if (clc_speedup_change(&measurement->speedup) != CLC_CHANGE_FASTER)
        puts("\nNo candidate that was tried is faster than the original, so keep that.");
    printf("\nTo run it again:\n  %s\nAdd --write-kernel FILE to that, to put it into the app.\n",
           command);
    return clc_ok();
}

static clc_status report(const struct clreplay *clreplay, struct clc_tuning *tuning)
{
    struct clc_buffer command = {0};
    clc_dictionary_sort(&tuning->results, by_merit);
    if (tuning->winner)
        format_command(clreplay, tuning, &command);
    else
        clc_raise_exit(clreplay->invocation, CLC_EXIT_DIFFERS);
    clc_status status = clc_buffer_status(&command);
    if (!clc_failed(status) && clreplay->options->json)
        print_json(tuning, clc_buffer_text(&command));
    else if (!clc_failed(status))
        status = print_text(tuning, clc_buffer_text(&command));
    clc_buffer_free(&command);
    return status;
}

static clc_status resume(const struct clreplay *clreplay, struct clc_tuning *tuning)
{
    CLC_TRY(clc_guard_check(clreplay->options->workbench.resume));
    struct clc_buffer conditions = {0};
    uint64_t identity[] = {clc_reader_info(tuning->reader)->process->start_unix_ns,
                           tuning->view.launch.id, tuning->cold};
    common_options(clreplay, &conditions);
    clc_buffer_printf(&conditions, "\n%s\n%s\n", tuning->start.device,
                      tuning->edits->program.source ? tuning->edits->program.source : "");
    clc_buffer_append(&conditions, identity, sizeof identity);
    const char *rules = clreplay->options->comparison.rules;
    struct stat facts;
    /* A pipe cannot be read again. */
    if (rules && stat(rules, &facts) == 0 && S_ISREG(facts.st_mode))
        clc_ignore(clc_read_user_file(rules, UINT64_MAX, &conditions));
    clc_status status = clc_tuning_resume(tuning, clreplay->options->workbench.resume,
                                          clc_buffer_bytes(&conditions));
    clc_buffer_free(&conditions);
    return status;
}

static clc_status tune(const struct workbench *workbench, struct clc_tuning *tuning)
{
    const struct clreplay *clreplay = workbench->clreplay;
    if (*clreplay->options->workbench.tune)
        CLC_TRY(clc_space_load(clreplay->options->workbench.tune, &tuning->arena, &tuning->space));
    CLC_TRY(clc_select_one_launch(clreplay->capture, &clreplay->selection, &tuning->reader,
                                  &tuning->view));
    for (size_t i = 0; i < tuning->space.axis_count; i++)
        if (tuning->space.axes[i].is_define)
            CLC_TRY(workbench_check_macro(workbench, tuning->space.axes[i].name));
    clc_status status = clc_tuning_start(tuning);
    if (tuning->start.outcome == CLC_TRIAL_CRASHED || tuning->start.outcome == CLC_TRIAL_TIMED_OUT)
        clc_raise_exit(clreplay->invocation, CLC_EXIT_CRASHED);
    CLC_TRY(status);
    if (clreplay->options->workbench.resume)
        CLC_TRY(resume(clreplay, tuning));
    CLC_TRY(clc_tuning_search(tuning));
    return report(clreplay, tuning);
}

clc_status workbench_tune(struct workbench *workbench)
{
    const struct clreplay *clreplay = workbench->clreplay;
    struct clc_tuning tuning = {.session_options = clreplay->session,
                                .worker_options = clreplay->worker,
                                .comparer = clreplay->comparison.comparer,
                                .edits = &workbench->edits,
                                .runs = workbench->measure.runs,
                                .budget = clreplay->options->workbench.budget,
                                .cold = workbench->measure.cold,
                                .show_build_log = report_build_log};
    clc_status status = tune(workbench, &tuning);
    clc_tuning_free(&tuning);
    return status;
}
