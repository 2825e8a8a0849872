/* clinspect calls: the recorded calls, one to a line. */
#include "base/text/terminal.h"
#include "format/api/print.h"
#include "tools/clinspect/clinspect.h"

#include <fnmatch.h>
#include <inttypes.h>

struct calls_options {
    struct clc_selection selection;
    struct clc_option_list functions;
    uint64_t thread;
    bool failed, full, json;
};

struct listing {
    const struct calls_options *options;
    struct clc_call_printer printer;
    struct clc_buffer line;
    const char *dim, *bad, *plain;
    bool several_processes;
    uint64_t shown;
};

static bool is_selected(const struct calls_options *options, const struct clc_call *call)
{
    if ((options->thread && call->thread != options->thread) ||
        (options->failed && call->returned && !clc_call_failed(call)))
        return false;
    for (size_t i = 0; i < options->functions.count; i++)
        if (fnmatch(options->functions.items[i], call->function->name, 0) == 0)
            return true;
    return options->functions.count == 0;
}

static void print_json(struct listing *listing, unsigned process, const struct clc_call *call)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_unsigned(&json, "process", process);
    clc_json_unsigned(&json, "id", call->id);
    clc_json_unsigned(&json, "thread", call->thread);
    clc_json_string(&json, "function", call->function->name);
    clc_print_call_json(&listing->printer, call, &json);
    clc_json_unsigned(&json, "start_ns", call->start_ns);
    clc_json_optional(&json, "end_ns", call->end_ns, call->returned);
    clc_json_end_object(&json);
}

static void print_line(struct listing *listing, const struct clc_stream_info *info,
                       const struct clc_call *call)
{
    bool bad = !call->returned || clc_call_failed(call);
    uint64_t since = call->start_ns > info->first_ns ? call->start_ns - info->first_ns : 0;
    clc_buffer_clear(&listing->line);
    clc_print_call(&listing->printer, call, &listing->line);
    printf("%s%6" PRIu64 " %11.6f [", listing->dim, call->id, (double)since / 1e9);
    if (listing->several_processes)
        printf("%u:", info->number);
    printf("%" PRIu32 "]%s %s%s%s", call->thread, listing->plain, bad ? listing->bad : "",
           clc_buffer_text(&listing->line), bad ? listing->plain : "");
    if (call->returned)
        printf(" %s<%.6f>%s", listing->dim, (double)(call->end_ns - call->start_ns) / 1e9,
               listing->plain);
    putchar('\n');
}

static clc_status list_process(struct listing *listing, struct clc_capture *capture,
                               unsigned process)
{
    struct clc_reader *reader;
    struct clc_cursor *cursor;
    struct clc_record record;
    CLC_TRY(clc_capture_process(capture, process, &reader));
    CLC_TRY(clc_cursor_open(reader, CLC_KIND_BIT(CLC_RECORD_ENTRY), &cursor));
    listing->printer.reader = reader;
    while (!ferror(stdout) && !listing->line.failed && clc_cursor_next(cursor, &record)) {
        if (!is_selected(listing->options, record.data))
            continue;
        listing->shown++;
        if (listing->options->json)
            print_json(listing, process, record.data);
        else
            print_line(listing, clc_reader_info(reader), record.data);
    }
    clc_cursor_close(cursor);
    CLC_TRY(clc_buffer_status(&listing->line));
    return clc_reader_damage(reader);
}

static clc_status run(struct clc_invocation *invocation)
{
    const struct calls_options *options = invocation->options;
    struct listing listing = {
        .options = options,
        .printer = {.full = options->full},
        .dim = clc_style(stdout, CLC_STYLE_DIM),
        .bad = clc_style(stdout, CLC_STYLE_BAD),
        .plain = clc_style(stdout, CLC_STYLE_PLAIN),
    };
    struct clc_capture *capture = NULL;
    unsigned first, end;
    clc_status status;
    CLC_TRY_CLEANUP(clc_capture_open(invocation->operands[0], &capture));
    CLC_TRY_CLEANUP(clc_select_processes(capture, &options->selection, &first, &end));
    listing.several_processes = end - first > 1;
    for (unsigned process = first; process < end; process++) {
        clc_status listed = list_process(&listing, capture, process);
        if (clc_failed(listed)) {
            clc_print_error("%s", listed.message);
            clc_raise_exit(invocation, CLC_EXIT_TROUBLE);
        }
    }
    if (listing.shown || invocation->exit_code)
        goto cleanup;
    if (options->failed)
        clc_print_note("no selected call failed");
    else if (options->functions.count || options->thread)
        status = clc_fail(CLC_NOT_FOUND, "no call matches; `clinspect stats` lists the functions "
                                         "that were called");
cleanup:
    clc_call_printer_free(&listing.printer);
    clc_buffer_free(&listing.line);
    clc_capture_close(capture);
    return status;
}

#define AT(member) offsetof(struct calls_options, member)

static const struct clc_option own_options[] = {
    CLC_OPTION("function", "NAME", LIST, AT(functions),
               "only calls of this function, by name or glob; may repeat"),
    CLC_OPTION("thread", "ID", UNSIGNED, AT(thread), "only calls on this thread", .min = 1),
    CLC_FLAG("failed", AT(failed), "only calls that failed or never returned"),
    CLC_FLAG("full", AT(full), "do not shorten long strings, bytes and arrays"),
};

static const struct clc_tool calls = {
    .name = "calls",
    ONE_CAPTURE,
    .summary = "list the recorded calls with their arguments",
    .description =
        "A line holds the call's id, the seconds since its process's first record, its thread "
        "(after its process, where there are several), the call, and the seconds that it took.\n\n"
        "#7 is object 7, <2a000000> is bytes in memory order, and ? is an output that was not "
        "written. With --json, each line is a JSON object and nothing is shortened.",
    CLC_EXAMPLES(
        {"clinspect calls run1", "every call"},
        {"clinspect calls run1 --failed", "what went wrong"},
        {"clinspect calls run1 --function 'clEnqueue*' --json", "the enqueues, for a script"}),
    CLC_TAKES(struct calls_options, CLC_OWN_OPTIONS(own_options),
              {&clc_process_option, AT(selection)}, {&clc_json_option, AT(json)}),
    .run = run,
};

CLC_SUBCOMMAND(calls, 20)
