#include "replay/core/resident.h"

#include "replay/core/pages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

#define MAX_IDLE_COUNT 1024
#define MAX_KEPT_BYTES ((uint64_t)2 << 30)
#define GUARD_ALIGNMENT ((size_t)4096)

static struct clc_resident_key key_of(const struct clc_place *place,
                                      const struct clc_allocation *allocation, size_t guard_bytes)
{
    size_t unit =
        place->target->alignment > GUARD_ALIGNMENT ? place->target->alignment : GUARD_ALIGNMENT;
    bool guarded =
        allocation->kind != CLC_ALLOCATION_IMAGE && allocation->kind != CLC_ALLOCATION_PIPE;
    return (struct clc_resident_key){allocation->id,
                                     guarded ? (guard_bytes + unit - 1) / unit * unit : 0};
}

static unsigned hash_of(struct clc_resident_key key)
{
    return (unsigned)(key.id * 0x9e3779b97f4a7c15U >> 32);
}

static void free_memory(struct clc_resident *resident)
{
    struct clc_place *place = resident->place;
    clc_resident_drop_parts(resident);
    if (resident->object)
        clReleaseMemObject(resident->object);
    else if (resident->base && resident->home == CLC_HOME_SVM)
        clSVMFree(place->context, resident->base);
    else if (resident->base && resident->home == CLC_HOME_USM)
        place->usm.free(place->context, resident->base);
    else if (resident->base)
        clc_pages_unmap(&place->pages, resident->allocation.address, resident->allocation.size);
    resident->object = NULL;
    resident->base = NULL;
}

static void leave_idle(struct clc_resident *resident)
{
    DL_DELETE(resident->place->idle, resident);
    resident->place->idle_count--;
}

static void evict(struct clc_resident *resident)
{
    struct clc_place *place = resident->place;
    leave_idle(resident);
    HASH_DEL(place->residents, resident);
    place->resident_bytes -= resident->allocation.size;
    free_memory(resident);
    free(resident->chunks);
    free(resident);
}

void clc_residents_trim(struct clc_place *place, uint64_t bytes)
{
    uint64_t half = place->target->memory_size / 2;
    uint64_t budget = half < MAX_KEPT_BYTES ? half : MAX_KEPT_BYTES;
    struct clc_resident *resident, *following;
    DL_FOREACH_SAFE (place->idle, resident, following)
        if (place->idle_count > MAX_IDLE_COUNT || place->resident_bytes + bytes > budget)
            evict(resident);
}

void clc_residents_drop(struct clc_place *place)
{
    struct clc_resident *resident, *following;
    DL_FOREACH_SAFE (place->idle, resident, following)
        evict(resident);
}

void clc_residents_distrust(struct clc_place *place)
{
    for (struct clc_resident *resident = place->residents; resident; resident = resident->hh.next)
        resident->scanned = false;
}

clc_status clc_image_create(struct clc_place *place, const struct clc_image *image,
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
    *object = clCreateImage(place->context, flags & CLC_KERNEL_ACCESS, &format, &description, NULL,
                            &error);
    return clc_cl_status(error, "clCreateImage");
}

static bool pin(struct clc_resident *resident)
{
    struct clc_place *place = resident->place;
    const struct clc_allocation *wanted = &resident->allocation;
    if (!place->reaches_host_memory || place->session->options.relocate || resident->key.guard)
        return false;
    /* The app may have got these addresses from an allocation that it had freed. */
    struct clc_resident *other, *following;
    DL_FOREACH_SAFE (place->idle, other, following)
        if (other->home == CLC_HOME_PINNED &&
            other->allocation.address < wanted->address + wanted->size &&
            wanted->address < other->allocation.address + other->allocation.size)
            evict(other);
    resident->home = CLC_HOME_PINNED;
    resident->base = clc_pages_map(&place->pages, wanted->address, wanted->size);
    return resident->base != NULL;
}

static clc_status allocate_usm(struct clc_resident *resident, size_t size)
{
    struct clc_place *place = resident->place;
    cl_device_id device = place->target->device;
    cl_uint alignment = (cl_uint)resident->allocation.alignment;
    cl_int error = CL_SUCCESS;
    resident->home = CLC_HOME_USM;
    if (resident->allocation.kind == CLC_ALLOCATION_USM_HOST)
        resident->base = place->usm.host_alloc(place->context, NULL, size, alignment, &error);
    else if (resident->allocation.kind == CLC_ALLOCATION_USM_DEVICE)
        resident->base =
            place->usm.device_alloc(place->context, device, NULL, size, alignment, &error);
    else
        resident->base =
            place->usm.shared_alloc(place->context, device, NULL, size, alignment, &error);
    return clc_cl_status(error, "allocating USM");
}

