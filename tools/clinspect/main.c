#include "tools/clinspect/clinspect.h"
#include "tools/clinspect/summary/summary.h"

#include <assert.h>

static const struct clc_tool *subcommands[CLC_MOST_PLUG_INS + 1];
static unsigned places[CLC_MOST_PLUG_INS];

void clc_add_subcommand(const struct clc_tool *subcommand, unsigned place)
{
    static size_t count;
    assert(count < CLC_MOST_PLUG_INS);
    size_t at = count++;
    for (; at > 0 && places[at - 1] > place; at--) {
        subcommands[at] = subcommands[at - 1];
        places[at] = places[at - 1];
    }
    subcommands[at] = subcommand;
    places[at] = place;
}

clc_status clc_with_capture(struct clc_invocation *invocation, clc_capture_work work)
{
    struct clc_capture *capture;
    CLC_TRY(clc_capture_open(invocation->operands[0], &capture));
    clc_status status = work(capture, invocation->options);
    clc_capture_close(capture);
    return status;
}

static clc_status summarize(struct clc_capture *capture, const void *values)
{
    const struct clc_listing_options *options = values;
    struct summary summary = {.capture = capture};
    clc_status status = summary_gather(&summary, &options->selection);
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

static clc_status run(struct clc_invocation *invocation)
{
    return clc_with_capture(invocation, summarize);
}

static const struct clc_tool clinspect = {
    .name = "clinspect",
    .operands = "CAPTURE",
    .summary = "read, export and trim a capture",
    .description = "With no command, it prints a summary: what ran, the kernels by total time, and "
                   "what to try next. Reading a capture needs no OpenCL device.",
    .exit_status = "0 when done, and 2 for trouble: bad usage, an unreadable or damaged capture, "
                   "or nothing selected.",
    .examples =
        (const struct clc_example[]){
            {"clinspect run1", "what ran, and which launch to look at"},
            {"clinspect stats run1", "where the time went, and what was wasted"},
            {"clinspect show run1 --kernel 42", "the arguments of launch 42, and what it changed"},
            {"clinspect export run1 --format html -o report.html", "a report with a timeline"},
            {0}},
    .groups =
        (const struct clc_option_use[]){
            {&clc_json_option, offsetof(struct clc_listing_options, json)},
            {&clc_process_option, offsetof(struct clc_listing_options, selection)},
            {0}},
    .options_size = sizeof(struct clc_listing_options),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
    .subcommands = subcommands,
};

int main(int argc, char **argv)
{
    return clc_tool_main(&clinspect, argc, argv);
}
