/* A row for each launch. */
#include "analysis/share/private.h"
#include "base/text/human.h"
#include "tools/clinspect/export/html/report.h"

#include <inttypes.h>

enum {
    MOST_LAUNCHES = 200000,
};

struct listing {
    const struct clc_export *request;
    struct shown shown;
    struct clc_dictionary written; /* of those that came first */
    size_t count;
    struct clc_buffer text;
};

static void write_text(struct listing *listing)
{
    clc_page_string(listing->shown.page, NULL, clc_buffer_text(&listing->text));
    clc_buffer_clear(&listing->text);
}

/* Which of the page's pieces of advice fits, where memory is missing. */
static const char *memory_kept(struct clc_reader *reader, const struct clc_launch_view *view)
{
    if (!clc_api_facts(view->launch.domain)->saves_memory)
        return "never";
    switch (clc_reader_info(reader)->process->memory_mode) {
    case CLC_MEMORY_NONE:
        return "none";
    case CLC_MEMORY_DIGESTS:
        return "digests";
    case CLC_MEMORY_UPLOADS:
        return view->launch.saved ? "uploads" : "left out";
    default:
        return view->launch.saved ? "full" : "left out";
    }
}

static void write_facts(struct listing *listing)
{
    struct shown *shown = &listing->shown;
    const struct clc_launch *launch = &shown->view.launch;
    struct clc_buffer *text = &listing->text;
    clc_buffer_printf(text, "%s", clc_human_shape(launch->global, launch->dimensions).text);
    if (launch->local[0])
        clc_buffer_printf(text, " / %s", clc_human_shape(launch->local, launch->dimensions).text);
    write_text(listing);
    clc_launch_print_origin(launch, text);
    write_text(listing);
    for (size_t i = 0; i < launch->range_count; i++)
        clc_buffer_printf(text, "%s%s", i ? " > " : "in ", launch->ranges[i]);
    if (launch->graph)
        clc_buffer_printf(text, "%sin run %" PRIu64 " of graph %" PRIu64, text->size ? ", " : "",
                          launch->graph_run, launch->graph);
    write_text(listing);
    const char *reason = clc_launch_prospect(shown->reader, &shown->view).reason;
    if (reason)
        clc_buffer_printf(
            text, "%s",
            clc_public_text(clc_reader_info(shown->reader)->process, reason, &shown->view.arena));
    write_text(listing);
    clc_page_string(shown->page, NULL, memory_kept(shown->reader, &shown->view));
}

/* Leaves out a launch that is damaged; the statistics have said so. */
static clc_status write_launch(struct listing *listing, struct launch_key launch)
{
    struct shown *shown = &listing->shown;
    struct clc_page *page = shown->page;
    struct clc_launch_view *view = &shown->view;
    uint64_t ns;
    CLC_TRY(
        clc_capture_process(listing->request->capture, (unsigned)launch.process, &shown->reader));
    shown->finder.reader = shown->reader;
    if (clc_failed(clc_launch_load(shown->reader, launch.id, view)))
        return clc_ok();
    clc_json_begin_array(&page->json, NULL);
    clc_json_unsigned(&page->json, NULL, launch.process);
    clc_json_unsigned(&page->json, NULL, launch.id);
    clc_json_signed(&page->json, NULL, clc_launch_duration(view, &ns) ? (int64_t)ns : -1);
    clc_page_source(page, NULL, shown->reader, launch.process, view);
    clc_page_kernel(page, NULL, names_readable(listing->request->names, view->kernel.name));
    write_facts(listing);
    report_write_arguments(shown);
    clc_json_end_array(&page->json);
    return clc_ok();
}

/* None of it may outlive its reader. */
static void forget_process(struct shown *shown)
{
    clc_types_free(&shown->types);
    clc_junk_finder_free(&shown->finder);
    clc_history_close(shown->history);
    shown->history = NULL;
    shown->no_history = false;
    shown->types = (struct clc_types){0};
    shown->finder = (struct clc_junk_finder){0};
}

static clc_status write_first(struct listing *listing, const struct launch_key *first, size_t count)
{
    listing->shown.important = true;
    for (size_t i = 0; i < count; i++) {
        if (!clc_dictionary_find(&listing->written, &first[i], sizeof *first)) {
            if (!clc_dictionary_add(&listing->written, &first[i], sizeof *first))
                return clc_no_memory();
            CLC_TRY(write_launch(listing, first[i]));
        }
        if (i + 1 == count || first[i + 1].process != first[i].process) {
            forget_process(&listing->shown);
            clc_capture_release(listing->request->capture, (unsigned)first[i].process);
        }
    }
    return clc_ok();
}

static clc_status end_process(struct timeline *timeline)
{
    forget_process(&((struct listing *)timeline->context)->shown);
    return clc_ok();
}

static clc_status visit_launch(struct timeline *timeline, const struct event *event)
{
    struct listing *listing = timeline->context;
    struct launch_key launch = {timeline->info->number, event->launch->launch.id};
    if (clc_dictionary_find(&listing->written, &launch, sizeof launch) ||
        listing->count++ >= MOST_LAUNCHES)
        return clc_ok();
    listing->shown.important = false;
    return write_launch(listing, launch);
}

clc_status report_write_launches(struct clc_page *page, const struct clc_export *request,
                                 const struct launch_key *first, size_t count)
{
    struct listing listing = {request, .shown.page = page};
    struct timeline timeline = {CLC_EXPORTED(request), .kinds = EVENT_BIT(EVENT_KERNEL),
                                .visit = visit_launch, .end_process = end_process,
                                .context = &listing,   .quiet = true};
    clc_json_begin_array(&page->json, "launches");
    clc_status status = write_first(&listing, first, count);
    if (!clc_failed(status))
        status = timeline_walk(&timeline);
    clc_json_end_array(&page->json);
    clc_json_unsigned(&page->json, "launches_left_out",
                      listing.count > MOST_LAUNCHES ? listing.count - MOST_LAUNCHES : 0);
    forget_process(&listing.shown);
    clc_launch_free(&listing.shown.view);
    clc_dictionary_free(&listing.written);
    clc_buffer_free(&listing.text);
    return status;
}
