/* Reserves the addresses that a capture's memory had. They belong to the process, so all of its
 * devices share them. */
#include "base/sort.h"
#include "replay/backends/cuda/state.h"

#include <sys/mman.h>

/* The driver takes a wanted address as a hint, and follows it for whole runs of this size. */
#define RUN_ALIGNMENT ((uint64_t)32 << 20)
#define DRIVER_ROOM ((uint64_t)8 << 30) /* for what it and the worker will map for themselves */
#define ADDRESS_LIMIT ((uint64_t)1 << 57)

static struct clc_address_map reserved; /* from the driver */
static unsigned users;

/* The set of the whole runs around each allocation that has an address. */
static void list_runs(struct clc_reader *reader, struct clc_buffer *runs)
{
    struct clc_arena arena = {0};
    struct clc_buffer list = {0};
    struct clc_allocation record;
    for (uint64_t id = 0;
         clc_reader_next_id(reader, CLC_RECORD_ALLOCATION, id, &id) && id < UINT64_MAX; id++) {
        clc_arena_reset(&arena);
        if (clc_failed(clc_reader_find(reader, CLC_RECORD_ALLOCATION, id, &arena, &record)) ||
            record.address < RUN_ALIGNMENT || record.address >= ADDRESS_LIMIT ||
            record.size > CLC_MAX_CONTENT_SIZE)
            continue;
        uint64_t first = round_down(record.address, RUN_ALIGNMENT);
        uint64_t end = round_down(record.address + record.size + RUN_ALIGNMENT - 1, RUN_ALIGNMENT);
        clc_buffer_append(&list, &(struct clc_span){first, end - first}, sizeof(struct clc_span));
    }
    clc_sort(&list, sizeof(struct clc_span), clc_by_first_number);
    for (size_t i = 0; i < clc_span_count(&list); i++)
        clc_spans_add(runs, clc_spans(&list)[i].offset, clc_spans(&list)[i].size);
    clc_arena_free(&arena);
    clc_buffer_free(&list);
}

/* Takes each run whole, or else as much of it as can be had. False: some of it cannot. */
static bool take_runs(struct clc_reader *reader, bool (*take)(uint64_t address, uint64_t size))
{
    struct clc_buffer runs = {0};
    bool whole = true;
    list_runs(reader, &runs);
    for (size_t i = 0; i < clc_span_count(&runs); i++) {
        uint64_t at = clc_spans(&runs)[i].offset, end = at + clc_spans(&runs)[i].size;
        for (uint64_t size = end - at; at < end;) {
            bool taken = take(at, size);
            if (!taken && size > RUN_ALIGNMENT) {
                size = round_down(size / 2, RUN_ALIGNMENT);
                continue;
            }
            whole &= taken;
            at += size;
            size = end - at;
        }
    }
    clc_buffer_free(&runs);
    return whole;
}

static void *map_nothing(uint64_t hint, uint64_t size)
{
    return mmap(clc_as_pointer(hint), size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                -1, 0);
}

static bool is_free(uint64_t address, uint64_t size)
{
    void *given = map_nothing(address, size);
    munmap(given, size);
    return given == clc_as_pointer(address);
}

/* The driver never gives out an address that was mapped when it started, even if that is gone. So
 * nothing can hold one for it. */
bool clc_cuda_has_addresses(struct clc_reader *reader)
{
    void *drivers = map_nothing(0, DRIVER_ROOM);
    bool has_all = take_runs(reader, is_free);
    munmap(drivers, DRIVER_ROOM);
    return has_all;
}

static bool reserve(uint64_t address, uint64_t size)
{
    CUdeviceptr given;
    if (clc_address_map_overlaps(&reserved, address, size))
        return false;
    if (clc_cu.cuMemAddressReserve(&given, size, 0, address, 0) != CUDA_SUCCESS)
        return false;
    if (given == address && clc_address_map_add(&reserved, address, size, &reserved))
        return true;
    clc_cu.cuMemAddressFree(given, size);
    return false;
}

void clc_cuda_reserve(struct clc_reader *reader)
{
    if (users++ == 0)
        take_runs(reader, reserve);
}

uint64_t clc_cuda_reserved_from(uint64_t address)
{
    const struct clc_address_range *run = clc_address_map_pointee(&reserved, address);
    return run ? run->address + run->size - address : 0;
}

static void free_run(const struct clc_address_range *run, void *unused)
{
    (void)unused;
    clc_cu.cuMemAddressFree(run->address, run->size);
}

void clc_cuda_unreserve(void)
{
    if (--users)
        return;
    clc_address_map_each(&reserved, free_run, NULL);
    clc_address_map_free(&reserved);
}
