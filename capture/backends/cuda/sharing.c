/* Memory that can change behind a launch's back: another process or rank has it too, or it has a
 * second address. It is kept by address, since virtual memory becomes a new allocation as it grows.
 */
#include "capture/backends/cuda/relaxed.h"
#include "capture/core/moments.h"
#include "capture/launch/launch.h"

const char cuda_collective[] = "it is a collective kernel, which waits for other ranks";

static PER_PROCESS struct clc_address_map shared; /* locked; a value is a caveat */

void cuda_share(uint64_t address, const char *caveat)
{
    struct allocation *allocation = pointers_take(cuda_space(), address);
    if (!allocation)
        return;
    allocation->exposed = true;
    state_lock();
    bool added = clc_address_map_add(&shared, allocation->record.address, allocation->record.size,
                                     (void *)caveat);
    state_unlock();
    if (!added)
        recorder_fail(clc_no_memory());
    object_drop(allocation);
}

const char *cuda_unshare(uint64_t address, uint64_t size)
{
    const char *caveat = NULL;
    state_lock();
    for (const char *taken; (taken = clc_address_map_take(&shared, address, size));)
        caveat = taken;
    state_unlock();
    return caveat;
}

static bool is_collective(const struct launch *launch)
{
    return launch->record.reason == cuda_collective;
}

void cuda_note_sharing(struct launch *launch)
{
    for (size_t i = 0; is_collective(launch) && i < launch->reach_count; i++)
        cuda_share(launch->reach[i]->record.address,
                   "it shares memory with a collective kernel, which other ranks may write to");
    for (size_t i = 0; !launch->record.caveat && i < launch->reach_count; i++) {
        if (!launch->reach[i]->exposed)
            continue;
        state_lock();
        launch->record.caveat = clc_address_map_find(&shared, launch->reach[i]->record.address);
        state_unlock();
    }
}

/* A collective takes no turn: the launch that has it may be waiting for this one's partner. */
void cuda_run_launch(struct launch *launch, struct api_call *call)
{
    if (!is_collective(launch)) {
        if (recorder_settings()->memory == CLC_MEMORY_NONE)
            launch_run(launch, call);
        else
            RELAXED(launch_run(launch, call));
        return;
    }
    struct fence *fence = command_forward(call, launch->queue, &launch->execution);
    if (fence) {
        launch_list(launch, call);
        launch_leave_pending(launch, call, fence);
    }
    launch_free(launch);
}
