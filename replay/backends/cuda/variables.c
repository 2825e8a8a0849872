#include "replay/backends/cuda/variables.h"

#include <stdlib.h>
#include <sys/param.h>

/* A quick search looks in allocations of up to the first size, until they come to the second. */
#define MAX_SEARCHED_SIZE ((uint64_t)16 << 20)
#define MAX_SEARCHED_SUM ((uint64_t)64 << 20)

/* A word that the driver filled in when it loaded the module: a pointer to a function, a string or
 * a constant, say. */
struct link {
    uint64_t place, value;
};

static CUdeviceptr start_of(const struct clc_memory *memory)
{
    return memory->address + memory->guard;
}

/* 0 where it is no variable of this module. */
static CUdeviceptr own_address(const struct cuda_module *module, const struct clc_memory *memory)
{
    const struct clc_allocation *variable = memory->allocation;
    CUdeviceptr address;
    size_t size;
    return variable->call == module->call && variable->symbol && *variable->symbol &&
                   clc_cu.cuModuleGetGlobal_v2(&address, &size, module->handle, variable->symbol) ==
                       CUDA_SUCCESS &&
                   size == variable->size
               ? address
               : 0;
}

static clc_status copy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    CU_TRY(cuMemcpy(to, from, size), "copy a module's variable");
    return clc_cuda_status(clc_cu.cuCtxSynchronize(), "copy a module's variable");
}

static bool are_near(uint64_t word, uint64_t address)
{
    return word >> 32 && (word ^ address) >> 40 == 0;
}

static clc_status find_links(struct cuda_module *module, CUdeviceptr own, uint64_t size)
{
    if (size > MAX_SEARCHED_SIZE || clc_address_map_find(&module->seen, own))
        return clc_ok();
    uint64_t *words = clc_address_map_add(&module->seen, own, size, module) ? malloc(size) : NULL;
    clc_status status = words ? copy((uintptr_t)words, own, size) : clc_no_memory();
    for (size_t i = 0; !clc_failed(status) && i < size / sizeof *words; i++)
        if (are_near(words[i], own))
            clc_buffer_append(&module->links, &(struct link){own + i * sizeof *words, words[i]},
                              sizeof(struct link));
    free(words);
    return clc_failed(status) ? status : clc_buffer_status(&module->links);
}

static bool is_restored(const struct clc_bind_request *request, uint64_t address)
{
    const struct clc_memory *memory;
    for (size_t at = 0; (memory = clc_cuda_next_memory(request, &at));)
        if (address - memory->address <= memory->size)
            return true;
    return false;
}

/* What the app had in a link's place meant the same there, unless it leads to restored memory. */
static clc_status add_links(const struct cuda_module *module,
                            const struct clc_bind_request *request, const struct clc_memory *memory,
                            CUdeviceptr own, struct clc_relocation *moved)
{
    const struct link *links = (const void *)module->links.data;
    for (size_t i = 0; i < module->links.size / sizeof *links; i++) {
        uint64_t offset = links[i].place - own, recorded;
        if (offset >= memory->allocation->size)
            continue;
        CLC_TRY(copy((uintptr_t)&recorded, start_of(memory) + offset, sizeof recorded));
        if (are_near(recorded, memory->allocation->address) && !is_restored(request, recorded))
            CLC_TRY(clc_relocation_add(moved, recorded, links[i].value, 1));
    }
    return clc_ok();
}

static clc_status translate_piece(CUdeviceptr start, size_t size,
                                  const struct clc_relocation *moved,
                                  __typeof__(clc_relocate) *relocate)
{
    void *bytes = malloc(size);
    clc_status status = bytes ? copy((uintptr_t)bytes, start, size) : clc_no_memory();
    if (!clc_failed(status) && relocate(moved, bytes, size))
        status = copy(start, (uintptr_t)bytes, size);
    free(bytes);
    return status;
}

static clc_status translate(const struct clc_bind_request *request, struct cuda_search *search,
                            const struct clc_relocation *moved, __typeof__(clc_relocate) *relocate)
{
    const struct clc_memory *memory;
    uint64_t sum = 0;
    for (size_t at = 0; moved->moved && (memory = clc_cuda_next_memory(request, &at));) {
        const struct clc_allocation *allocation = memory->allocation;
        bool is_variable = allocation->symbol && *allocation->symbol;
        if (!clc_allocation_has_address(allocation))
            continue;
        bool skips =
            !search->is_whole && (allocation->size > MAX_SEARCHED_SIZE ||
                                  (!is_variable && (sum += allocation->size) > MAX_SEARCHED_SUM));
        search->has_skipped |= skips;
        for (uint64_t done = 0; !skips && done < allocation->size; done += MAX_SEARCHED_SIZE)
            CLC_TRY(translate_piece(start_of(memory) + done,
                                    MIN(allocation->size - done, MAX_SEARCHED_SIZE), moved,
                                    relocate));
    }
    return clc_ok();
}

static clc_status copy_all(const struct cuda_module *module, const struct clc_bind_request *request,
                           bool to_module)
{
    const struct clc_memory *memory;
    for (size_t at = 0; (memory = clc_cuda_next_memory(request, &at));) {
        CUdeviceptr own = own_address(module, memory), restored = start_of(memory);
        if (own)
            CLC_TRY(copy(to_module ? own : restored, to_module ? restored : own,
                         memory->allocation->size));
    }
    return clc_ok();
}

clc_status clc_cuda_lend_variables(struct cuda_module *module,
                                   const struct clc_bind_request *request,
                                   struct cuda_search *search, struct clc_relocation *moved)
{
    const struct clc_memory *memory;
    for (size_t at = 0; (memory = clc_cuda_next_memory(request, &at));) {
        CUdeviceptr own = own_address(module, memory);
        if (!own)
            continue;
        CLC_TRY(find_links(module, own, memory->allocation->size));
        CLC_TRY(add_links(module, request, memory, own, moved));
        CLC_TRY(clc_relocation_add(moved, start_of(memory), own, memory->allocation->size));
    }
    CLC_TRY(translate(request, search, moved, clc_relocate));
    return copy_all(module, request, true);
}

clc_status clc_cuda_return_variables(const struct cuda_module *module,
                                     const struct clc_bind_request *request,
                                     struct cuda_search *search, const struct clc_relocation *moved)
{
    CLC_TRY(copy_all(module, request, false));
    return translate(request, search, moved, clc_relocate_back);
}
