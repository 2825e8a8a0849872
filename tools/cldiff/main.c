#include "base/text/words.h"
#include "tools/cldiff/report.h"
#include "tools/common/junit.h"
#include "tools/common/selection.h"
#include "tools/common/tool.h"

#include <string.h>
#include <strings.h>

#define AT(member) offsetof(struct options, member)

static const struct clc_option own_options[] = {
    CLC_FLAG("results", AT(diff.results),
             "compare only what the app read back, and how it ended, whichever kernels made it"),
    CLC_FLAG("all", AT(all), "show every finding, not only the first few"),
    CLC_OPTION(
        "png", "PATH", PATH, AT(png),
        "draw where the differences lie: the first in PATH.png, or the first 20 in a directory"),
    CLC_OPTION("html", "FILE", PATH, AT(html),
               "also write a report with pictures, as one file that works offline"),
    CLC_OPTION("suggest-rules", "FILE.yaml", PATH, AT(suggest_rules),
               "print or save the tightest rules that these two runs pass", .implied = "-",
               .is_value = clc_is_yaml_name),
    CLC_OPTION("max-slowdown", "X", CUSTOM, AT(diff.max_slowdown),
               "also fail on a kernel that takes over X (1.2, or 20%) as long, beyond noise",
               .parse = clc_parse_slowdown),
    CLC_FLAG("times-only", AT(diff.times_only),
             "with --max-slowdown: compare no memory, so that light captures will do"),
};

static bool is_stdout(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static clc_status check_options(const struct options *options)
{
    if (options->diff.times_only && !options->diff.max_slowdown)
        return clc_fail(CLC_INVALID, "--times-only needs --max-slowdown");
    if (options->diff.results && options->diff.max_slowdown)
        return clc_fail(CLC_INVALID,
                        "--results compares no launches, so it goes with no --max-slowdown");
    if (options->suggest_rules &&
        (options->comparison.tolerance.numeric || options->diff.max_slowdown))
        return clc_fail(CLC_INVALID, "--suggest-rules starts from an exact comparison, so it goes "
                                     "with no tolerance or --max-slowdown");
    if (options->json && is_stdout(options->suggest_rules))
        return clc_fail(CLC_INVALID, "with --json, name a file: --suggest-rules=FILE.yaml");
    if (is_stdout(options->html) || is_stdout(options->comparison.junit))
        return clc_fail(CLC_INVALID,
                        "--html and --junit need a file, because the results go to stdout");
    return clc_ok();
}

static clc_status compare(struct options *options, char *const *paths, struct report *report)
{
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        CLC_TRY(clc_capture_open(paths[side], &options->diff.captures[side]));
    options->diff.tolerance = options->comparison.tolerance;
    options->diff.report = report_add;
    options->diff.context = report;
    return clc_diff(&options->diff, &report->summary);
}

static clc_status run(struct clc_invocation *invocation)
{
    struct options *options = invocation->options;
    CLC_TRY(check_options(options));
    struct report report = {.summary.names = {"", ""}};
    const struct summary *summary = &report.summary;
    struct clc_comparison comparison = {0};
    clc_status status = clc_comparison_open(&options->comparison, &comparison);
    options->diff.rules = comparison.rules;
    options->diff.comparer = comparison.comparer;
    if (!clc_failed(status) && !clc_failed(status = report_open(&report, options))) {
        if (!clc_failed(status = compare(options, invocation->operands, &report)))
            clc_comparison_warn(&comparison);
        status = report_finish(&report, status);
    } else if (!comparison.comparer && !options->suggest_rules &&
               !clc_failed(report_open(&report, options))) {
        status = report_finish(&report, status); /* so that no page of the last run stays */
    }

    /* The suggested rules cover every difference in memory. */
    uint64_t covered = options->suggest_rules ? summary->counts[OF_LAUNCH][FINDING_DIFFERS] +
                                                    summary->counts[OF_READ_BACK][FINDING_DIFFERS]
                                              : 0;
    bool differs = count_differences(summary) > covered;
    if (differs)
        clc_raise_exit(invocation, CLC_EXIT_DIFFERS);
    if (!clc_failed(status) && summary->totals[FINDING_TROUBLE] > (differs ? summary->doubts : 0))
        status = clc_fail(CLC_DAMAGED, "%s could not be compared",
                          summary->counts[OF_LAUNCH][FINDING_TROUBLE] ? "some launches"
                                                                      : "some results");

    report_close(&report);
    clc_comparison_close(&comparison);
    clc_capture_close(options->diff.captures[EXPECTED]);
    clc_capture_close(options->diff.captures[ACTUAL]);
    return status;
}

static const struct clc_tool tool = {
    .name = "cldiff",
    .operands = "EXPECTED ACTUAL",
    .summary = "compare two captures, and find the launch that broke",
    .description =
        "Lines the launches up by kernel name and order, and compares the memory that each leaves "
        "behind, by its type. A launch with equal inputs and different outputs is a culprit; "
        "cldiff says what else changed there. Then it compares what the app read back, what "
        "kernels printed, and how the run ended. Launch ids, also those of --kernel, are "
        "EXPECTED's.\n\n"
        "With any tolerance, all NaNs are equal and so are +0 and -0. Integers stay exact unless a "
        "rule says otherwise.",
    .exit_status = "0 if the captures are the same, 1 if they differ, and 2 for trouble, which "
                   "includes anything that was asked about and could not be compared.",
    CLC_EXAMPLES(
        {"cldiff golden run", "same, or the first launch and element that differ"},
        {"cldiff golden run --rtol 1e-5 --kernel 'gemm*'", "allow for rounding, in some kernels"},
        {"cldiff golden run --results --rtol 1e-5", "after kernels were renamed, fused or split"},
        {"cldiff good1 good2 --suggest-rules > rules.yaml", "learn how much good runs vary"},
        {"cldiff golden run --rules rules.yaml --junit out.xml", "check a run in CI"},
        {"cldiff golden run --html diff.html", "see where the differences lie"}),
    CLC_TAKES(struct options, CLC_OWN_OPTIONS(own_options), {&clc_json_option, AT(json)},
              {&clc_launch_options, AT(diff.selection)}, {&clc_comparison_group, AT(comparison)}),
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
    .failed = clc_junit_abandon,
};

int main(int argc, char **argv)
{
    clc_junit_begin(argc, argv, tool.name);
    return clc_tool_main(&tool, argc, argv);
}
