#include "tools/clreplay/clreplay.h"

#include "replay/trace/player.h"
#include "replay/worker/worker.h"
#include "tools/clreplay/report.h"
#include "tools/common/sharing.h"
#include "tools/common/temporary.h"

#include <unistd.h>

#define AT(member) offsetof(struct clreplay_options, member)

static const struct clc_option output_options[] = {
    {.name = "quiet",
     .letter = 'q',
     .help = "list only the launches that do not match",
     .type = CLC_OPTION_FLAG,
     .offset = AT(quiet)},
    {.name = "allow-empty",
     .help = "exit with 0 if there is nothing to compare, as in a shard with no launch, or for "
             "kernels with no memory argument",
     .type = CLC_OPTION_FLAG,
     .offset = AT(allow_empty)},
    {.name = "dump",
     .value = "DIR",
     .help = "write each memory argument after the run as DIR/launch<ID>-arg<I>.bin",
     .type = CLC_OPTION_PATH,
     .offset = AT(dump)},
    {.name = "output",
     .letter = 'o',
     .value = "CAPTURE2",
     .help = "save the replay's results as a capture, for cldiff",
     .type = CLC_OPTION_PATH,
     .offset = AT(output)},
    {.name = "reduce",
     .help = "shrink one launch's code, range and data while it fails in the same way, for -o",
     .type = CLC_OPTION_FLAG,
     .offset = AT(reduce)},
    {.name = "max-slowdown",
     .value = "X",
     .help = "fail where a launch takes more than X (1.5, or 50%) times its recorded time",
     .type = CLC_OPTION_CUSTOM,
     .offset = AT(max_slowdown),
     .parse = clc_parse_slowdown},
};

static const struct clc_option running_options[] = {
    {.name = "device",
     .value = "SEL",
     .help = "PLATFORM:DEVICE, part of a device's or platform's name, or an .icd file or driver's "
             "library to load alone; repeat it to compare devices (default: the closest to the "
             "recorded one)",
     .type = CLC_OPTION_LIST,
     .offset = AT(devices)},
    {.name = "list-devices",
     .help = "list this machine's devices",
     .type = CLC_OPTION_FLAG,
     .offset = AT(list_devices)},
    {.name = "binary",
     .help = "run the recorded device binary, instead of building source or IL",
     .type = CLC_OPTION_FLAG,
     .offset = AT(binary)},
    {.name = "timeout",
     .value = "SECONDS",
     .help = "stop a kernel after this long; 0 never does (default: 60, or 100 times its recorded "
             "time)",
     .type = CLC_OPTION_SECONDS,
     .offset = AT(timeout)},
    {.name = "in-process",
     .help = "run kernels in this process, for gdb, perf or Oclgrind; a crash then ends the replay",
     .type = CLC_OPTION_FLAG,
     .offset = AT(in_process)},
    {.name = "relocate",
     .help = "let the runtime place SVM and USM, instead of asking for the recorded addresses",
     .type = CLC_OPTION_FLAG,
     .offset = AT(relocate)},
};

static const struct clc_option trace_options[] = {
    {.name = "trace",
     .help = "run all transfers and launches in order, and check every read-back too",
     .type = CLC_OPTION_FLAG,
     .offset = AT(trace)},
    {.name = "stop-at",
     .value = "ID",
     .help = "end the trace after this launch",
     .type = CLC_OPTION_UNSIGNED,
     .offset = AT(stop_at)},
};

static const struct clc_option_group trace_group = {"Whole traces", trace_options,
                                                    CLC_COUNT(trace_options)};
static const struct clc_option_group output_group = {NULL, output_options,
                                                     CLC_COUNT(output_options)};
static const struct clc_option_group running_group = {"Running", running_options,
                                                      CLC_COUNT(running_options)};

static const struct clc_option_use groups[] = {
    {&clc_launch_options, AT(selection)},
    {&clc_distinct_option, AT(selection)},
    {&clc_shard_option, AT(selection)},
    {&output_group, 0},
    {&clc_verbatim_option, AT(verbatim)},
    {&clc_json_option, AT(json)},
    {&running_group, 0},
    {&trace_group, 0},
    {&clc_comparison_group, AT(comparison)},
    {&workbench_measure_options, AT(workbench)},
    {&workbench_edit_options, AT(workbench)},
    {&workbench_tune_options, AT(workbench)},
    {0},
};

