/* Names what made a change. */
#include "analysis/history/events.h"
#include "analysis/history/trail.h"
#include "analysis/timeline/names.h"
#include "format/record/label.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_COPIES 1024

const char *clc_author_name(enum clc_author by)
{
    static const char *const names[] = {
        [CLC_BY_NOTHING] = "nothing", [CLC_BY_LAUNCH] = "launch", [CLC_BY_UPLOAD] = "upload",
        [CLC_BY_COPY] = "copy",       [CLC_BY_FILL] = "fill",     [CLC_BY_HOST] = "host"};
    return names[(size_t)by < CLC_COUNT(names) ? by : CLC_BY_NOTHING];
}

void clc_launch_title(const struct clc_launch_view *view, struct clc_buffer *out)
{
    struct names names = {0};
    clc_buffer_printf(out, "%s",
                      clc_launch_caption(&view->launch, names_bare(&names, view->kernel.name)));
    names_free(&names);
}

void clc_change_writer(struct clc_reader *reader, const struct clc_change *change,
                       struct clc_writer_of *writer)
{
    struct clc_buffer name = {0};
    struct clc_arena arena = {0};
    struct clc_call call;
    *writer =
        (struct clc_writer_of){change->by, change->view ? change->view->launch.id : change->call,
                               change->certain, .unseen = change->unseen};
    if (change->view)
        clc_launch_title(change->view, &name);
    else if (!clc_failed(clc_reader_find(reader, CLC_RECORD_ENTRY, change->call, &arena, &call)))
        clc_buffer_printf(&name, "%s", call.function->name);
    snprintf(writer->name, sizeof writer->name, "%s", clc_buffer_text(&name));
    clc_arena_free(&arena);
    clc_buffer_free(&name);
}

struct search {
    struct clc_reader *reader;
    struct clc_writer_of *writer;
    struct clc_moment source; /* of a copy */
    uint64_t source_offset;
};

static clc_status take_first(const struct clc_change *change, void *context, bool *done)
{
    struct search *search = context;
    bool wrote = change->changed || !change->view;
    if (wrote)
        clc_change_writer(search->reader, change, search->writer);
    search->source = change->source;
    search->source_offset = change->source_offset;
    *done = wrote || change->oldest;
    return clc_ok();
}

clc_status clc_history_last_writer(struct clc_history *history, const struct clc_launch_view *view,
                                   uint64_t allocation, struct clc_span span,
                                   struct clc_writer_of *writer, struct clc_writer_of *beyond)
{
    bool whole = clc_history_whole(history->reader);
    struct search search = {.reader = history->reader, .source = {allocation, .view = view}};
    for (size_t copies = 0; search.source.allocation && copies < MAX_COPIES; copies++) {
        const struct clc_moment moment = search.source;
        search.source.allocation = 0;
        search.writer = copies ? beyond : writer;
        *search.writer = (struct clc_writer_of){.certain = whole};
        CLC_TRY(clc_history_trail(history, &moment, span, NULL, take_first, &search));
        span = (struct clc_span){search.source_offset, span.size <= sizeof(double) ? span.size : 1};
    }
    if (writer->unseen && !writer->certain)
        *writer = (struct clc_writer_of){0};
    return clc_ok();
}

void clc_writer_describe(const struct clc_writer_of *writer, struct clc_buffer *out)
{
    static const char *const ways[] = {[CLC_BY_LAUNCH] = "launch",
                                       [CLC_BY_UPLOAD] = "an upload in call",
                                       [CLC_BY_COPY] = "a copy in call",
                                       [CLC_BY_FILL] = "a fill in call",
                                       [CLC_BY_HOST] = "the host, through a mapping, in call"};
    if (!writer->by) {
        clc_buffer_printf(out, writer->certain ? "nothing" : "nothing that this capture holds");
        return;
    }
    clc_buffer_printf(out, "%s%s %" PRIu64, writer->certain ? "" : "perhaps ",
                      writer->unseen ? "the host, before call" : ways[writer->by], writer->id);
    if (*writer->name)
        clc_buffer_printf(out, " (%s)", writer->name);
}
