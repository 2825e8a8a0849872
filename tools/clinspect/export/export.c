/* `clinspect export`: hands a capture to one of the formats that other files add. */
#include "tools/clinspect/analysis/names.h"
#include "tools/clinspect/clinspect.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

struct options {
    unsigned format;
    struct clc_export request;
};

static const struct clc_export_format *formats[CLC_MOST_PLUG_INS];
static unsigned places[CLC_MOST_PLUG_INS];
static const char *format_names[CLC_MOST_PLUG_INS + 1];
static char description[4096];

static void describe_formats(size_t count)
{
    snprintf(description, sizeof description, "The formats are:");
    for (size_t i = 0; i < count; i++) {
        size_t at = strlen(description);
        snprintf(description + at, sizeof description - at, "\n\n%s: %s.", formats[i]->name,
                 formats[i]->help);
        format_names[i] = formats[i]->name;
    }
}

void clc_add_export_format(const struct clc_export_format *format, unsigned place)
{
    static size_t count;
    assert(count < CLC_MOST_PLUG_INS);
    size_t at = count++;
    for (; at > 0 && places[at - 1] > place; at--) {
        formats[at] = formats[at - 1];
        places[at] = places[at - 1];
    }
    formats[at] = format;
    places[at] = place;
    describe_formats(count);
}

static clc_status export(struct clc_capture *capture, const void *values)
{
    const struct options *options = values;
    struct clc_export request = options->request;
    request.capture = capture;
    CLC_TRY(clc_require_terms(capture, &request.selection));
    return formats[options->format]->write(&request);
}

static clc_status run(struct clc_invocation *invocation)
{
    const struct options *options = invocation->options;
    if (!clc_option_given(invocation, "format"))
        return clc_fail(CLC_INVALID, "say what to write with --format. %s", description);
    if (!options->request.path)
        return clc_fail(CLC_INVALID, "say where to write with -o PATH");
    return clc_with_capture(invocation, export);
}

static const struct clc_option rows[] = {
    {.name = "format",
     .value = "FORMAT",
     .help = "what to write",
     .type = CLC_OPTION_CHOICE,
     .offset = offsetof(struct options, format),
     .choices = format_names},
    {.name = "output",
     .letter = 'o',
     .value = "PATH",
     .help = "where to write it; a single file may go to stdout, with -",
     .type = CLC_OPTION_PATH,
     .offset = offsetof(struct options, request.path)},
};
static const struct clc_option_group group = {NULL, rows, CLC_COUNT(rows)};

static const struct clc_tool export_command = {
    .name = "export",
    .operands = "CAPTURE",
    .summary = "write a timeline, a report, tables or a stand-alone launch",
    .description = description,
    .examples =
        (const struct clc_example[]){
            {"clinspect export run1 --format html -o report.html", "a report that works offline"},
            {"clinspect export run1 --format perfetto -o trace.json", "a timeline for Perfetto"},
            {"clinspect export run1 --format c --kernel 42 -o repro", "launch 42 as a C program"},
            {0}},
    .groups =
        (const struct clc_option_use[]){
            {&group, 0},
            {&short_names_option, offsetof(struct options, request.short_names)},
            {&clc_launch_options, offsetof(struct options, request.selection)},
            {&event_filter_options, offsetof(struct options, request.filter)},
            {0}},
    .options_size = sizeof(struct options),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
CLC_SUBCOMMAND(export_command, 100)