static clc_status allocate_svm(struct clc_resident *resident, size_t size)
{
    const struct clc_target *target = resident->place->target;
    if (!target->svm)
        return clc_fail(CLC_UNSUPPORTED, "it uses shared virtual memory, and %s has none",
                        target->name);
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (resident->allocation.kind == CLC_ALLOCATION_SVM &&
        (target->svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
        flags |= resident->allocation.flags &
                 (CL_MEM_SVM_FINE_GRAIN_BUFFER |
                  (target->svm & CL_DEVICE_SVM_ATOMICS ? CL_MEM_SVM_ATOMICS : 0));
    resident->home = CLC_HOME_SVM;
    resident->base =
        clSVMAlloc(resident->place->context, flags, size, (cl_uint)resident->allocation.alignment);
    if (!resident->base)
        return clc_fail(CLC_RUNTIME, "clSVMAlloc could not allocate %zu bytes", size);
    return clc_ok();
}

static clc_status allocate_pipe(struct clc_resident *resident)
{
    const struct clc_target *target = resident->place->target;
    cl_uint limit = 0;
    clGetDeviceInfo(target->device, CL_DEVICE_MAX_PIPE_ARGS, sizeof limit, &limit, NULL);
    if (limit == 0)
        return clc_fail(CLC_UNSUPPORTED, "it uses a pipe, and %s has none", target->name);
    cl_int error = CL_SUCCESS;
    resident->home = CLC_HOME_PIPE;
    resident->object = clCreatePipe(resident->place->context, 0, resident->allocation.packet_size,
                                    resident->allocation.packet_count, NULL, &error);
    return clc_cl_status(error, "clCreatePipe");
}

static void CL_CALLBACK free_array(cl_mem object, void *array)
{
    (void)object;
    free(array);
}

/* A CPU's kernels work in the app's own array, and may crash or slow down where it lacks the
 * alignment that the runtime would have given. */
static bool is_misaligned(const struct clc_resident *resident)
{
    const struct clc_target *target = resident->place->target;
    const struct clc_allocation *allocation = &resident->allocation;
    return allocation->flags & CL_MEM_USE_HOST_PTR && target->type & CL_DEVICE_TYPE_CPU &&
           allocation->alignment && allocation->alignment < target->alignment &&
           allocation->alignment < GUARD_ALIGNMENT;
}

static cl_mem create_misaligned(const struct clc_resident *resident, size_t size, cl_int *error)
{
    void *array = NULL;
    *error = CL_OUT_OF_HOST_MEMORY;
    if (size > SIZE_MAX / 2 || posix_memalign(&array, GUARD_ALIGNMENT, size + GUARD_ALIGNMENT) != 0)
        return NULL;
    cl_mem object =
        clCreateBuffer(resident->place->context,
                       resident->allocation.flags & (CLC_KERNEL_ACCESS | CL_MEM_USE_HOST_PTR), size,
                       (uint8_t *)array + resident->allocation.alignment, error);
    if (object)
        *error = clSetMemObjectDestructorCallback(object, free_array, array);
    else
        free(array);
    return object;
}

static clc_status allocate(struct clc_resident *resident)
{
    struct clc_place *place = resident->place;
    const struct clc_allocation *allocation = &resident->allocation;
    size_t size = allocation->size + 2 * resident->key.guard;
    if (allocation->kind == CLC_ALLOCATION_PIPE)
        return allocate_pipe(resident);
    if (allocation->kind == CLC_ALLOCATION_IMAGE) {
        resident->home = CLC_HOME_IMAGE;
        return clc_image_create(place, &allocation->image, allocation->flags, NULL,
                                &resident->object);
    }
    if (clc_allocation_is_shared(allocation)) {
        if (pin(resident))
            return clc_ok();
        bool usm = allocation->kind != CLC_ALLOCATION_SVM && place->usm.copy;
        return usm ? allocate_usm(resident, size) : allocate_svm(resident, size);
    }
    cl_int error = CL_SUCCESS;
    resident->home = CLC_HOME_BUFFER;
    resident->object = is_misaligned(resident)
                           ? create_misaligned(resident, size, &error)
                           : clCreateBuffer(place->context, allocation->flags & CLC_KERNEL_ACCESS,
                                            size, NULL, &error);
    if (error != CL_SUCCESS && size > place->target->max_allocation)
        return clc_fail(CLC_UNSUPPORTED, "it needs a buffer of %zu bytes, and %s allows %" PRIu64,
                        size, place->target->name, place->target->max_allocation);
    return clc_cl_status(error, "clCreateBuffer");
}

clc_status clc_resident_renew(struct clc_resident *resident)
{
    free_memory(resident);
    resident->last_user = 0;
    return allocate(resident);
}

struct clc_resident *clc_resident_find(struct clc_place *place,
                                       const struct clc_allocation *allocation, size_t guard_bytes)
{
    struct clc_resident_key key = key_of(place, allocation, guard_bytes);
    struct clc_resident *resident = NULL;
    HASH_FIND_BYHASHVALUE(hh, place->residents, &key, sizeof key, hash_of(key), resident);
    if (resident && resident->users++ == 0)
        leave_idle(resident);
    return resident;
}

clc_status clc_resident_create(struct clc_place *place, const struct clc_allocation *allocation,
                               size_t guard_bytes, struct clc_resident **resident)
{
    struct clc_resident *made = calloc(1, sizeof *made);
    if (!made)
        return clc_no_memory();
    *made = (struct clc_resident){.key = key_of(place, allocation, guard_bytes),
                                  .place = place,
                                  .allocation = *allocation,
                                  .blank = true,
                                  .users = 1};
    clc_status status = allocate(made);
    if (!clc_failed(status)) {
        made->chunks = calloc(clc_chunk_count(allocation->size) + 1, sizeof *made->chunks);
        if (made->chunks)
            HASH_ADD_BYHASHVALUE(hh, place->residents, key, sizeof made->key, hash_of(made->key),
                                 made);
        if (made->hh.tbl) {
            place->resident_bytes += allocation->size;
            *resident = made;
            return clc_ok();
        }
        status = clc_no_memory();
    }
    free_memory(made);
    free(made->chunks);
    free(made);
    return status;
}

void clc_resident_release(struct clc_resident *resident)
{
    if (!resident || --resident->users > 0)
        return;
    DL_APPEND(resident->place->idle, resident);
    resident->place->idle_count++;
}
