#include "replay/engine/resident.h"

#include "replay/worker/worker.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#define MAX_IDLE_COUNT 1024
#define MAX_KEPT_BYTES ((uint64_t)2 << 30)
#define GUARD_ALIGNMENT ((size_t)4096)

static struct clc_resident_key key_of(const struct clc_context *context,
                                      const struct clc_allocation *allocation, size_t guard_bytes)
{
    size_t unit =
        context->target->alignment > GUARD_ALIGNMENT ? context->target->alignment : GUARD_ALIGNMENT;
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
    if (resident->memory.allocation)
        resident->context->backend->release_memory(resident->context->handle, &resident->memory);
    resident->memory = (struct clc_memory){0};
}

static void leave_idle(struct clc_resident *resident)
{
    DL_DELETE(resident->context->idle, resident);
    resident->context->idle_count--;
}

static void evict(struct clc_resident *resident)
{
    struct clc_context *context = resident->context;
    leave_idle(resident);
    HASH_DEL(context->residents, resident);
    context->resident_bytes -= resident->allocation.size;
    free_memory(resident);
    free(resident->chunks);
    free(resident);
}

void clc_residents_trim(struct clc_context *context, uint64_t bytes)
{
    uint64_t half = context->target->memory_size / 2;
    /* A framework's launches go round all of its pool. */
    uint64_t budget = half < MAX_KEPT_BYTES || context->backend->granule ? half : MAX_KEPT_BYTES;
    struct clc_resident *resident, *following;
    DL_FOREACH_SAFE (context->idle, resident, following) {
        if (context->idle_count <= MAX_IDLE_COUNT && context->resident_bytes + bytes <= budget)
            break;
        evict(resident);
    }
}

void clc_residents_drop(struct clc_context *context)
{
    struct clc_resident *resident, *following;
    DL_FOREACH_SAFE (context->idle, resident, following)
        evict(resident);
}

void clc_residents_distrust(struct clc_context *context)
{
    for (struct clc_resident *resident = context->residents; resident; resident = resident->hh.next)
        resident->scanned = false;
}

/* The app may have got these addresses from an allocation that it had freed, or used them from
 * another device, which then has their whole granules. */
static void vacate(const struct clc_context *own, const struct clc_allocation *wanted)
{
    for (struct clc_context *context = own->session->contexts; context; context = context->next) {
        uint64_t margin = context == own ? 0 : own->backend->granule;
        struct clc_resident *other, *following;
        DL_FOREACH_SAFE (context->idle, other, following)
            if (other->memory.address && !clc_resident_has_moved(other) &&
                other->allocation.address < wanted->address + wanted->size + margin &&
                wanted->address < other->allocation.address + other->allocation.size + margin)
                evict(other);
    }
}

static clc_status allocate(struct clc_resident *resident)
{
    struct clc_context *context = resident->context;
    const struct clc_allocation *allocation = &resident->allocation;
    uint64_t guard = resident->key.guard;
    struct clc_memory memory = {
        .allocation = allocation, .guard = guard, .size = allocation->size + 2 * guard};
    bool stays =
        clc_allocation_has_address(allocation) && !guard && !context->session->options.relocate;
    if (stays)
        vacate(context, allocation);
    clc_status status =
        context->backend->allocate(context->handle, &memory, stays ? allocation->address : 0);
    /* Other programs may have filled the device. */
    if (clc_failed(status) && context->backend->granule && context->idle) {
        clc_residents_drop(context);
        return allocate(resident);
    }
    CLC_TRY(status);
    resident->memory = memory;
    if (stays && clc_resident_has_moved(resident) && context->backend->granule &&
        clc_worker_try_afresh())
        return clc_fail(CLC_RUNTIME, "its memory cannot have the recorded address");
    return clc_ok();
}

clc_status clc_resident_renew(struct clc_resident *resident)
{
    free_memory(resident);
    resident->last_user = 0;
    return allocate(resident);
}

struct clc_resident *clc_resident_find(struct clc_context *context,
                                       const struct clc_allocation *allocation, size_t guard_bytes)
{
    struct clc_resident_key key = key_of(context, allocation, guard_bytes);
    struct clc_resident *resident = NULL;
    HASH_FIND_BYHASHVALUE(hh, context->residents, &key, sizeof key, hash_of(key), resident);
    if (resident && resident->users++ == 0)
        leave_idle(resident);
    return resident;
}

clc_status clc_resident_create(struct clc_context *context, const struct clc_allocation *allocation,
                               size_t guard_bytes, struct clc_resident **resident)
{
    const char *symbol = allocation->symbol ? allocation->symbol : "";
    struct clc_resident *made = calloc(1, sizeof *made + strlen(symbol) + 1);
    if (!made)
        return clc_no_memory();
    *made = (struct clc_resident){.key = key_of(context, allocation, guard_bytes),
                                  .context = context,
                                  .allocation = *allocation,
                                  .blank = true,
                                  .users = 1};
    made->allocation.symbol = memcpy(made + 1, symbol, strlen(symbol) + 1);
    clc_status status = allocate(made);
    if (!clc_failed(status)) {
        size_t count = clc_chunk_count(allocation->size);
        made->chunks = calloc(count + 1, sizeof *made->chunks + sizeof *made->pointers);
        made->pointers = made->chunks ? (uint8_t *)(made->chunks + count) : NULL;
        if (made->chunks)
            HASH_ADD_BYHASHVALUE(hh, context->residents, key, sizeof made->key, hash_of(made->key),
                                 made);
        if (made->hh.tbl) {
            context->resident_bytes += allocation->size;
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
    DL_APPEND(resident->context->idle, resident);
    resident->context->idle_count++;
}

static clc_status move(struct clc_resident *resident, int64_t offset, size_t size, void *to,
                       const void *from)
{
    const struct clc_context *context = resident->context;
    const struct clc_memory *memory = &resident->memory;
    uint64_t start = memory->guard + (uint64_t)offset;
    if (start > memory->size || size > memory->size - start ||
        resident->allocation.kind == CLC_ALLOCATION_PIPE)
        return clc_fail(CLC_INVALID, "a transfer lies outside its allocation");
    if (size == 0)
        return clc_ok();
    return to ? context->backend->read(context->handle, memory, start, size, to)
              : context->backend->write(context->handle, memory, start, size, from);
}

clc_status clc_resident_read(struct clc_resident *resident, int64_t offset, size_t size, void *data)
{
    return move(resident, offset, size, data, NULL);
}

clc_status clc_resident_write(struct clc_resident *resident, int64_t offset, size_t size,
                              const void *data)
{
    resident->scanned = resident->blank = false;
    return move(resident, offset, size, NULL, data);
}
