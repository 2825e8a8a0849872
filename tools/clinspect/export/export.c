/* `clinspect export`: hands a capture to one of the formats that other files add. */
#include "analysis/timeline/names.h"
#include "base/file.h"
#include "base/text/terminal.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/sharing.h"
#include "tools/common/temporary.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

struct options {
    unsigned format;
    bool verbatim;
    struct names names;
    struct clc_export request;
};

static const struct clc_export_format *formats[CLC_MOST_PLUG_INS];
static const char *format_names[CLC_MOST_PLUG_INS + 1];
static char description[4096] = "The formats are:";

void clc_add_export_format(const struct clc_export_format *format)
{
    static size_t count;
    assert(count < CLC_MOST_PLUG_INS);
    format_names[count] = format->name;
    formats[count++] = format;
    size_t at = strlen(description);
    snprintf(description + at, sizeof description - at, "\n\n%s: %s.", format->name, format->help);
}

static clc_status copy_launch(const struct clc_export *request, const char *path,
                              const struct clc_copy_plan *plan)
{
    struct clc_reader *reader;
    struct clc_launch_view view = {0};
    struct clc_copier *copier = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_select_one_launch(request->capture, &request->selection, &reader, &view));
    CLC_TRY_CLEANUP(clc_copy_create(path, request->capture, plan));
    CLC_TRY_CLEANUP(clc_copier_open(reader, path, plan, &copier));
    status = clc_copy_launch(copier, &view, NULL);
cleanup:
    clc_launch_free(&view);
    if (!clc_failed(status))
        return clc_copier_close(copier);
    clc_ignore(clc_copier_close(copier));
    return status;
}

/* From a trimmed copy, so that it holds no more than that does. */
static clc_status export_for_sharing(const struct clc_export_format *format,
                                     struct clc_export request)
{
    struct clc_copy_report report = {0};
    struct clc_copy_plan plan = {"trim", .report = &report};
    struct clc_capture *copy = NULL;
    char *path = clc_temporary_create(NULL, true);
    if (!path)
        return clc_fail_errno("cannot make a temporary folder in %s", clc_temporary_root());
    clc_status status;
    CLC_TRY_CLEANUP(copy_launch(&request, path, &plan));
    CLC_TRY_CLEANUP(clc_capture_open(path, &copy));
    request.capture = copy;
    CLC_TRY_CLEANUP(format->write(&request));
    clc_print_revealed(request.path, &plan);
cleanup:
    clc_capture_close(copy);
    clc_temporary_remove(path);
    return status;
}

static clc_status export(struct clc_capture *capture, const void *values)
{
    const struct options *options = values;
    struct clc_export request = options->request;
    request.capture = capture;
    CLC_TRY(clc_require_terms(capture, &request.selection));
    const struct clc_export_format *format = formats[options->format];
    if (strcmp(format->name, "c") == 0 || strcmp(format->name, "oclgrind") == 0)
        return options->verbatim ? format->write(&request) : export_for_sharing(format, request);
    CLC_TRY(format->write(&request));
    if (strcmp(request.path, "-") != 0)
        clc_print_note("wrote %s. It reveals times, and the names of the program, its calls, "
                       "callers, markers and kernels%s",
                       request.path,
                       strcmp(format->name, "html") ? ""
                                                    : ", with their source, arguments and memory, "
                                                      "and the way from there to the capture");
    return clc_ok();
}

static clc_status run(struct clc_invocation *invocation)
{
    struct options *options = invocation->options;
    if (!clc_option_given(invocation, "format"))
        return clc_fail(CLC_INVALID, "say what to write with --format. %s", description);
    if (!options->request.path)
        return clc_fail(CLC_INVALID, "say where to write with -o PATH");
    options->request.names = &options->names;
    clc_status status = clc_with_capture(invocation, export);
    names_free(&options->names);
    return status;
}

#define AT(member) offsetof(struct options, member)

static const struct clc_option rows[] = {
    CLC_OPTION("format", "FORMAT", CHOICE, AT(format), "what to write", .choices = format_names),
    CLC_OPTION("output", "PATH", PATH, AT(request.path),
               "where to write it; a single file may go to stdout, with -", .letter = 'o'),
};

static const struct clc_tool export_command = {
    .name = "export",
    ONE_CAPTURE,
    .summary = "write a timeline, a report, tables or a stand-alone launch",
    .description = description,
    CLC_EXAMPLES(
        {"clinspect export run1 --format html -o report.html", "a report that works offline"},
        {"clinspect export run1 --format perfetto -o trace.json", "a timeline for Perfetto"},
        {"clinspect export run1 --format c --kernel 42 -o repro", "launch 42 as a C program"}),
    CLC_TAKES(struct options, CLC_OWN_OPTIONS(rows), {&clc_verbatim_option, AT(verbatim)},
              {&short_names_option, AT(names.shorten)},
              {&clc_launch_options, AT(request.selection)},
              {&event_filter_options, AT(request.filter)}, {&clc_typing_options, 0}),
    .run = run,
};
CLC_SUBCOMMAND(export_command, 100)
