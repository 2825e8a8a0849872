/* A capture as one HTML file that works offline. */
#include "tools/clinspect/export/html/report.h"

#include "tools/clinspect/stats/print.h"
#include "tools/clinspect/summary/print.h"

enum {
    MOST_ROWS = 5000
};

static void write_filter(struct clc_page *page, const struct clc_export *request)
{
    const struct event_filter *filter = &request->filter;
    clc_json_begin_object(&page->json, "filter");
    clc_page_selection(page, &request->selection);
    if (filter->name)
        clc_json_string(&page->json, "name", filter->name);
    if (filter->thread)
        clc_json_unsigned(&page->json, "thread", filter->thread);
    if (filter->from > 0)
        clc_json_double(&page->json, "from", filter->from);
    if (filter->to > 0)
        clc_json_double(&page->json, "to", filter->to);
    clc_json_end_object(&page->json);
}

static void choose(struct clc_buffer *first, uint64_t process, uint64_t id)
{
    clc_buffer_append(first, &(struct launch_key){process, id}, sizeof(struct launch_key));
}

/* The launches that it names are the first that a reader will open. */
static clc_status write_summary(struct clc_json *json, const struct clc_export *request,
                                struct clc_buffer *first)
{
    struct capture_summary summary = {.capture = request->capture, .for_sharing = true};
    const struct event_filter *filter = &request->filter;
    clc_status status;
    CLC_TRY_CLEANUP(summary_gather(&summary, &request->selection));
    summary_find_nans(&summary, &request->selection);
    clc_json_begin_object(json, "summary");
    summary_write_json(&summary, json);
    clc_json_string(json, "numbers", summary.numbers);
    if (summary.has_nan_launch)
        clc_json_numbers(json, "numbers_launch",
                         (uint64_t[]){summary.nan_process, summary.nan_launch}, 2);
    clc_json_end_object(json);
    if (summary.has_nan_launch && !filter->name && !filter->thread && filter->from <= 0 &&
        filter->to <= 0)
        choose(first, summary.nan_process, summary.nan_launch);
cleanup:
    summary_free(&summary);
    return status;
}

static clc_status write_data(struct clc_page *page, const struct clc_export *request,
                             const struct stats *stats)
{
    struct clc_json *json = &page->json;
    const struct clc_dictionary *kernels = &stats->tables[STATS_KERNELS];
    struct clc_buffer first = {0};
    clc_status status;
    clc_json_begin_array(json, "captures");
    clc_page_capture(page, request->capture);
    clc_json_end_array(json);
    write_filter(page, request);
    CLC_TRY_CLEANUP(write_summary(json, request, &first));
    clc_json_begin_object(json, "stats");
    stats_write_json(stats, MOST_ROWS, json);
    clc_json_end_object(json);
    for (size_t i = 0; i < kernels->count; i++) {
        const struct total *kernel = clc_dictionary_at(kernels, i);
        choose(&first, kernel->choice.process, kernel->choice.id);
        page->one_launch = kernels->count == 1 && kernel->count == 1;
    }
    CLC_TRY_CLEANUP(clc_buffer_status(&first));
    CLC_TRY_CLEANUP(report_write_timeline(page, request));
    status = report_write_launches(page, request, (const struct launch_key *)first.data,
                                   first.size / sizeof(struct launch_key));
cleanup:
    clc_buffer_free(&first);
    return status;
}

static clc_status write_report(const struct clc_export *request)
{
    struct clc_page page = {0};
    struct timeline timeline = {CLC_EXPORTED(request)};
    struct stats stats = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_page_open(&page, request->path));
    CLC_TRY_CLEANUP(stats_gather(&stats, &timeline, USUAL_PATH_DEPTH));
    CLC_TRY_CLEANUP(write_data(&page, request, &stats));
    CLC_TRY_CLEANUP(clc_page_commit(&page));
    timeline.damaged |= page.damaged;
    status = timeline_status(&timeline);
cleanup:
    clc_page_close(&page);
    stats_free(&stats);
    return status;
}

static const struct clc_export_format html = {
    "html", "a report in one file, with a timeline, tables and pictures of memory", write_report};
CLC_EXPORT_FORMAT(html, 10)
