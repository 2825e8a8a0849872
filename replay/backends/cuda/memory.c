/* Puts memory at its recorded address where the driver allows, by mapping it there. Small
 * allocations share a granule, as they did in the app. */
#include "analysis/common/sort.h"
#include "replay/backends/cuda/state.h"

#include <stdlib.h>
#include <sys/param.h>

/* The driver takes a wanted address as a hint, and follows it for whole runs of this size. */
#define RUN_ALIGNMENT ((uint64_t)32 << 20)
#define ALIGNMENT 256 /* of cuMemAlloc() */
#define ADDRESS_LIMIT ((uint64_t)1 << 57)

static uint64_t round_down(uint64_t address, uint64_t unit)
{
    return address / unit * unit;
}

static CUmemAllocationProp on_device(const struct cuda_context *context)
{
    return (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {CU_MEM_LOCATION_TYPE_DEVICE, context->device}};
}

/* The whole runs around each allocation that has an address, in order. */
static void list_runs(struct clc_reader *reader, struct clc_buffer *runs)
{
    struct clc_arena arena = {0};
    struct clc_allocation record;
    for (uint64_t id = 0;
         clc_reader_next_id(reader, CLC_RECORD_ALLOCATION, id, &id) && id < UINT64_MAX; id++) {
        clc_arena_reset(&arena);
        if (clc_failed(clc_reader_find(reader, CLC_RECORD_ALLOCATION, id, &arena, &record)) ||
            record.kind == CLC_ALLOCATION_USM_HOST || record.address < RUN_ALIGNMENT ||
            (record.address | record.size) >= ADDRESS_LIMIT)
            continue;
        uint64_t first = round_down(record.address, RUN_ALIGNMENT);
        uint64_t end = round_down(record.address + record.size + RUN_ALIGNMENT - 1, RUN_ALIGNMENT);
        clc_buffer_append(runs, &(struct clc_span){first, end - first}, sizeof(struct clc_span));
    }
    clc_arena_free(&arena);
    clc_sort(runs, sizeof(struct clc_span), clc_by_first_number);
}

void clc_cuda_reserve(struct cuda_context *context, struct clc_reader *reader)
{
    const CUmemAllocationProp properties = on_device(context);
    struct clc_buffer list = {0};
    if (clc_cu.cuMemGetAllocationGranularity(&context->granule, &properties,
                                             CU_MEM_ALLOC_GRANULARITY_MINIMUM) == CUDA_SUCCESS &&
        context->granule && RUN_ALIGNMENT % context->granule == 0)
        list_runs(reader, &list);
    const struct clc_span *runs = (const void *)list.data;
    for (size_t i = 0, count = list.size / sizeof *runs; i < count;) {
        CUdeviceptr first = runs[i].offset, end = first, given;
        for (; i < count && runs[i].offset <= end; i++)
            end = MAX(end, runs[i].offset + runs[i].size);
        if (clc_cu.cuMemAddressReserve(&given, end - first, 0, first, 0) == CUDA_SUCCESS &&
            (given != first || !clc_address_map_add(&context->runs, first, end - first, context)))
            clc_cu.cuMemAddressFree(given, end - first);
    }
    clc_buffer_free(&list);
}

static void free_run(const struct clc_address_range *run, void *unused)
{
    (void)unused;
    clc_cu.cuMemAddressFree(run->address, run->size);
}

void clc_cuda_unreserve(struct cuda_context *context)
{
    clc_address_map_each(&context->runs, free_run, NULL);
    clc_address_map_free(&context->runs);
}

static void leave_granule(struct cuda_context *context, uint64_t address)
{
    size_t *users = clc_address_map_find(&context->granules, address);
    if (--*users)
        return;
    clc_cu.cuMemUnmap(address, context->granule);
    free(clc_address_map_take(&context->granules, address, 1));
}

static bool map_granule(const struct cuda_context *context, uint64_t address)
{
    const CUmemAllocationProp properties = on_device(context);
    const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle physical;
    if (clc_cu.cuMemCreate(&physical, context->granule, &properties, 0) != CUDA_SUCCESS)
        return false;
    bool mapped = clc_cu.cuMemMap(address, context->granule, 0, physical, 0) == CUDA_SUCCESS &&
                  clc_cu.cuMemSetAccess(address, context->granule, &access, 1) == CUDA_SUCCESS;
    clc_cu.cuMemRelease(physical); /* the mapping keeps it */
    return mapped;
}

static bool join_granule(struct cuda_context *context, uint64_t address)
{
    size_t *users = clc_address_map_find(&context->granules, address);
    if (users)
        return ++*users;
    users = malloc(sizeof *users);
    if (!users || !clc_address_map_add(&context->granules, address, context->granule, users)) {
        free(users);
        return false;
    }
    *users = 1;
    if (map_granule(context, address))
        return true;
    leave_granule(context, address);
    return false;
}

static void leave_granules(struct cuda_context *context, uint64_t address, uint64_t end)
{
    for (uint64_t at = round_down(address, context->granule); at < end; at += context->granule)
        leave_granule(context, at);
}

/* The app may have used an address twice, and only one can have it. */
static bool place(struct cuda_context *context, struct clc_memory *memory, uint64_t address)
{
    const struct clc_address_range *run = clc_address_map_pointee(&context->runs, address);
    if (!run || memory->size > run->address + run->size - address ||
        clc_address_map_overlaps(&context->placed, address, memory->size))
        return false;
    uint64_t end = address + memory->size, at = round_down(address, context->granule);
    while (at < end && join_granule(context, at))
        at += context->granule;
    if (at >= end && clc_address_map_add(&context->placed, address, memory->size, memory))
        return true;
    leave_granules(context, address, at);
    return false;
}

/* The handle is NULL for memory from cuMemAlloc(), which keeps the recorded alignment. Pinned
 * and managed memory becomes the device's. */
clc_status clc_cuda_allocate(void *context, struct clc_memory *memory, uint64_t wanted)
{
    CUdeviceptr address = wanted;
    cuda_enter(context);
    memory->handle = place(context, memory, wanted) ? context : NULL;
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
    clc_address_map_take(&((struct cuda_context *)context)->placed, memory->address, 1);
    leave_granules(context, memory->address, memory->address + memory->size);
}
