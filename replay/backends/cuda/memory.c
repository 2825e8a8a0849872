/* Puts memory at its recorded address where that is reserved, by mapping it there. Small
 * allocations share a granule, as they did in the app. */
#include "replay/backends/cuda/state.h"

#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

#define ALIGNMENT 256 /* of cuMemAlloc() */

/* A granule in which an allocation begins or ends, or those that lie between. */
struct mapping {
    uint64_t address, size;
    CUdevice device;
    size_t users;
    uint64_t last_run;           /* that may use it */
    struct mapping *prev, *next; /* `prev` is NULL unless the device has access to it */
};

static struct clc_address_map mappings, placed;
static struct mapping *accessible;
static uint64_t runs;

static CUresult set_access(struct mapping *mapping, bool allowed)
{
    const CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, mapping->device},
                                    allowed ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                                            : CU_MEM_ACCESS_FLAGS_PROT_NONE};
    if (allowed == (mapping->prev != NULL))
        return CUDA_SUCCESS;
    CUresult result = clc_cu.cuMemSetAccess(mapping->address, mapping->size, &access, 1);
    if (result == CUDA_SUCCESS && allowed) {
        DL_APPEND(accessible, mapping);
    } else if (result == CUDA_SUCCESS) {
        DL_DELETE(accessible, mapping);
        mapping->prev = NULL;
    }
    return result;
}

clc_status clc_cuda_allow(uint64_t address, uint64_t size)
{
    struct mapping *mapping;
    for (uint64_t at = address;
         at < address + size && (mapping = clc_address_map_find(&mappings, at));
         at = mapping->address + mapping->size) {
        mapping->last_run = runs;
        CLC_TRY(clc_cuda_status(set_access(mapping, true), "give the device access to its memory"));
    }
    return clc_ok();
}

clc_status clc_cuda_isolate(const struct clc_bind_request *request)
{
    size_t count = request->view->launch.argument_count;
    runs++;
    for (size_t i = 0; i < count + request->indirect_count; i++) {
        const struct clc_memory *memory =
            i < count ? request->operands[i].memory : request->indirect[i - count];
        if (memory)
            CLC_TRY(clc_cuda_allow(memory->address, memory->size));
    }
    struct mapping *mapping, *next;
    DL_FOREACH_SAFE (accessible, mapping, next)
        if (mapping->last_run != runs)
            CLC_TRY(clc_cuda_status(set_access(mapping, false), "put other memory out of reach"));
    return clc_ok();
}

static void leave(uint64_t address, uint64_t end)
{
    for (uint64_t at = address; at < end;) {
        struct mapping *mapping = clc_address_map_find(&mappings, at);
        at = mapping->address + mapping->size;
        if (--mapping->users)
            continue;
        if (mapping->prev)
            DL_DELETE(accessible, mapping);
        clc_cu.cuMemUnmap(mapping->address, mapping->size);
        free(clc_address_map_take(&mappings, mapping->address, 1));
    }
}

static struct mapping *map(CUdevice device, uint64_t address, uint64_t size)
{
    const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                            .location = {CU_MEM_LOCATION_TYPE_DEVICE, device}};
    CUmemGenericAllocationHandle physical;
    struct mapping *mapping = malloc(sizeof *mapping);
    if (!mapping || clc_cu.cuMemCreate(&physical, size, &properties, 0) != CUDA_SUCCESS) {
        free(mapping);
        return NULL;
    }
    *mapping = (struct mapping){address, size, .device = device};
    bool mapped = clc_cu.cuMemMap(address, size, 0, physical, 0) == CUDA_SUCCESS;
    clc_cu.cuMemRelease(physical); /* the mapping keeps it */
    if (mapped && clc_address_map_add(&mappings, address, size, mapping))
        return mapping;
    if (mapped)
        clc_cu.cuMemUnmap(address, size);
    free(mapping);
    return NULL;
}

/* The mapping that holds `at`, for an allocation that goes on until `end`; or NULL. */
static struct mapping *join(CUdevice device, uint64_t at, uint64_t end)
{
    struct mapping *mapping = clc_address_map_find(&mappings, at);
    uint64_t first = round_down(at, GRANULE), room = clc_cuda_reserved_from(first);
    uint64_t inner = at == first ? round_down(end - at, GRANULE) : 0;
    if (!mapping && room)
        mapping = map(device, first, MIN(room, MAX(inner, GRANULE)));
    if (!mapping || mapping->device != device)
        return NULL;
    mapping->users++;
    return mapping;
}

/* The app may have used an address twice, and only one can have it. */
static bool place(CUdevice device, struct clc_memory *memory, uint64_t address)
{
    uint64_t at = address, end = address + memory->size;
    if (end < address || clc_address_map_overlaps(&placed, address, memory->size))
        return false;
    for (const struct mapping *mapping; at < end && (mapping = join(device, at, end));)
        at = mapping->address + mapping->size;
    if (at >= end && clc_address_map_add(&placed, address, memory->size, &placed))
        return true;
    leave(address, at);
    return false;
}

/* The handle is NULL for memory from cuMemAlloc(), which keeps the recorded alignment. Pinned
 * and managed memory becomes the device's. */
clc_status clc_cuda_allocate(void *context, struct clc_memory *memory, uint64_t wanted)
{
    CUdeviceptr address = wanted;
    cuda_enter(context);
    memory->handle =
        place(((struct cuda_context *)context)->device, memory, wanted) ? context : NULL;
    uint64_t skew = memory->handle ? 0 : (memory->allocation->address - memory->guard) % ALIGNMENT;
    if (!memory->handle)
        CU_TRY(cuMemAlloc_v2(&address, memory->size + skew), "allocate device memory");
    memory->address = address + skew;
    return clc_ok();
}

void clc_cuda_release_memory(void *context, struct clc_memory *memory)
{
    cuda_enter(context);
    if (!memory->handle) {
        clc_cu.cuMemFree_v2(round_down(memory->address, ALIGNMENT));
        return;
    }
    clc_address_map_take(&placed, memory->address, 1);
    leave(memory->address, memory->address + memory->size);
}
