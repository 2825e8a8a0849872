#include "analysis/clang/types.h"
#include "analysis/history/history.h"
#include "analysis/share/junk.h"
#include "analysis/share/private.h"
#include "analysis/timeline/program.h"
#include "base/spans.h"
#include "base/text/build_options.h"
#include "base/text/human.h"
#include "tools/clinspect/export/html/report.h"
#include "tools/clinspect/show/show.h"

enum {
    MOST_LAUNCHES = 200000,
    LONGEST_SOURCE = 1 << 20,
    MOST_SOURCE_BYTES = 16 << 20,
};

struct listing {
    struct report *report;
    struct clc_reader *reader;
    unsigned process;
    struct clc_types types;
    struct clc_launch_view view;
    struct clc_junk_finder finder;
    struct clc_history *history;         /* opened for the first array that needs it */
    const struct clc_argument *argument; /* the current one, and whether after the launch */
    uint64_t shown_size;
    bool after;
    struct clc_type type;          /* of the current argument */
    struct clc_dictionary written; /* by process and launch */
    struct clc_dictionary sources; /* of struct clc_buffer, by process and build */
    size_t source_bytes, count;
    struct clc_buffer text;
};

static const char *public_text(struct listing *listing, const char *text)
{
    return clc_public_text(clc_reader_info(listing->reader)->process, text, &listing->view.arena);
}

static size_t source_number(struct listing *listing, uint64_t build)
{
    uint64_t key[] = {listing->process, build};
    size_t before = listing->sources.count;
    struct clc_buffer *source = clc_dictionary_add(&listing->sources, key, sizeof key);
    if (listing->sources.count == before)
        return source ? clc_dictionary_index(source) : 0;
    struct program program = {.reader = listing->reader};
    clc_status status = program_load(&program, build, listing->view.kernel.name);
    if (clc_failed(status) && listing->view.launch.domain == CLC_DOMAIN_CUDA)
        clc_buffer_printf(source, "// A CUDA module has no source.");
    else if (clc_failed(status))
        clc_buffer_printf(source, "// %s", public_text(listing, status.message));
    for (size_t i = 0; !clc_failed(status) && i < program.unit_count; i++) {
        const struct program_unit *unit = &program.units[i];
        clc_buffer_clear(&listing->text);
        clc_build_options_without_folders(unit->build.options, &listing->text);
        if (listing->text.size)
            clc_buffer_printf(source, "// Built with %s\n",
                              public_text(listing, clc_buffer_text(&listing->text)));
        if (unit->build.source.size > LONGEST_SOURCE || listing->source_bytes > MOST_SOURCE_BYTES)
            clc_buffer_printf(source,
                              "// Too long for the report: 'clinspect source' prints it.\n");
        else
            clc_buffer_printf(source, "%s\n",
                              clc_public_source(clc_reader_info(listing->reader)->process,
                                                unit->source, &listing->view.arena));
    }
    program_free(&program);
    listing->source_bytes += source->size;
    return clc_dictionary_index(source);
}

/* A picture of bytes that nothing wrote would show what the app's heap held. */
static bool holds_junk(void *context)
{
    struct listing *listing = context;
    const struct clc_argument *argument = listing->argument;
    struct clc_buffer junk = {0};
    listing->finder.reader = listing->reader;
    bool found = clc_failed(clc_junk_in(&listing->finder, &listing->view,
                                        clc_launch_memory(&listing->view, argument->allocation),
                                        listing->after, clc_junk_unit(&listing->type), &junk)) ||
                 clc_spans_fill(clc_spans(&junk), clc_span_count(&junk), argument->offset,
                                listing->shown_size, NULL, 0);
    clc_buffer_free(&junk);
    return found;
}

