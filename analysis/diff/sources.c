/* Finds what wrote the inputs that differ. */
#include "analysis/diff/state.h"

/* An input that never changes again costs each launch a walk back to its upload. */
#define MOST_TRACED_LAUNCHES 100

static clc_status trace_side(struct diff *diff, enum side side, const struct clc_launch_view *view,
                             size_t index, struct clc_span span, struct input_source *source)
{
    if (!diff->histories[side])
        CLC_TRY(clc_history_open(diff->readers[side], &diff->histories[side]));
    return clc_history_last_writer(diff->histories[side], view,
                                   view->launch.arguments[index].allocation, span,
                                   &source->writers[side], &source->copied[side]);
}

static clc_status trace_input(struct diff *diff, const struct finding *finding,
                              const struct clc_difference *input, struct input_source *source)
{
    const struct clc_launch_view *expected = finding->sides[EXPECTED].view;
    if ((size_t)input->argument >= expected->operand_count)
        return clc_ok();
    struct clc_launch_operand own = clc_operand(expected, (size_t)input->argument);
    for (enum side side = EXPECTED; own.memory && side <= ACTUAL; side++) {
        const struct clc_launch_view *view = finding->sides[side].view;
        size_t index;
        if (clc_failed(clc_launch_find_argument(view, own.id, &index)))
            continue;
        struct clc_launch_operand operand = clc_operand(view, index);
        struct clc_span span = operand.typed;
        if (input->sample_count)
            span = (struct clc_span){operand.shown.offset +
                                         (input->samples->offset - own.shown.offset),
                                     input->samples->member.size};
        if (operand.memory && span.offset < operand.memory->allocation.size &&
            span.size <= operand.memory->allocation.size - span.offset)
            CLC_TRY(trace_side(diff, side, view, index, span, source));
    }
    return clc_ok();
}

clc_status diff_trace_inputs(struct diff *diff, struct finding *finding)
{
    if (!finding->inputs->count ||
        (finding->cause != CAUSE_HOST && diff->traced++ >= MOST_TRACED_LAUNCHES))
        return clc_ok();
    for (size_t i = 0; i < finding->inputs->count && i < MOST_SOURCES; i++) {
        diff->sources[i] = (struct input_source){0};
        clc_status status =
            trace_input(diff, finding, &finding->inputs->items[i], &diff->sources[i]);
        /* The difference stands without it. */
        if (clc_system_failed(status))
            return status;
        finding->sources = diff->sources;
    }
    return clc_ok();
}
