/* Records the bytes that cross between the host and an allocation. Any thread may call these. */
#ifndef CLC_CAPTURE_MEMORY_HOST_DATA_H
#define CLC_CAPTURE_MEMORY_HOST_DATA_H

#include "capture/memory/allocation.h"

/* Whether transfers are being saved: not with --memory none, nor when only some launches are. */
bool host_data_wanted(void);

/* A read-back that is not saved is still hashed. */
static inline bool host_data_is_recorded(bool read_back)
{
    return read_back ? recorder_settings()->memory != CLC_MEMORY_NONE : host_data_wanted();
}

/* Writes the record with the bytes of the region, unless it has a reason. */
void host_data_record(struct clc_host_data data, struct host_region region);

/* The host is about to write it with no call, so only its bytes of now tell what that leaves alone.
 */
void host_data_note_birth(struct allocation *allocation, const void *bytes);

struct host_region host_region_flat(const void *start, size_t size);
/* `box` counts bytes, rows and slices. A pitch of 0 means that there is no padding. */
struct host_region host_region_of_box(const void *start, const size_t box[3], size_t row_pitch,
                                      size_t slice_pitch);

static inline size_t host_region_size(const struct host_region *region)
{
    return region->row_size * region->rows * region->slices;
}

/* From its first byte to its last. It must not be empty. */
static inline size_t host_region_extent(const struct host_region *region)
{
    return (region->slices - 1) * region->slice_pitch + (region->rows - 1) * region->row_pitch +
           region->row_size;
}

#endif