static int64_t picture_number(struct listing *listing, size_t index, bool after)
{
    const struct clc_launch_view *view = &listing->view;
    struct clc_array array;
    /* Bytes to the end of a pool would be a picture of other arrays. */
    if (clc_launch_uses_pools(&view->launch) && !clc_type_known(&listing->type))
        return -1;
    if (!view->has_inputs || !clc_argument_has_memory(&view->launch.arguments[index]) ||
        clc_failed(clc_array_open(listing->reader, view, index, after, &listing->type, &array)))
        return -1;
    listing->argument = &view->launch.arguments[index];
    if (clc_launch_uses_pools(&view->launch) && !clc_operand(view, index).label) {
        if (!listing->history && clc_failed(clc_history_open(listing->reader, &listing->history)))
            return -1;
        clc_array_cut(&array, clc_history_array_size(listing->history, view, index));
    }
    listing->shown_size = array.size;
    listing->after = after;
    return report_picture(listing->report, &array, &view->launch, holds_junk, listing);
}

static bool was_changed(const struct listing *listing, size_t index,
                        const struct clc_launch_memory *memory)
{
    struct clc_array arrays[2];
    struct clc_type bytes;
    uint64_t changed[CLC_MAX_MEMBERS];
    bool differs = !clc_content_equal(&memory->before.content, &memory->after);
    if (!differs || !clc_launch_uses_pools(&listing->view.launch))
        return differs;
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &bytes);
    for (int after = 0; after < 2; after++) {
        if (clc_failed(clc_array_open(listing->reader, &listing->view, index, after, &bytes,
                                      &arrays[after])))
            return true;
        clc_array_keep_own(&arrays[after], &listing->view, index);
    }
    return clc_failed(clc_array_changes(&arrays[0], &arrays[1], changed)) || changed[0];
}

static void write_argument(struct listing *listing, size_t index)
{
    const struct clc_launch_view *view = &listing->view;
    struct clc_json *json = &listing->report->json;
    struct clc_launch_operand operand = clc_operand(view, index);
    const struct clc_launch_memory *memory = clc_launch_memory(view, operand.argument->allocation);
    clc_argument_type(&listing->types, listing->reader, view, index, &listing->type);
    clc_buffer_clear(&listing->text);
    describe_argument(listing->reader, &operand, &listing->type, &listing->text);
    report_string(listing->report, clc_launch_parameter(view, index)->name);
    report_string(listing->report, clc_launch_parameter(view, index)->type);
    report_string(listing->report, clc_buffer_text(&listing->text));
    if (memory && view->has_inputs && view->has_outputs)
        clc_json_signed(json, NULL, was_changed(listing, index, memory));
    else
        clc_json_signed(json, NULL, -1);
    clc_json_signed(json, NULL, picture_number(listing, index, false));
    clc_json_signed(json, NULL, picture_number(listing, index, true));
}

static void write_facts(struct listing *listing)
{
    const struct clc_launch *launch = &listing->view.launch;
    struct clc_buffer *text = &listing->text;
    clc_buffer_clear(text);
    clc_buffer_printf(text, "%s", clc_human_shape(launch->global, launch->dimensions).text);
    if (launch->local[0])
        clc_buffer_printf(text, " / %s", clc_human_shape(launch->local, launch->dimensions).text);
    report_string(listing->report, clc_buffer_text(text));
    clc_buffer_clear(text);
    for (size_t i = 0; i < launch->range_count; i++)
        clc_buffer_printf(text, "%s%s", i ? " > " : "", launch->ranges[i]);
    report_string(listing->report, clc_buffer_text(text));
    const char *reason = clc_launch_prospect(listing->reader, &listing->view).reason;
    report_string(listing->report, reason ? public_text(listing, reason) : "");
    clc_buffer_clear(text);
    clc_launch_print_origin(launch, text);
    report_string(listing->report, clc_buffer_text(text));
}

