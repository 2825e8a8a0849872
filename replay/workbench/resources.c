#include "replay/workbench/resources.h"

#include "base/text/human.h"

#include <inttypes.h>
#include <string.h>

#define MAX_SUGGESTIONS 24

static struct clc_ranges ranges_of(const struct clc_job *job)
{
    struct clc_launch launch = clc_job_launch(job);
    struct clc_ranges ranges = {.dimensions = launch.dimensions};
    for (uint32_t i = 0; i < 3; i++) {
        ranges.global[i] = i < launch.dimensions ? launch.global[i] : 1;
        ranges.local[i] = i < launch.dimensions ? launch.local[i] : launch.local[0] != 0;
    }
    return ranges;
}

uint64_t clc_volume(const uint64_t sizes[3])
{
    uint64_t volume;
    if (__builtin_mul_overflow(sizes[0], sizes[1], &volume) ||
        __builtin_mul_overflow(volume, sizes[2], &volume))
        return UINT64_MAX;
    return volume;
}

static void count_bytes(const struct clc_launch_view *view, struct clc_resources *resources)
{
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        for (uint64_t at = 0; at < allocation->size;) {
            struct clc_stretch stretch = clc_stretch_at(view, allocation, at);
            resources->bytes += stretch.reachable ? stretch.end - at : 0;
            resources->writable_bytes += stretch.writable ? stretch.end - at : 0;
            at = stretch.end;
        }
    }
}

clc_status clc_resources_of(const struct clc_job *job, struct clc_resources *resources)
{
    const struct clc_launch_view *view = clc_job_view(job);
    *resources = (struct clc_resources){.ranges = ranges_of(job),
                                        .compute_units = clc_job_target(job)->compute_units};
    count_bytes(view, resources);
    return clc_job_limits(job, &resources->limits);
}

static clc_status refuse_dimension(const struct clc_resources *resources, uint32_t dimension,
                                   const char *problem)
{
    const struct clc_ranges *ranges = &resources->ranges;
    uint64_t limit = resources->limits.max_item_sizes[dimension];
    if (limit > resources->limits.max_group_size)
        limit = resources->limits.max_group_size;
    struct clc_buffer sizes = {0};
    size_t count = 0;
    for (uint64_t size = 1; size <= limit && count <= MAX_SUGGESTIONS; size++) {
        if (ranges->global[dimension] % size != 0)
            continue;
        if (count++ == MAX_SUGGESTIONS)
            clc_buffer_printf(&sizes, ", ...");
        else
            clc_buffer_printf(&sizes, "%s%" PRIu64, size > 1 ? ", " : "", size);
    }
    clc_status status =
        clc_fail(CLC_INVALID, "the work-group size %s %s; in dimension %c, --local may be %s",
                 clc_human_shape(ranges->local, ranges->dimensions).text, problem, "xyz"[dimension],
                 clc_buffer_text(&sizes));
    clc_buffer_free(&sizes);
    return status;
}

clc_status clc_resources_vet(const struct clc_resources *resources)
{
    const struct clc_ranges *ranges = &resources->ranges;
    if (resources->limits.max_local_memory &&
        resources->limits.local_memory > resources->limits.max_local_memory)
        return clc_fail(CLC_INVALID,
                        "the kernel needs %" PRIu64
                        " bytes of local memory, and the device has %" PRIu64,
                        resources->limits.local_memory, resources->limits.max_local_memory);
    if (!ranges->local[0])
        return clc_ok();
    if (resources->limits.required_size[0] &&
        memcmp(ranges->local, resources->limits.required_size, sizeof ranges->local) != 0)
        return clc_fail(CLC_INVALID, "the kernel requires the work-group size %s, not %s",
                        clc_human_shape(resources->limits.required_size, ranges->dimensions).text,
                        clc_human_shape(ranges->local, ranges->dimensions).text);
    uint32_t widest = 0;
    for (uint32_t i = 0; i < ranges->dimensions; i++) {
        if (ranges->local[i] > resources->limits.max_item_sizes[i])
            return refuse_dimension(resources, i,
                                    clc_message("is above the device's limit of %" PRIu64,
                                                resources->limits.max_item_sizes[i]));
        if (!resources->limits.ragged_groups && ranges->global[i] % ranges->local[i] != 0)
            return refuse_dimension(
                resources, i,
                clc_message("does not divide the global size %s",
                            clc_human_shape(ranges->global, ranges->dimensions).text));
        widest = ranges->local[i] > ranges->local[widest] ? i : widest;
    }
    if (clc_volume(ranges->local) > resources->limits.max_group_size)
        return refuse_dimension(resources, widest,
                                clc_message("is above the kernel's limit of %" PRIu64
                                            " work-items in all",
                                            resources->limits.max_group_size));
    return clc_ok();
}
