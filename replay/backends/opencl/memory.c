/* Makes the buffers, images, pipes, SVM and USM that hold recorded allocations. */
#include "replay/backends/opencl/opencl.h"

#include <inttypes.h>
#include <stdlib.h>

#define PAGE ((size_t)4096)

clc_status clc_opencl_image(const struct clc_opencl *cl, const struct clc_image *image,
                            cl_mem_flags flags, cl_mem parent, cl_mem *object)
{
    cl_image_format format = {image->channel_order, image->channel_type};
    cl_image_desc description = {.image_type = image->type,
                                 .image_width = image->width,
                                 .image_height = image->height,
                                 .image_depth = image->depth,
                                 .image_array_size = image->layers,
                                 .buffer = parent};
    if (parent && image->type == CL_MEM_OBJECT_IMAGE2D)
        description.image_row_pitch = image->row_pitch;
    cl_int error = CL_SUCCESS;
    *object = clc_cl.clCreateImage(cl->context, flags & CLC_KERNEL_ACCESS, &format, &description,
                                   NULL, &error);
    return clc_cl_status(error, "clCreateImage");
}

static clc_status allocate_usm(const struct clc_opencl *cl, const struct clc_memory *memory,
                               uint8_t **pointer)
{
    cl_device_id device = cl->device.id;
    cl_uint alignment = (cl_uint)memory->allocation->alignment;
    cl_int error = CL_SUCCESS;
    if (memory->allocation->kind == CLC_ALLOCATION_USM_HOST)
        *pointer = cl->usm.host_alloc(cl->context, NULL, memory->size, alignment, &error);
    else if (memory->allocation->kind == CLC_ALLOCATION_USM_DEVICE)
        *pointer = cl->usm.device_alloc(cl->context, device, NULL, memory->size, alignment, &error);
    else
        *pointer = cl->usm.shared_alloc(cl->context, device, NULL, memory->size, alignment, &error);
    return clc_cl_status(error, "allocating USM");
}