static clc_status refuse_conflicts(const struct clc_invocation *invocation)
{
    const struct clreplay_options *options = invocation->options;
    const struct workbench_options *workbench = &options->workbench;
    bool tunes = workbench->tune && !options->trace && !options->reduce;
    bool several = options->devices.count > 1,
         compares = several && !options->trace && !options->reduce;
    /* Where it applies, none of the names may be given. The name stands between the two texts. */
    const struct {
        bool applies;
        const char *names, *before, *after;
    } rules[] = {
        {options->in_process, "timeout", "--in-process cannot be used with ", ""},
        {options->binary, "source build-options add-options", "--binary cannot be used with ", ""},
        {workbench->watch, "output write-kernel", "--watch cannot be used with ", ""},
        {!options->trace, "stop-at", "", " needs --trace; --kernel picks launches"},
        /* A trace takes no option that repeats a single launch. */
        {options->trace,
         "shard distinct max-slowdown budget cold counters check allow-empty watch tune resume "
         "write-kernel",
         "--trace cannot be used with ", ""},
        {options->trace && options->output, "source build-options add-options define",
         "--trace with -o cannot be used with ", ""},
        {options->trace && several, "device", "--trace cannot be used with ", " more than once"},
        {!workbench->counters, "csv", "", " goes with --counters"},
        {!workbench->tune, "resume", "", " goes with --tune"},
        {tunes, "max-slowdown", "", " cannot go with --tune"},
        {tunes && several, "device", "--tune works on one ", " at a time"},
        {tunes, "dump output csv junit", "", " is about one run, so it cannot go with --tune"},
        {compares, "dump output csv junit write-kernel", "",
         " is about one run, so it cannot go with several devices; run once for each"},
        {tunes, "check watch counters write-kernel", "",
         " cannot go with --tune; add it to the command that --tune prints"},
    };
    for (size_t i = 0; i < CLC_COUNT(rules); i++) {
        char name[32];
        int used;
        for (const char *at = rules[i].names;
             rules[i].applies && sscanf(at, "%31s%n", name, &used) == 1; at += used)
            if (clc_option_given(invocation, name))
                return clc_fail(CLC_INVALID, "%s--%s%s", rules[i].before, name, rules[i].after);
    }
    return clc_ok();
}

static struct clreplay describe(struct clc_invocation *invocation)
{
    const struct clreplay_options *options = invocation->options;
    bool no_limit = clc_option_given(invocation, "timeout") && options->timeout == 0;
    struct clreplay clreplay = {
        .invocation = invocation,
        .options = options,
        .selection = options->selection,
        .session = {.recomputer = &clc_trace_recomputer,
                    .device = options->devices.count ? options->devices.items[0] : NULL,
                    .binary = options->binary,
                    .relocate = options->relocate},
        .worker = {.timeout = no_limit ? -1 : options->timeout,
                   .in_process = options->in_process,
                   .stdout_to_stderr = options->json},
    };
    clreplay.selection.saved_only = !options->selection.kernel;
    return clreplay;
}

/* Only the name is kept: a build makes the folder, and a signal that ends us then removes it. */
static char *reserve_build_folder(void)
{
    char *path = clc_temporary_create(NULL, true);
    if (path)
        (void)rmdir(path);
    clc_folder_prefer(path);
    return path;
}

static char **words;

static clc_status run(struct clc_invocation *invocation)
{
    const struct clreplay_options *options = invocation->options;
    if (options->list_devices)
        return clreplay_show_devices(options->devices.count ? options->devices.items[0] : NULL,
                                     options->json);
    if (options->workbench.list_counters)
        return workbench_list_counters(options->json);
    if (invocation->operand_count == 0)
        return clc_fail(CLC_INVALID, "name the capture to replay, as in 'clreplay run1'; "
                                     "'clreplay --help' shows more");
    CLC_TRY(refuse_conflicts(invocation));
    struct clreplay clreplay = describe(invocation);
    char *build_folder = reserve_build_folder();
    clc_status status;
    CLC_TRY_CLEANUP(clc_capture_open(invocation->operands[0], &clreplay.capture));
    clreplay_find_layout(&clreplay, words);
    CLC_TRY_CLEANUP(clc_comparison_open(&options->comparison, &clreplay.comparison));
    CLC_TRY_CLEANUP(clc_require_terms(clreplay.capture, &options->selection));
    status = options->reduce ? clreplay_reduce(&clreplay) : workbench_run(&clreplay);
cleanup:
    clc_folder_prefer(NULL);
    clc_temporary_remove(build_folder);
    clc_comparison_close(&clreplay.comparison);
    clc_capture_close(clreplay.capture);
    return status;
}

static const struct clc_example examples[] = {
    {"clreplay run1", "replay every saved launch and check its outputs"},
    {"clreplay run1 --kernel 42 --profile", "check launch 42, then time it"},
    {"clreplay run1 --kernel 42 --source edited.cl --profile", "try an edited kernel"},
    {"clreplay run1 --device intel --rtol 1e-5", "check another device, within a tolerance"},
    {"clreplay run1 --device old.icd --device new.icd", "what changed between two drivers"},
    {"clreplay run1 --trace", "run the app's whole stream of commands, without the app"},
    {"clreplay run1 --trace --kernel 42 --source edited.cl", "what an edit changes downstream"},
    {"clreplay run1 --kernel 42 --reduce -o bug", "the least of a launch that still fails"},
    {"clreplay golden --shard 2/8 --junit part2.xml", "one eighth of a regression test"},
    {0},
};

static const struct clc_tool tool = {
    .name = "clreplay",
    .operands = "CAPTURE",
    .summary = "run recorded launches again",
    .description = "Runs each selected launch alone, from its saved inputs, and checks its outputs "
                   "against the saved ones. It needs neither the app nor its files. The default "
                   "selection is every launch whose memory the capture was asked to save.",
    .exit_status =
        "0 if the results match, 1 if they differ, 2 if a launch cannot be replayed or "
        "nothing was compared, and 3 if a kernel crashed or timed out. The highest wins.",
    .examples = examples,
    .groups = groups,
    .options_size = sizeof(struct clreplay_options),
    .max_operands = 1,
    .run = run,
    .failed = report_failure,
};

int main(int argc, char **argv)
{
    words = argv;
    report_begin(argc, argv);
    return clc_tool_main(&tool, argc, argv);
}
