/* The buffers that are views of a resident. They last as long as it does, as an app's mostly do:
 * making and releasing them around each launch is a path that drivers seldom see. */
#include "replay/core/resident.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_PARTS 1024

struct clc_resident_part {
    uint64_t offset, size;
    cl_mem object;
    struct clc_resident_part *next;
};

static clc_status create_part(const struct clc_resident *resident, uint64_t offset, uint64_t size,
                              cl_mem *object)
{
    const struct clc_target *target = resident->place->target;
    cl_int error = CL_SUCCESS;
    if (!resident->object) {
        /* The app made a buffer over its SVM. */
        *object = clCreateBuffer(resident->place->context, CL_MEM_USE_HOST_PTR, size,
                                 clc_resident_pointer(resident) + offset, &error);
        return clc_cl_status(error, "clCreateBuffer");
    }
    cl_buffer_region region = {resident->key.guard + offset, size};
    *object = clCreateSubBuffer(resident->object, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    if (error == CL_MISALIGNED_SUB_BUFFER_OFFSET)
        return clc_fail(CLC_UNSUPPORTED,
                        "its sub-buffer starts at byte %" PRIu64 ", and %s needs a multiple of %zu",
                        offset, target->name, target->alignment);
    return clc_cl_status(error, "clCreateSubBuffer");
}

static void drop_from(struct clc_resident_part **link)
{
    while (*link) {
        struct clc_resident_part *part = *link;
        *link = part->next;
        clReleaseMemObject(part->object);
        free(part);
    }
}

static clc_status find_part(struct clc_resident *resident, uint64_t offset, uint64_t size,
                            cl_mem *object)
{
    struct clc_resident_part **link = &resident->parts;
    for (size_t count = 0; *link && count < MAX_PARTS; count++, link = &(*link)->next) {
        *object = (*link)->object;
        if ((*link)->offset == offset && (*link)->size == size)
            return clc_ok();
    }
    drop_from(link);
    CLC_TRY(create_part(resident, offset, size, object));
    struct clc_resident_part *part = malloc(sizeof *part);
    if (!part) {
        clReleaseMemObject(*object);
        return clc_no_memory();
    }
    *part = (struct clc_resident_part){offset, size, *object, resident->parts};
    resident->parts = part;
    return clc_ok();
}

clc_status clc_resident_part(struct clc_resident *resident, uint64_t offset, uint64_t size,
                             cl_mem *object)
{
    uint64_t total = resident->allocation.size;
    cl_mem found = resident->object;
    bool is_whole = found && !resident->key.guard && offset == 0 && size == total;
    if (!is_whole && resident->home != CLC_HOME_IMAGE && resident->home != CLC_HOME_PIPE) {
        if (offset > total || size > total - offset)
            return clc_fail(CLC_DAMAGED, "a buffer lies outside its allocation");
        CLC_TRY(find_part(resident, offset, size, &found));
    }
    CLC_TRY(clc_cl_status(clRetainMemObject(found), "clRetainMemObject"));
    *object = found;
    return clc_ok();
}

void clc_resident_drop_parts(struct clc_resident *resident)
{
    drop_from(&resident->parts);
}
