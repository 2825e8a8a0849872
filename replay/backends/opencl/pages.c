/* Inside the replay library: maps memory at the addresses that SVM allocations had when they were
 * recorded. Small allocations may share a page. */
#include "replay/backends/opencl/opencl.h"

#include <sys/mman.h>
#include <unistd.h>

struct extent {
    uint64_t page_size, first, last; /* the addresses of the first and the last page */
    uint64_t inner_size;             /* of the pages between them */
};

static struct extent extent_of(uint64_t address, uint64_t size)
{
    struct extent extent = {.page_size = (uint64_t)sysconf(_SC_PAGESIZE)};
    extent.first = address - address % extent.page_size;
    extent.last = (address + size - 1) - (address + size - 1) % extent.page_size;
    if (extent.last > extent.first)
        extent.inner_size = extent.last - extent.first - extent.page_size;
    return extent;
}

static bool map_at(uint64_t address, uint64_t size)
{
    /* Kernels before Linux 4.17 ignore the flag, and take the address as a hint. */
    void *mapped = mmap(clc_as_pointer(address), size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (mapped != MAP_FAILED && mapped != clc_as_pointer(address))
        munmap(mapped, size);
    return mapped == clc_as_pointer(address);
}

static bool hold_page(struct clc_dictionary *table, uint64_t address, uint64_t size)
{
    table->value_size = sizeof(size_t);
    size_t *users = clc_dictionary_add(table, &address, sizeof address);
    if (!users || (!*users && !map_at(address, size)))
        return false;
    ++*users;
    return true;
}

static void release_page(struct clc_dictionary *table, uint64_t address, uint64_t size)
{
    size_t *users = clc_dictionary_find(table, &address, sizeof address);
    if (--*users == 0)
        munmap(clc_as_pointer(address), size);
}

uint8_t *clc_pages_map(struct clc_dictionary *table, uint64_t address, uint64_t size)
{
    if (size == 0 || address + size < address)
        return NULL;
    struct extent extent = extent_of(address, size);
    if (extent.first == 0 || !hold_page(table, extent.first, extent.page_size))
        return NULL;
    if (hold_page(table, extent.last, extent.page_size)) {
        if (extent.inner_size == 0 || map_at(extent.first + extent.page_size, extent.inner_size))
            return clc_as_pointer(address);
        release_page(table, extent.last, extent.page_size);
    }
    release_page(table, extent.first, extent.page_size);
    return NULL;
}

void clc_pages_unmap(struct clc_dictionary *table, uint64_t address, uint64_t size)
{
    struct extent extent = extent_of(address, size);
    if (extent.inner_size)
        munmap(clc_as_pointer(extent.first + extent.page_size), extent.inner_size);
    release_page(table, extent.first, extent.page_size);
    release_page(table, extent.last, extent.page_size);
}
