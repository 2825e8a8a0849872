/* The buffers that are views of a memory. They last as long as it does, as an app's mostly do:
 * making and releasing them around each launch is a path that drivers seldom see. */
#include "replay/backends/opencl/opencl.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_VIEWS 1024

struct clc_view {
    uint64_t offset, size;
    cl_mem object;
    struct clc_view *next;
};

static clc_status create_view(const struct clc_opencl *cl, const struct clc_memory *memory,
                              uint64_t offset, uint64_t size, cl_mem *object)
{
    const struct clc_opencl_memory *own = memory->handle;
    cl_int error = CL_SUCCESS;
    if (!own->object) {
        /* The app made a buffer over its SVM. */
        *object = clc_cl.clCreateBuffer(cl->context, CL_MEM_USE_HOST_PTR, size,
                                        own->pointer + memory->guard + offset, &error);
        return clc_cl_status(error, "clCreateBuffer");
    }
    cl_buffer_region region = {memory->guard + offset, size};
    *object =
        clc_cl.clCreateSubBuffer(own->object, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    if (error == CL_MISALIGNED_SUB_BUFFER_OFFSET)
        return clc_fail(CLC_UNSUPPORTED,
                        "its sub-buffer starts at byte %" PRIu64 ", and %s needs a multiple of %zu",
                        offset, cl->target->name, cl->target->alignment);
    return clc_cl_status(error, "clCreateSubBuffer");
}

static void drop_from(struct clc_view **link)
{
    while (*link) {
        struct clc_view *view = *link;
        *link = view->next;
        clc_cl.clReleaseMemObject(view->object);
        free(view);
    }
}

static clc_status find_view(const struct clc_opencl *cl, const struct clc_memory *memory,
                            uint64_t offset, uint64_t size, cl_mem *object)
{
    struct clc_view **link = &clc_opencl_memory(memory)->views;
    for (size_t count = 0; *link && count < MAX_VIEWS; count++, link = &(*link)->next) {
        *object = (*link)->object;
        if ((*link)->offset == offset && (*link)->size == size)
            return clc_ok();
    }
    drop_from(link);
    CLC_TRY(create_view(cl, memory, offset, size, object));
    struct clc_view *view = malloc(sizeof *view);
    if (!view) {
        clc_cl.clReleaseMemObject(*object);
        return clc_no_memory();
    }
    *view = (struct clc_view){offset, size, *object, clc_opencl_memory(memory)->views};
    clc_opencl_memory(memory)->views = view;
    return clc_ok();
}

clc_status clc_opencl_view(const struct clc_opencl *cl, const struct clc_memory *memory,
                           uint64_t offset, uint64_t size, cl_mem *object)
{
    uint64_t total = memory->allocation->size;
    cl_mem found = clc_opencl_memory(memory)->object;
    bool is_whole = found && !memory->guard && offset == 0 && size == total;
    if (!is_whole && memory->allocation->kind != CLC_ALLOCATION_IMAGE &&
        memory->allocation->kind != CLC_ALLOCATION_PIPE) {
        if (offset > total || size > total - offset)
            return clc_fail(CLC_DAMAGED, "a buffer lies outside its allocation");
        CLC_TRY(find_view(cl, memory, offset, size, &found));
    }
    CLC_TRY(CLC_CL(clRetainMemObject, found));
    *object = found;
    return clc_ok();
}

void clc_opencl_release_views(struct clc_opencl_memory *memory)
{
    drop_from(&memory->views);
}
