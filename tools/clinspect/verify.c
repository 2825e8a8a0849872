/* `clinspect verify`: checks every checksum and reference. */
#include "format/verify.h"
#include "base/text/human.h"
#include "base/text/json.h"
#include "base/text/progress.h"
#include "base/text/terminal.h"
#include "tools/clinspect/clinspect.h"

enum {
    LISTED_PROBLEMS = 100
};

struct check {
    struct clc_verification totals;
    struct clc_progress progress;
    struct clc_json *json; /* NULL for text */
    unsigned process;
};

static void print_problem(const char *message, void *context)
{
    struct check *check = context;
    if (check->totals.problems > LISTED_PROBLEMS)
        return;
    if (!check->json) {
        clc_print_error("%s", message);
        return;
    }
    clc_json_begin_object(check->json, NULL);
    clc_json_unsigned(check->json, "process", check->process);
    clc_json_string(check->json, "message", message);
    clc_json_end_object(check->json);
    if (check->totals.problems == 1)
        clc_print_error("%s", message);
}

static void advance(uint64_t bytes, void *context)
{
    struct check *check = context;
    clc_progress_add(&check->progress, bytes);
}

static clc_status check_process(struct check *check, struct clc_capture *capture)
{
    struct clc_reader *reader;
    CLC_TRY(clc_capture_process(capture, check->process, &reader));
    check->progress =
        (struct clc_progress){"Verifying", .total = clc_reader_info(reader)->pack_bytes};
    clc_status status = clc_verify(reader, &check->totals);
    clc_progress_end(&check->progress);
    clc_capture_release(capture, check->process);
    return status;
}

static void print_totals(const struct check *check, struct clc_capture *capture)
{
    const struct clc_verification *totals = &check->totals;
    bool complete = clc_capture_complete(capture);
    if (check->json) {
        clc_json_end_array(check->json);
        clc_json_bool(check->json, "ok", totals->problems == 0);
        clc_json_bool(check->json, "complete", complete && totals->problems == 0);
        clc_json_unsigned(check->json, "problem_count", totals->problems);
        clc_json_unsigned(check->json, "records", totals->records);
        clc_json_unsigned(check->json, "sources", totals->texts);
        clc_json_unsigned(check->json, "chunks", totals->chunks);
        clc_json_unsigned(check->json, "bytes", totals->bytes);
        clc_json_end_object(check->json);
    } else if (totals->problems == 0) {
        printf("%sok%s: %s, %s and %s (%s) are intact\n", clc_style(stdout, CLC_STYLE_GOOD),
               clc_style(stdout, CLC_STYLE_PLAIN),
               clc_human_plural(totals->records, "record", "records").text,
               clc_human_plural(totals->texts, "source", "sources").text,
               clc_human_plural(totals->chunks, "chunk", "chunks").text,
               clc_human_size(totals->bytes).text);
        if (!complete)
            clc_print_note("the capture is incomplete; 'clinspect %s' says why",
                           clc_capture_path(capture));
    }
}

static clc_status verify_capture(struct clc_capture *capture, const void *values)
{
    const struct clc_listing_options *options = values;
    struct clc_json json = {.out = stdout};
    struct check check = {
        .totals = {.problem = print_problem, .progress = advance, .context = &check},
        .json = options->json ? &json : NULL};
    unsigned end = 0;
    if (clc_capture_process_count(capture) > 0 || options->selection.one_process)
        CLC_TRY(clc_select_processes(capture, &options->selection, &check.process, &end));
    if (check.json) {
        clc_json_begin_object(&json, NULL);
        clc_json_begin_array(&json, "problems");
    }
    for (; check.process < end; check.process++) {
        clc_status status = check_process(&check, capture);
        if (clc_failed(status)) {
            check.totals.problems++;
            print_problem(clc_message("%s", status.message), &check);
        }
    }
    print_totals(&check, capture);
    if (check.totals.problems == 0)
        return clc_ok();
    return clc_fail(CLC_DAMAGED,
                    "'%s' is damaged: %s. Launches that the damage does not touch can "
                    "still be replayed",
                    clc_capture_path(capture),
                    clc_human_plural(check.totals.problems, "problem", "problems").text);
}

static const struct clc_tool verify = {
    .name = "verify",
    ONE_CAPTURE,
    .summary = "check every checksum and reference",
    .description = "It reads all records, sources and saved memory, and names each file that is "
                   "damaged. A capture that is intact passes even if the app crashed.",
    CLC_EXAMPLES({"clinspect verify run1", "after copying a capture"}),
    CLC_TAKES(struct clc_listing_options, {&clc_json_option, LISTING(json)},
              {&clc_process_option, LISTING(selection)}),
    .read = verify_capture,
};
CLC_SUBCOMMAND(verify, 70)
