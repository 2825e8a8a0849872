/* `clinspect stats`: time by kernel, function, copy direction, marker and call path. */
#include "base/text/human.h"
#include "tools/clinspect/clinspect.h"
#include "tools/clinspect/stats/print.h"

enum {
    USUAL_TOP = 15
};

struct options {
    bool json, short_names;
    uint64_t top, depth;
    struct clc_selection selection;
    struct event_filter filter;
};

static clc_status print(const struct stats *stats, const struct options *options, bool several)
{
    if (!options->json)
        return stats_print(stats, options->top, several);
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    stats_write_json(stats, options->top, &json);
    clc_json_end_object(&json);
    return clc_ok();
}

static clc_status check_not_empty(const struct stats *stats, const struct event_filter *filter)
{
    for (size_t i = 0; i < STATS_TABLE_COUNT; i++)
        if (stats->tables[i].count)
            return clc_ok();
    if (!filter->name && !filter->thread && filter->from <= 0 && filter->to <= 0)
        return clc_ok();
    return clc_fail(CLC_NOT_FOUND,
                    "nothing passes the filters. The run lasts %s; 'clinspect stats' "
                    "alone shows the names, and 'clinspect calls' the threads",
                    clc_human_duration(stats->run_ns).text);
}

static clc_status show_stats(struct clc_capture *capture, const void *values)
{
    const struct options *options = values;
    struct names names = {.shorten = options->short_names};
    struct timeline timeline = {.capture = capture,
                                .selection = &options->selection,
                                .filter = options->filter,
                                .names = &names};
    struct stats stats = {0};
    clc_status status;
    CLC_TRY_CLEANUP(stats_gather(&stats, &timeline, options->depth));
    CLC_TRY_CLEANUP(check_not_empty(&stats, &options->filter));
    CLC_TRY_CLEANUP(print(&stats, options, clc_capture_process_count(capture) > 1));
    CLC_TRY_CLEANUP(timeline_status(&timeline));
    clc_warn_of_idle_term(capture, &options->selection);
cleanup:
    stats_free(&stats);
    names_free(&names);
    return status;
}

static clc_status run(struct clc_invocation *invocation)
{
    struct options *options = invocation->options;
    if (!options->json && !clc_option_given(invocation, "top"))
        options->top = USUAL_TOP;
    if (!clc_option_given(invocation, "depth"))
        options->depth = USUAL_PATH_DEPTH;
    return clc_with_capture(invocation, show_stats);
}

#define AT(member) offsetof(struct options, member)

static const struct clc_option rows[] = {
    CLC_OPTION("top", "N", UNSIGNED, AT(top),
               "rows in each table; 0 shows all (default: 15, and all with --json)"),
    CLC_OPTION("depth", "N", UNSIGNED, AT(depth),
               "frames in each call path; 0 shows all, with those inside libraries (default: 4)"),
};

static const struct clc_tool stats_command = {
    .name = "stats",
    ONE_CAPTURE,
    .summary = "show where the time went, and what was wasted",
    .description = "It adds up time by kernel, API function, copy direction, marker and call path. "
                   "It also finds uploads of bytes that the device held already, programs built "
                   "twice, launches that changed nothing, idle gaps and leaked objects.",
    CLC_EXAMPLES({"clinspect stats run1", "all of it"},
                 {"clinspect stats run1 --from 2s --name 'gemm*'", "some kernels, after start-up"}),
    CLC_TAKES(struct options, {&clc_json_option, AT(json)}, CLC_OWN_OPTIONS(rows),
              {&short_names_option, AT(short_names)}, {&clc_launch_options, AT(selection)},
              {&event_filter_options, AT(filter)}),
    .run = run,
};
CLC_SUBCOMMAND(stats_command, 60)
