/* Folded stacks, for flame graphs. A line is frames joined by semicolons, then nanoseconds. */
#include "analysis/timeline/paths.h"
#include "analysis/timeline/timeline.h"
#include "base/text/terminal.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/output.h"

#include <inttypes.h>

enum {
    MOST_HELD_BYTES = 48 << 20
};

struct folding {
    FILE *out;
    struct paths paths;
    struct clc_dictionary stacks; /* of uint64_t */
    size_t held_bytes;
    struct clc_buffer stack;
    bool has_paths;
};

/* Readers add up equal lines, so the table can be emptied at any time. */
static void flush(struct folding *folding)
{
    for (size_t i = 0; i < folding->stacks.count; i++) {
        const uint64_t *ns = clc_dictionary_at(&folding->stacks, i);
        fprintf(folding->out, "%s %" PRIu64 "\n", (const char *)clc_dictionary_key(ns), *ns);
    }
    clc_dictionary_free(&folding->stacks);
    folding->held_bytes = 0;
}

static clc_status fold(struct timeline *timeline, const struct event *event)
{
    struct folding *folding = timeline->context;
    struct clc_buffer *stack = &folding->stack;
    if (!event->timed ||
        (event->kind == EVENT_COMMAND && event->command->kind == CLC_COMMAND_OTHER))
        return clc_ok();
    uint64_t path = event->sample
                        ? event->sample->path
                        : paths_of_call(&folding->paths, timeline->reader, event->call_id);
    const char *frames = paths_folded(&folding->paths, timeline->reader, path);
    folding->has_paths |= *frames != '\0';
    clc_buffer_clear(stack);
    clc_buffer_printf(stack, "%s%s%s", event->sample ? "cpu" : "device", *frames ? ";" : "",
                      frames);
    for (size_t i = 0; !*frames && event->launch && i < event->launch->launch.range_count; i++)
        fold_frame(stack, event->launch->launch.ranges[i]);
    if (!event->sample)
        fold_frame(stack, event->name);
    CLC_TRY(clc_buffer_status(stack));

    size_t before = folding->stacks.count;
    uint64_t *ns = clc_dictionary_add(&folding->stacks, stack->data, stack->size);
    if (!ns)
        return clc_no_memory();
    *ns += event->sample ? event->sample->cpu_ns : event->end_ns - event->start_ns;
    folding->held_bytes += folding->stacks.count > before ? stack->size + 128 : 0;
    if (folding->held_bytes > MOST_HELD_BYTES)
        flush(folding);
    return clc_ok();
}

static clc_status write_folded(const struct clc_export *request)
{
    struct folding folding = {.paths.names = request->names, .stacks.value_size = sizeof(uint64_t)};
    struct timeline timeline = {CLC_EXPORTED(request),
                                .kinds = EVENT_BIT(EVENT_KERNEL) | EVENT_BIT(EVENT_COMMAND) |
                                         EVENT_BIT(EVENT_SAMPLE),
                                .visit = fold, .context = &folding};
    struct clc_output output = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_output_file(&output, request->path));
    folding.out = output.file;
    CLC_TRY_CLEANUP(timeline_walk(&timeline));
    flush(&folding);
    CLC_TRY_CLEANUP(clc_output_commit(&output));
    if (!folding.has_paths)
        clc_print_note("the capture has no call paths; record them with clcapture --call-paths");
    status = timeline_status(&timeline);
cleanup:
    clc_output_close(&output);
    clc_dictionary_free(&folding.stacks);
    clc_buffer_free(&folding.stack);
    paths_free(&folding.paths);
    return status;
}

static const struct clc_export_format folded = {
    "folded",
    "stacks for a flame graph, in nanoseconds: device time under the frame 'device', and "
    "CPU samples under 'cpu'",
    write_folded};
CLC_EXPORT_FORMAT(folded, 40)
