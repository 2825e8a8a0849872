/* Decides whether a launch is saved, and writes its record. */
#include "base/text/selector.h"
#include "capture/core/moments.h"
#include "capture/launch/origin.h"
#include "capture/launch/ways.h"
#include "format/launch.h"
#include "format/record/profile.h"

/* An id is given only once the driver has accepted the launch, but the memory before it is saved
 * earlier. Where threads race for ids, this many of the next ones count as possible. */
enum {
    RACING_IDS = 16
};

size_t (*launch_open_ranges)(struct clc_arena *arena, const char ***names);

static struct clc_selector *selector;
static pthread_once_t selector_once = PTHREAD_ONCE_INIT;
static atomic_uint launching_threads;
static _Thread_local bool has_launched;

static void parse_selector(void)
{
    if (recorder_settings()->kernel)
        recorder_fail(clc_selector_parse(recorder_settings()->kernel, &selector));
}

/* A glob takes long on CUDA's names, so the answer is kept for each kernel, in the lowest bit. */
static bool is_excluded(const struct launch *launch)
{
    static PER_PROCESS _Atomic uint64_t answers[509];
    uint64_t kernel = launch->record.kernel, answer = answers[kernel % CLC_COUNT(answers)];
    if (!kernel || answer >> 1 != kernel)
        answers[kernel % CLC_COUNT(answers)] = answer =
            kernel << 1 | (clc_selector_excludes(selector, launch->name) &&
                           (!launch->symbol || clc_selector_excludes(selector, launch->symbol)));
    return answer & 1;
}

static bool is_selected(const struct launch *launch, uint64_t id, uint64_t ordinal)
{
    pthread_once(&selector_once, parse_selector);
    if (selector && is_excluded(launch))
        return false;
    return clc_selector_matches(selector, id, launch->name, ordinal) ||
           (launch->symbol && clc_selector_matches(selector, id, launch->symbol, ordinal));
}

static void take_markers(struct launch *launch)
{
    if (!launch->record.operation)
        launch_take_origin(launch);
    if (!launch->record.ranges && launch_open_ranges)
        launch->record.range_count = launch_open_ranges(&launch->arena, &launch->record.ranges);
}

static bool is_wanted(struct launch *launch, uint64_t launches, uint64_t namesakes)
{
    const struct clc_settings *settings = recorder_settings();
    struct clc_launch *record = &launch->record;
    take_markers(launch);
    if (settings->memory == CLC_MEMORY_NONE || record->reason)
        return false;
    if (launch->memory.failed)
        recorder_fail(clc_no_memory());
    if (recorder_paused())
        record->reason = "capture was paused";
    else if (!clc_launch_in_range(record, settings->range))
        record->reason = "it lay outside the capture's --range";
    else if (launch->reach_count > CLC_MAX_LAUNCH_ALLOCATIONS)
        record->reason = "it can reach more allocations than a capture holds for one launch";
    else
        record->reason = recorder_memory_refusal(0);
    if (record->reason || !settings->kernel)
        return !record->reason;
    if (!has_launched)
        launching_threads++;
    has_launched = true;
    const char *name = launch->name;
    uint64_t ordinal, id = recorder_launch_id(record->kernel, name, &ordinal, false);
    for (uint64_t ahead = 0; ahead < (launching_threads > 1 ? RACING_IDS : 1); ahead++)
        if (is_selected(launch, id + launches + ahead, ordinal + namesakes + ahead))
            return true;
    return false;
}

/* With --memory uploads, a replay repeats the launches that are not saved too. */
bool launch_is_wanted_later(struct launch *launch, uint64_t launches, uint64_t namesakes)
{
    bool wanted = is_wanted(launch, launches, namesakes);
    void (*examine)(struct launch *) = launch->queue->backend->examine;
    if (examine && (wanted || recorder_settings()->memory == CLC_MEMORY_UPLOADS))
        examine(launch);
    return wanted && !launch->record.reason;
}

/* `first` is the first launch to use some state, plus 1. */
static void depend_on(struct clc_launch *record, uint64_t *first)
{
    state_lock();
    if (!*first || *first > record->id + 1)
        *first = record->id + 1;
    if (!record->stateful || *first - 1 < record->state_since)
        record->state_since = *first - 1;
    record->stateful = true;
    state_unlock();
}

static void take_memory(struct launch *launch)
{
    struct clc_launch *record = &launch->record;

    if (launch->reach_count > launch->direct_count &&
        launch->reach_count <= CLC_MAX_LAUNCH_ALLOCATIONS)
        record->indirect =
            clc_arena_array(&launch->arena, launch->reach_count, sizeof *record->indirect);
    for (size_t i = launch->direct_count; record->indirect && i < launch->reach_count; i++)
        record->indirect[record->indirect_count++] = launch->reach[i]->record.id;
    record->guessed_count = record->indirect ? launch->guessed_count : 0;
    if (launch->first_launch)
        depend_on(record, launch->first_launch);
    for (size_t i = 0; i < launch->reach_count; i++)
        if (launch->reach[i]->record.kind == CLC_ALLOCATION_PIPE)
            depend_on(record, &launch->reach[i]->first_launch);
}

bool launch_commit(struct launch *launch, struct api_call *call, bool can_save)
{
    struct clc_launch *record = &launch->record;
    const struct queue *queue = launch->queue;
    const char *name = launch->name;
    record->id = launch->execution.id =
        recorder_launch_id(record->kernel, name, &record->ordinal, true);
    record->call = call->id;

    record->queue = queue->object.id;
    record->device = queue->device->object.id;
    if (queue->backend->describe)
        queue->backend->describe(launch, call);
    /* With digests, a write through a pointer that we missed counts for the next launch there. */
    bool strays =
        record->reason || (launch->pointer_uses & (USES_STORED_POINTERS | USES_POINTER_CASTS) &&
                           !(can_save && recorder_settings()->memory == CLC_MEMORY_DIGESTS));
    launch->strays = strays ? ++queue->context->strays : queue->context->strays;
    take_memory(launch);
    bool selected = recorder_settings()->memory != CLC_MEMORY_NONE &&
                    is_selected(launch, record->id, record->ordinal);
    record->saved = can_save && selected;
    if (selected && !can_save && !record->reason)
        record->reason = "other threads took the launch ids that capture expected it to get";
    for (size_t i = 0; i < launch->reach_count; i++) {
        launch->reach[i]->launched = true;
        if (!record->saved && (record->reason || record->caveat))
            allocation_lose_track(launch->reach[i]);
    }
    recorder_write(CLC_RECORD_LAUNCH, record);
    if (record->stack && !record->graph && !recorder_settings()->call_paths)
        recorder_write(CLC_RECORD_CALLER, &(struct clc_caller){call->id, record->stack});
    return record->saved;
}

void launch_list(struct launch *launch, struct api_call *call)
{
    take_markers(launch);
    launch_count_writer(launch, 1);
    launch_commit(launch, call, false);
    launch_count_writer(launch, -1);
}
