#include "tools/clinspect/clinspect.h"
#include "tools/clinspect/summary/print.h"

#include <assert.h>

static const struct clc_tool *subcommands[CLC_MOST_PLUG_INS + 1];

void clc_add_subcommand(const struct clc_tool *subcommand)
{
    static size_t count;
    assert(count < CLC_MOST_PLUG_INS);
    subcommands[count++] = subcommand;
}

static clc_status summarize(struct clc_capture *capture, const void *values)
{
    const struct clc_listing_options *options = values;
    struct capture_summary summary = {.capture = capture};
    clc_status status = summary_gather(&summary, &options->selection);
    if (!clc_failed(status) && !summary.damage)
        summary_find_nans(&summary, &options->selection);
    if (!clc_failed(status))
        status = options->json ? summary_print_json(&summary) : summary_print(&summary);
    if (!clc_failed(status) && summary.damage)
        status = clc_fail(CLC_DAMAGED,
                          "%s\nThe summary leaves out what is damaged. "
                          "'clinspect verify' lists it.",
                          summary.damage);
    summary_free(&summary);
    return status;
}

static const struct clc_tool clinspect = {
    .name = "clinspect",
    ONE_CAPTURE,
    .summary = "read, export and trim a capture",
    .description = "With no command, it prints a summary: what ran, the kernels by total time, and "
                   "what to try next. Reading a capture needs no device.",
    .exit_status = "0 when done, and 2 for trouble: bad usage, an unreadable or damaged capture, "
                   "or nothing selected.",
    CLC_EXAMPLES(
        {"clinspect run1", "what ran, and which launch to look at"},
        {"clinspect stats run1", "where the time went, and what was wasted"},
        {"clinspect show run1 --kernel 42", "the arguments of launch 42, and what it changed"},
        {"clinspect export run1 --format html -o report.html", "a report with a timeline"}),
    CLC_TAKES(struct clc_listing_options, {&clc_json_option, LISTING(json)},
              {&clc_process_option, LISTING(selection)}, {&clc_typing_options, 0}),
    .read = summarize,
    .subcommands = subcommands,
};

int main(int argc, char **argv)
{
    return clc_tool_main(&clinspect, argc, argv);
}