/* Leaves out a launch that is damaged; the statistics have said so. */
static clc_status write_launch(struct listing *listing, unsigned process, uint64_t id)
{
    struct report *report = listing->report;
    struct clc_launch_view *view = &listing->view;
    uint64_t ns;
    listing->process = process;
    CLC_TRY(clc_capture_process(report->request->capture, process, &listing->reader));
    if (clc_failed(clc_launch_load(listing->reader, id, view)))
        return clc_ok();
    clc_json_begin_array(&report->json, NULL);
    clc_json_unsigned(&report->json, NULL, process);
    clc_json_unsigned(&report->json, NULL, id);
    clc_json_signed(&report->json, NULL, clc_launch_duration(view, &ns) ? (int64_t)ns : -1);
    clc_json_unsigned(&report->json, NULL, source_number(listing, view->kernel.build));
    report_string(report, names_readable(report->request->names, view->kernel.name));
    write_facts(listing);
    for (size_t i = 0; i < view->operand_count; i++)
        write_argument(listing, i);
    clc_json_end_array(&report->json);
    return listing->sources.failed ? clc_no_memory() : clc_ok();
}

/* They must not outlive their reader. */
static void forget_types(struct listing *listing)
{
    clc_types_free(&listing->types);
    clc_junk_finder_free(&listing->finder);
    clc_history_close(listing->history);
    listing->history = NULL;
    listing->types = (struct clc_types){0};
    listing->finder = (struct clc_junk_finder){0};
}

static clc_status write_chosen(struct listing *listing, const struct clc_dictionary *kernels)
{
    for (size_t i = 0; i < kernels->count; i++) {
        const struct total *kernel = clc_dictionary_at(kernels, i);
        uint64_t key[] = {kernel->choice.process, kernel->choice.id};
        if (!clc_dictionary_add(&listing->written, key, sizeof key))
            return clc_no_memory();
        CLC_TRY(write_launch(listing, kernel->choice.process, kernel->choice.id));
        if (clc_capture_process_count(listing->report->request->capture) > 1) {
            forget_types(listing);
            clc_capture_release(listing->report->request->capture, kernel->choice.process);
        }
    }
    forget_types(listing);
    return clc_ok();
}

static clc_status end_process(struct timeline *timeline)
{
    forget_types(timeline->context);
    return clc_ok();
}

static clc_status visit_launch(struct timeline *timeline, const struct event *event)
{
    struct listing *listing = timeline->context;
    uint64_t key[] = {timeline->info->number, event->launch->launch.id};
    if (clc_dictionary_find(&listing->written, key, sizeof key) ||
        listing->count++ >= MOST_LAUNCHES)
        return clc_ok();
    return write_launch(listing, timeline->info->number, event->launch->launch.id);
}

static void write_sources(struct listing *listing)
{
    clc_json_begin_array(&listing->report->json, "sources");
    for (size_t i = 0; i < listing->sources.count; i++) {
        struct clc_buffer *source = clc_dictionary_at(&listing->sources, i);
        clc_json_string(&listing->report->json, NULL, clc_buffer_text(source));
        clc_buffer_free(source);
    }
    clc_json_end_array(&listing->report->json);
    clc_dictionary_free(&listing->sources);
}

clc_status report_write_launches(struct report *report, const struct clc_dictionary *kernels)
{
    const struct clc_export *request = report->request;
    struct listing listing = {report, .sources.value_size = sizeof(struct clc_buffer)};
    struct timeline timeline = {CLC_EXPORTED(request), .kinds = EVENT_BIT(EVENT_KERNEL),
                                .visit = visit_launch, .end_process = end_process,
                                .context = &listing,   .quiet = true};
    clc_json_begin_array(&report->json, "launches");
    clc_status status = write_chosen(&listing, kernels);
    if (!clc_failed(status))
        status = timeline_walk(&timeline);
    clc_json_end_array(&report->json);
    clc_json_unsigned(&report->json, "launches_left_out",
                      listing.count > MOST_LAUNCHES ? listing.count - MOST_LAUNCHES : 0);
    write_sources(&listing);
    forget_types(&listing);
    clc_launch_free(&listing.view);
    clc_dictionary_free(&listing.written);
    clc_buffer_free(&listing.text);
    return status;
}