static clc_status allocate_svm(const struct clc_opencl *cl, const struct clc_memory *memory,
                               uint8_t **pointer)
{
    const struct clc_allocation *allocation = memory->allocation;
    if (!cl->device.svm)
        return clc_fail(CLC_UNSUPPORTED, "it uses shared virtual memory, and %s has none",
                        cl->target->name);
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (allocation->kind == CLC_ALLOCATION_SVM &&
        (cl->device.svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
        flags |=
            allocation->flags & (CL_MEM_SVM_FINE_GRAIN_BUFFER |
                                 (cl->device.svm & CL_DEVICE_SVM_ATOMICS ? CL_MEM_SVM_ATOMICS : 0));
    *pointer = clc_cl.clSVMAlloc(cl->context, flags, memory->size, (cl_uint)allocation->alignment);
    if (!*pointer)
        return clc_fail(CLC_RUNTIME, "clSVMAlloc could not allocate %" PRIu64 " bytes",
                        memory->size);
    return clc_ok();
}

static clc_status allocate_pipe(const struct clc_opencl *cl,
                                const struct clc_allocation *allocation, cl_mem *object)
{
    cl_uint limit = 0;
    clc_cl.clGetDeviceInfo(cl->device.id, CL_DEVICE_MAX_PIPE_ARGS, sizeof limit, &limit, NULL);
    if (limit == 0)
        return clc_fail(CLC_UNSUPPORTED, "it uses a pipe, and %s has none", cl->target->name);
    cl_int error = CL_SUCCESS;
    *object = clc_cl.clCreatePipe(cl->context, 0, allocation->packet_size, allocation->packet_count,
                                  NULL, &error);
    return clc_cl_status(error, "clCreatePipe");
}

static void CL_CALLBACK free_array(cl_mem object, void *array)
{
    (void)object;
    free(array);
}

/* A CPU's kernels work in the app's own array, and may crash or slow down where it lacks the
 * alignment that the runtime would have given. */
static bool is_misaligned(const struct clc_target *target, const struct clc_allocation *allocation)
{
    return allocation->flags & CL_MEM_USE_HOST_PTR && target->type & CL_DEVICE_TYPE_CPU &&
           allocation->alignment && allocation->alignment < target->alignment &&
           allocation->alignment < PAGE;
}

static cl_mem create_misaligned(const struct clc_opencl *cl,
                                const struct clc_allocation *allocation, size_t size, cl_int *error)
{
    void *array = NULL;
    *error = CL_OUT_OF_HOST_MEMORY;
    if (size > SIZE_MAX / 2 || posix_memalign(&array, PAGE, size + PAGE) != 0)
        return NULL;
    cl_mem object = clc_cl.clCreateBuffer(
        cl->context, allocation->flags & (CLC_KERNEL_ACCESS | CL_MEM_USE_HOST_PTR), size,
        (uint8_t *)array + allocation->alignment, error);
    if (object)
        *error = clc_cl.clSetMemObjectDestructorCallback(object, free_array, array);
    else
        free(array);
    return object;
}

static clc_status allocate(struct clc_opencl *cl, const struct clc_memory *memory, uint64_t wanted,
                           struct clc_opencl_memory *made)
{
    const struct clc_allocation *allocation = memory->allocation;
    size_t size = memory->size;
    if (allocation->kind == CLC_ALLOCATION_PIPE)
        return allocate_pipe(cl, allocation, &made->object);
    if (allocation->kind == CLC_ALLOCATION_IMAGE)
        return clc_opencl_image(cl, &allocation->image, allocation->flags, NULL, &made->object);
    if (clc_allocation_has_address(allocation)) {
        made->storage = CLC_STORAGE_PAGES;
        if (wanted && cl->reaches_host_memory &&
            (made->pointer = clc_pages_map(&cl->pages, wanted, size)))
            return clc_ok();
        bool usm = allocation->kind != CLC_ALLOCATION_SVM && cl->usm.copy;
        made->storage = usm ? CLC_STORAGE_USM : CLC_STORAGE_SVM;
        return (usm ? allocate_usm : allocate_svm)(cl, memory, &made->pointer);
    }
    cl_int error = CL_SUCCESS;
    made->object = is_misaligned(cl->target, allocation)
                       ? create_misaligned(cl, allocation, size, &error)
                       : clc_cl.clCreateBuffer(cl->context, allocation->flags & CLC_KERNEL_ACCESS,
                                               size, NULL, &error);
    if (error != CL_SUCCESS && size > cl->device.max_allocation)
        return clc_fail(CLC_UNSUPPORTED, "it needs a buffer of %zu bytes, and %s allows %" PRIu64,
                        size, cl->target->name, cl->device.max_allocation);
    return clc_cl_status(error, "clCreateBuffer");
}

clc_status clc_opencl_allocate(void *context, struct clc_memory *memory, uint64_t wanted)
{
    struct clc_opencl_memory *made = memory->handle = calloc(1, sizeof *made);
    if (!made)
        return clc_no_memory();
    clc_status status = allocate(context, memory, wanted, made);
    memory->address = (uintptr_t)made->pointer;
    if (clc_failed(status))
        clc_opencl_release_memory(context, memory);
    return status;
}

void clc_opencl_release_memory(void *context, struct clc_memory *memory)
{
    struct clc_opencl *cl = context;
    struct clc_opencl_memory *own = memory->handle;
    clc_opencl_release_views(own);
    if (own->object)
        clc_cl.clReleaseMemObject(own->object);
    else if (own->pointer && own->storage == CLC_STORAGE_SVM)
        clc_cl.clSVMFree(cl->context, own->pointer);
    else if (own->pointer && own->storage == CLC_STORAGE_USM)
        cl->usm.free(cl->context, own->pointer);
    else if (own->pointer)
        clc_pages_unmap(&cl->pages, memory->address, memory->size);
    free(own);
}
