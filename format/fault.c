#include "format/fault.h"

#include "format/launch.h"
#include "format/record/label.h"

#include <inttypes.h>
#include <string.h>

static void add_trouble(struct clc_fault *fault, const struct clc_trouble *trouble,
                        struct clc_arena *arena)
{
    if (trouble->kind == CLC_TROUBLE_FAULT && !fault->what)
        *fault = (struct clc_fault){.what = clc_arena_printf(arena, "%s", trouble->what)};
    else if (trouble->kind != CLC_TROUBLE_FAULT && fault->what)
        return;
    struct clc_suspect named = {trouble->call, .launch_count = trouble->launch != 0,
                                .first = trouble->launch - 1, .last = trouble->launch - 1};
    struct clc_suspect *at = fault->suspects, *end = at + fault->count;
    while (at < end && (at->call != named.call || at->first != named.first))
        at++;
    if (trouble->kind == CLC_TROUBLE_OVER && at < end) {
        memmove(at, at + 1, (size_t)(end - at - 1) * sizeof *at);
        fault->count--;
    } else if (trouble->kind < CLC_TROUBLE_OVER && at == end && fault->count < CLC_MOST_SUSPECTS) {
        fault->suspects[fault->count++] = named;
    }
}

static void find_launches_of_call(struct clc_reader *reader, struct clc_suspect *suspect)
{
    struct clc_launch_view view = {0};
    for (uint64_t id = 0; clc_reader_next_id(reader, CLC_RECORD_LAUNCH, id, &id); id++) {
        if (clc_failed(clc_launch_load_brief(reader, id, &view)) ||
            view.launch.call != suspect->call)
            continue;
        if (!suspect->launch_count++)
            suspect->first = id;
        suspect->last = id;
    }
    clc_launch_free(&view);
}

/* False: it is innocent, as where it ended well too late for a record to say so. */
static bool identify(struct clc_reader *reader, struct clc_arena *arena,
                     struct clc_suspect *suspect)
{
    struct clc_command command;
    bool ended = !clc_failed(
        suspect->launch_count
            ? clc_reader_find(reader, CLC_RECORD_EXECUTION, suspect->first, arena, &command)
            : clc_reader_find(reader, CLC_RECORD_COMMAND, suspect->call, arena, &command));
    if (ended && command.status >= 0)
        return false;
    if (!suspect->launch_count)
        find_launches_of_call(reader, suspect);
    /* A wait or a host function makes no fault. */
    if (ended && !suspect->launch_count && command.kind == CLC_COMMAND_OTHER)
        return false;
    struct clc_launch_view view = {0};
    struct clc_call call;
    if (suspect->launch_count && !clc_failed(clc_launch_load_brief(reader, suspect->first, &view)))
        suspect->name = clc_arena_printf(arena, "%s", view.kernel.name);
    else if (!clc_failed(clc_reader_find(reader, CLC_RECORD_ENTRY, suspect->call, arena, &call)))
        suspect->name = clc_arena_printf(arena, "%s", call.function->name);
    suspect->graph = view.launch.graph;
    suspect->graph_run = view.launch.graph_run;
    suspect->name = suspect->name ? suspect->name : "unknown";
    const char *caption =
        clc_arena_printf(arena, "%s", clc_launch_caption(&view.launch, suspect->name));
    suspect->caption = caption ? caption : suspect->name;
    bool has_outputs = !ended && view.finished;
    clc_launch_free(&view);
    return !has_outputs;
}

clc_status clc_fault_find(struct clc_reader *reader, struct clc_arena *arena,
                          struct clc_fault *fault)
{
    struct clc_fault noted = {0};
    struct clc_cursor *cursor;
    *fault = noted;
    if (!clc_reader_count(reader, CLC_RECORD_TROUBLE))
        return clc_ok();
    CLC_TRY(clc_cursor_open(reader, CLC_KIND_BIT(CLC_RECORD_TROUBLE), &cursor));
    for (struct clc_record record; clc_cursor_next(cursor, &record);)
        add_trouble(&noted, record.data, arena);
    clc_cursor_close(cursor);
    fault->what = noted.what;
    size_t launches = 0;
    for (struct clc_suspect *next = noted.suspects; next < noted.suspects + noted.count; next++) {
        if (!identify(reader, arena, next))
            continue;
        size_t place = next->launch_count ? launches++ : fault->count;
        memmove(&fault->suspects[place + 1], &fault->suspects[place],
                (fault->count++ - place) * sizeof *next);
        fault->suspects[place] = *next;
    }
    return clc_ok();
}

static void describe_suspect(const struct clc_suspect *suspect, struct clc_buffer *text)
{
    if (suspect->launch_count > 1)
        clc_buffer_printf(text, "one of launches %" PRIu64 " to %" PRIu64, suspect->first,
                          suspect->last);
    else
        clc_buffer_printf(text, "%s %" PRIu64 " (%s)", suspect->launch_count ? "launch" : "call",
                          suspect->launch_count ? suspect->first : suspect->call, suspect->caption);
    if (suspect->graph)
        clc_buffer_printf(text, " in run %" PRIu64 " of graph %" PRIu64, suspect->graph_run,
                          suspect->graph);
}

void clc_fault_describe(const struct clc_fault *fault, struct clc_buffer *text)
{
    for (size_t i = 0; i < fault->count; i++) {
        clc_buffer_printf(text, "%s", !i ? "" : fault->what ? " or " : " and ");
        describe_suspect(&fault->suspects[i], text);
    }
    if (!fault->what)
        clc_buffer_printf(text, " ran for over a second, and had not ended");
    else
        clc_buffer_printf(text, "%s faulted with %s",
                          fault->count > 1 ? ", which ran side by side," : "", fault->what);
}
