#include "capture/memory/host_data.h"

#include "capture/core/save.h"

#include <stdlib.h>

/* Shorter work than this is not worth a record of the time that it took. */
enum {
    NOTABLE_SIZE = 256 << 10
};

bool host_data_wanted(void)
{
    const struct clc_settings *settings = recorder_settings();
    if (settings->memory == CLC_MEMORY_NONE || settings->memory == CLC_MEMORY_DIGESTS ||
        settings->keep_last || recorder_memory_refusal(0))
        return false;
    /* Recomputing any launch may need any upload. */
    return settings->memory == CLC_MEMORY_UPLOADS ||
           (!settings->kernel && !settings->range && !recorder_paused());
}

void host_data_note_birth(struct allocation *allocation, const void *bytes)
{
    struct clc_content first;
    if (allocation->record.size > MAX_JUNK_SIZE || allocation->launched || !host_data_wanted() ||
        save_content(bytes, allocation->record.size, true, &first))
        return;
    state_lock();
    if (!allocation->first.size)
        allocation->first = first;
    allocation->first_is_birth = true;
    state_unlock();
}

struct host_region host_region_flat(const void *start, size_t size)
{
    return (struct host_region){(void *)start, size, 1, 1, size, size};
}

struct host_region host_region_of_box(const void *start, const size_t box[3], size_t row_pitch,
                                      size_t slice_pitch)
{
    row_pitch = row_pitch ? row_pitch : box[0];
    return (struct host_region){(void *)start, box[0],
                                box[1],        box[2],
                                row_pitch,     slice_pitch ? slice_pitch : row_pitch * box[1]};
}

static uint8_t *pack_rows(const struct host_region *region)
{
    uint8_t *packed = track_alloc(1, host_region_size(region)), *at = packed;
    for (size_t slice = 0; packed && slice < region->slices; slice++)
        for (size_t row = 0; row < region->rows; row++, at += region->row_size)
            memcpy(at,
                   (const uint8_t *)region->start + slice * region->slice_pitch +
                       row * region->row_pitch,
                   region->row_size);
    return packed;
}

void host_data_record(struct clc_host_data data, struct host_region region)
{
    size_t size = host_region_size(&region);
    if (!size || !host_data_is_recorded(data.read_back))
        return;
    uint64_t start = recorder_now();
    bool has_gaps = host_region_extent(&region) != size;
    uint8_t *packed = region.start && !data.reason && has_gaps ? pack_rows(&region) : NULL;
    const void *bytes = has_gaps ? packed : region.start;
    if (!bytes && !data.reason)
        data.reason = "capture had run out of memory";
    if (!data.reason && (!host_data_wanted() || save_content(bytes, size, true, &data.content)))
        data.reason = save_content(bytes, size, false, &data.content);
    recorder_write(CLC_RECORD_HOST_DATA, &data);
    free(packed);
    if (size >= NOTABLE_SIZE)
        recorder_overhead(data.id, start, data.read_back ? "save read-back" : "save upload");
}
