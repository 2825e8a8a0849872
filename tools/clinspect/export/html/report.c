/* One HTML file that works offline: fixed markup, the capture as JSON, and a script. */
#include "tools/clinspect/export/html/report.h"

#include "base/text/escape.h"
#include "tools/clinspect/stats/stats.h"
#include "tools/clinspect/summary/summary.h"
#include "tools/common/output.h"
#include "tools/common/report/style.h"

#include <string.h>

/* The build makes these strings from the files in page/. */
extern const char report_body_html[], report_layout_css[];
extern const char report_data_js[], report_table_js[], report_timeline_js[], report_launch_js[],
    report_main_js[];

enum {
    MOST_STRING_BYTES = 32 << 20,
    STRING_OVERHEAD = 128,
    MOST_ROWS = 5000
};

void report_string(struct report *report, const char *text)
{
    size_t size = strlen(text);
    const void *known = clc_dictionary_find(&report->strings, text, size);
    if (!known && report->string_bytes < MOST_STRING_BYTES) {
        known = clc_dictionary_add(&report->strings, text, size);
        report->string_bytes += size + STRING_OVERHEAD;
    }
    if (known)
        clc_json_unsigned(&report->json, NULL, clc_dictionary_index(known));
    else
        clc_json_string(&report->json, NULL, text);
}

static void write_strings(struct report *report)
{
    clc_json_begin_array(&report->json, "strings");
    for (size_t i = 0; i < report->strings.count; i++)
        clc_json_string(&report->json, NULL,
                        clc_dictionary_key(clc_dictionary_at(&report->strings, i)));
    clc_json_end_array(&report->json);
}

/* The folders above it are nobody else's business. */
static const char *capture_name(const struct clc_capture *capture)
{
    return basename(clc_capture_path(capture));
}

static void write_replay_commands(struct report *report)
{
    struct clc_capture *capture = report->request->capture;
    clc_json_begin_array(&report->json, "replay");
    for (unsigned i = 0; i < clc_capture_process_count(capture); i++) {
        struct clc_buffer command = {0};
        process_command(&command, "clreplay", capture, capture_name(capture), i);
        clc_json_string(&report->json, NULL, clc_buffer_text(&command));
        clc_buffer_free(&command);
    }
    clc_json_end_array(&report->json);
}

static clc_status write_summary(struct report *report)
{
    struct summary summary = {.capture = report->request->capture, .for_sharing = true};
    clc_status status = summary_gather(&summary, &report->request->selection);
    if (!clc_failed(status)) {
        clc_json_begin_object(&report->json, "summary");
        summary_write_json(&summary, &report->json);
        clc_json_end_object(&report->json);
    }
    summary_free(&summary);
    return status;
}

static clc_status write_data(struct report *report, const struct stats *stats)
{
    clc_json_begin_object(&report->json, NULL);
    CLC_TRY(write_summary(report));
    clc_json_begin_object(&report->json, "stats");
    stats_write_json(stats, MOST_ROWS, &report->json);
    clc_json_end_object(&report->json);
    write_replay_commands(report);
    CLC_TRY(report_write_timeline(report));
    CLC_TRY(report_write_launches(report, &stats->tables[STATS_KERNELS]));
    report_write_pictures(report);
    write_strings(report);
    clc_json_end_object(&report->json);
    return clc_ok();
}

static clc_status write_page(struct report *report, const struct stats *stats)
{
    FILE *out = report->json.out;
    fputs("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>",
          out);
    clc_write_escaped(out, CLC_ESCAPE_XML, capture_name(report->request->capture));
    fprintf(out, "</title>\n<style>\n%s%s</style>\n%s<script type=application/json id=data>",
            clc_report_style, report_layout_css, report_body_html);
    CLC_TRY(write_data(report, stats));
    fprintf(out, "</script>\n<script>\n%s%s%s%s%s</script>\n</html>\n", report_data_js,
            report_table_js, report_timeline_js, report_launch_js, report_main_js);
    return clc_ok();
}

static clc_status write_report(const struct clc_export *request)
{
    struct report report = {.request = request, .json.in_html = true};
    struct timeline timeline = {CLC_EXPORTED(request)};
    struct stats stats = {0};
    struct clc_output output = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_output_file(&output, request->path));
    report.json.out = output.file;
    CLC_TRY_CLEANUP(stats_gather(&stats, &timeline, USUAL_PATH_DEPTH));
    CLC_TRY_CLEANUP(write_page(&report, &stats));
    CLC_TRY_CLEANUP(clc_output_commit(&output));
    timeline.damaged |= report.damaged;
    status = timeline_status(&timeline);
cleanup:
    clc_output_close(&output);
    stats_free(&stats);
    report_free_pictures(&report);
    clc_dictionary_free(&report.strings);
    return status;
}

static const struct clc_export_format html = {
    "html", "a report in one file, with a timeline, tables and pictures of memory", write_report};
CLC_EXPORT_FORMAT(html, 10)
