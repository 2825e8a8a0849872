#include "replay/backends/opencl/pages.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <uthash.h>

struct clc_page {
    uint64_t address;
    size_t users;
    UT_hash_handle hh;
};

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

static void *pointer_to(uint64_t address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static bool map_at(uint64_t address, uint64_t size)
{
    /* Kernels before Linux 4.17 ignore the flag, and take the address as a hint. */
    void *mapped = mmap(pointer_to(address), size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (mapped != MAP_FAILED && mapped != pointer_to(address))
        munmap(mapped, size);
    return mapped == pointer_to(address);
}

static bool hold_page(struct clc_page **table, uint64_t address, uint64_t size)
{
    struct clc_page *page = NULL;
    HASH_FIND(hh, *table, &address, sizeof address, page);
    if (page) {
        page->users++;
        return true;
    }
    if (!map_at(address, size))
        return false;
    page = calloc(1, sizeof *page);
    if (page) {
        *page = (struct clc_page){.address = address, .users = 1};
        HASH_ADD(hh, *table, address, sizeof address, page);
        if (page->hh.tbl)
            return true;
    }
    free(page);
    munmap(pointer_to(address), size);
    return false;
}

static void release_page(struct clc_page **table, uint64_t address, uint64_t size)
{
    struct clc_page *page = NULL;
    HASH_FIND(hh, *table, &address, sizeof address, page);
    if (!page || --page->users > 0)
        return;
    HASH_DEL(*table, page);
    free(page);
    munmap(pointer_to(address), size);
}

uint8_t *clc_pages_map(struct clc_page **table, uint64_t address, uint64_t size)
{
    if (size == 0 || address + size < address)
        return NULL;
    struct extent extent = extent_of(address, size);
    if (extent.first == 0 || !hold_page(table, extent.first, extent.page_size))
        return NULL;
    if (hold_page(table, extent.last, extent.page_size)) {
        if (extent.inner_size == 0 || map_at(extent.first + extent.page_size, extent.inner_size))
            return pointer_to(address);
        release_page(table, extent.last, extent.page_size);
    }
    release_page(table, extent.first, extent.page_size);
    return NULL;
}

void clc_pages_unmap(struct clc_page **table, uint64_t address, uint64_t size)
{
    struct extent extent = extent_of(address, size);
    if (extent.inner_size)
        munmap(pointer_to(extent.first + extent.page_size), extent.inner_size);
    release_page(table, extent.first, extent.page_size);
    release_page(table, extent.last, extent.page_size);
}
