/* What a replay will make of a launch, as far as its capture can tell. */
#include "format/launch.h"

#include "base/text/words.h"

#include <inttypes.h>

#define RECENT_HISTORY 16

/* A listing asks about every launch, so only the first and the latest of its history are read. */
static void judge_history(struct clc_reader *reader, struct clc_launch_view *view,
                          struct clc_prospect *prospect)
{
    const struct clc_launch *launch = &view->launch;
    struct clc_launch_view earlier = {0};
    for (uint64_t id = launch->state_since; id < launch->id && !prospect->reason; id++) {
        if (id > launch->state_since && launch->id - id > RECENT_HISTORY)
            id = launch->id - RECENT_HISTORY;
        if (clc_failed(clc_launch_load(reader, id, &earlier)))
            prospect->caveat = clc_or_else(prospect->caveat, CLC_HISTORY_GAP);
        else if (earlier.reason && earlier.launch.stateful &&
                 (id == launch->state_since || earlier.kernel.build == view->kernel.build))
            prospect->reason = clc_or_else(
                clc_arena_printf(&view->arena,
                                 "it starts from program-scope variables or pipes as launch "
                                 "%" PRIu64 " left them, which cannot be replayed: %s",
                                 id, earlier.reason),
                "out of memory");
    }
    clc_launch_free(&earlier);
}

static const char *summarize(struct clc_arena *arena, const struct clc_prospect *prospect)
{
    if (prospect->reason)
        return clc_or_else(clc_arena_printf(arena, "no: %s", prospect->reason), "no");
    if (prospect->caveat)
        return clc_or_else(clc_arena_printf(arena, "maybe: %s", prospect->caveat), "maybe");
    return prospect->unchecked    ? "yes, unchecked"
           : prospect->recomputed ? "yes, from the uploads"
                                  : "yes";
}

struct clc_prospect clc_launch_prospect(struct clc_reader *reader, struct clc_launch_view *view)
{
    const struct clc_process *process = clc_reader_info(reader)->process;
    bool has_calls = !clc_or_else(process->derived, NULL);
    struct clc_prospect prospect = {
        .reason = view->reason, .caveat = view->caveat, .unchecked = view->unchecked};
    for (size_t i = 0; i < view->memory_count; i++)
        prospect.recomputed |= view->memory[i].allocation.kind != CLC_ALLOCATION_PIPE &&
                               !clc_content_stored(&view->memory[i].before.content);
    if (!clc_api_facts(view->launch.domain)->replays_launches)
        prospect.reason =
            clc_or_else(prospect.reason, "only OpenCL and CUDA launches can be replayed");
    if (process->memory_mode == CLC_MEMORY_DIGESTS)
        prospect.reason =
            clc_or_else(prospect.reason, "the capture was made with --memory digests; "
                                         "capture this launch with --kernel");
    if (prospect.recomputed && !has_calls)
        prospect.reason = clc_or_else(
            prospect.reason, "the capture has only the hashes of its inputs; 'clreplay -o' on "
                             "the capture that it was made from saves a launch with them");
    if (view->launch.stateful && !(has_calls && process->memory_mode == CLC_MEMORY_UPLOADS))
        judge_history(reader, view, &prospect);
    if (prospect.reason)
        prospect = (struct clc_prospect){.reason = prospect.reason};
    prospect.summary = summarize(&view->arena, &prospect);
    return prospect;
}
