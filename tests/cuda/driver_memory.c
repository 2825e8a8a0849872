/* The test driver's memory. */
#include "tests/cuda/driver.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define GRANULE ((size_t)2 << 20)
#define HOST_ADDRESSES 0x550000000000ULL
#define EVERY_DEVICE (~0U)
#define FIRST_ADDRESS 0x480000000000ULL

static struct region {
    CUdeviceptr address;
    size_t size;
    char *bytes;
    CUmemorytype type;
    bool reserved;   /* its bytes are a part of a reservation's */
    bool borrowed;   /* or they are the app's, or another region's */
    unsigned access; /* a bit for each device */
} regions[1024], reservations[256];
static size_t region_count;
static atomic_bool peers;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct region region_at(CUdeviceptr address)
{
    struct region found = {0};
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < region_count; i++)
        if (address - regions[i].address < regions[i].size)
            found = regions[i];
    pthread_mutex_unlock(&lock);
    return found;
}

bool is_known(CUdeviceptr address)
{
    return region_at(address).size;
}

void *bytes_at(CUdeviceptr address, size_t size)
{
    struct region region = region_at(address);
    size_t offset = address - region.address;
    if (running_device < 0 ? !region.access
                           : !(region.access >> running_device & 1) && (!peers || region.reserved))
        return NULL;
    while (region.reserved && offset + size > region.size &&
           region_at(region.address + region.size).reserved)
        region.size += region_at(region.address + region.size).size;
    return region.size && size <= region.size - offset ? region.bytes + offset : NULL;
}

static CUresult add(struct region region)
{
    pthread_mutex_lock(&lock);
    bool fits = region.bytes && region_count < CLC_COUNT(regions);
    if (fits)
        regions[region_count++] = region;
    pthread_mutex_unlock(&lock);
    if (!fits && !region.reserved && !region.borrowed)
        free(region.bytes);
    return fits ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult drop(CUdeviceptr address)
{
    CUresult result = CUDA_ERROR_INVALID_VALUE;
    finish();
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < region_count && result; i++) {
        if (regions[i].address == address) {
            if (!regions[i].reserved && !regions[i].borrowed)
                free(regions[i].bytes);
            regions[i] = regions[--region_count];
            result = CUDA_SUCCESS;
        }
    }
    pthread_mutex_unlock(&lock);
    return result;
}

/* Addresses differ from one process to the next, and small allocations share a granule. */
static CUdeviceptr fresh_address(size_t size, size_t alignment)
{
    static size_t used[2];
    CUdevice device = current_device();
    pthread_mutex_lock(&lock);
    size_t offset = (used[device] + alignment - 1) / alignment * alignment;
    used[device] = offset + size;
    pthread_mutex_unlock(&lock);
    return FIRST_ADDRESS + ((CUdeviceptr)getpid() % 1024 << 34) + ((CUdeviceptr)device << 33) +
           offset;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size)
{
    if (!size)
        return CUDA_ERROR_INVALID_VALUE;
    *address = fresh_address(size, size < GRANULE ? 512 : GRANULE);
    return add((struct region){*address, size, calloc(1, size), CU_MEMORYTYPE_DEVICE,
                               .access = 1U << current_device()});
}

CUresult cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                            unsigned item_size)
{
    *pitch = (width + 511) / 512 * 512;
    return cuMemAlloc_v2(address, *pitch * height);
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream)
{
    return cuMemAlloc_v2(address, size);
}

CUresult cuMemAllocHost_v2(void **memory, size_t size)
{
    *memory = calloc(1, size);
    return add((struct region){(uintptr_t)*memory, size, *memory, CU_MEMORYTYPE_HOST,
                               .access = EVERY_DEVICE});
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags)
{
    char *bytes = calloc(1, size);
    *address = (uintptr_t)bytes;
    return add(
        (struct region){*address, size, bytes, CU_MEMORYTYPE_DEVICE, .access = EVERY_DEVICE});
}

CUresult cuMemHostRegister_v2(void *memory, size_t size, unsigned flags)
{
    if (size > 1 << 20 && getenv("TEST_CUDA_PINS_LITTLE"))
        return CUDA_ERROR_OUT_OF_MEMORY;
    return add((struct region){(uintptr_t)memory, size, memory, CU_MEMORYTYPE_HOST,
                               .borrowed = true, .access = EVERY_DEVICE});
}

CUresult cuMemHostUnregister(void *memory)
{
    return drop((uintptr_t)memory);
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
    *pool = (CUmemoryPool)reservations;
    return CUDA_SUCCESS;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size, CUmemoryPool pool,
                                 CUstream stream)
{
    return cuMemAlloc_v2(address, size);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream)
{
    return drop(address);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    peers = true;
    return CUDA_SUCCESS;
}

/* No bytes pass between processes: the one that opens a handle gets zeros of the same size. */
CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
    memcpy(handle, &(size_t){region_at(address).size}, sizeof(size_t));
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle_v2(CUdeviceptr *address, CUipcMemHandle handle, CUipcMem_flags flags)
{
    size_t size;
    memcpy(&size, &handle, sizeof size);
    return cuMemAlloc_v2(address, size);
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address)
{
    return drop(address);
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *first, size_t *size, CUdeviceptr address)
{
    struct region region = region_at(address);
    *first = region.address;
    *size = region.size;
    return region.size ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuMemFree_v2(CUdeviceptr address)
{
    return drop(address);
}

CUresult cuMemFreeHost(void *memory)
{
    return drop((uintptr_t)memory);
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr address)
{
    struct region region = region_at(address);
    if (!region.size || is_freed_by_node(address) || attribute != CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
        return CUDA_ERROR_INVALID_VALUE;
    *(CUmemorytype *)data = region.type;
    return CUDA_SUCCESS;
}

CUresult cuMemGetAllocationGranularity(size_t *size, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option)
{
    *size = GRANULE;
    return CUDA_SUCCESS;
}

static char *map_zeros(CUdeviceptr hint, size_t size, int protection)
{
    return mmap((void *)hint, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* The wanted address is only a hint. TEST_CUDA_IGNORE_HINTS has it ignored always, or if that is a
 * path, in the process that makes that file. */
static bool grants(CUdeviceptr wanted, size_t size)
{
    static int ignores = -1;
    const char *setting = getenv("TEST_CUDA_IGNORE_HINTS");
    if (ignores < 0)
        ignores = setting && (*setting != '/' || open(setting, O_CREAT | O_EXCL, 0600) >= 0);
    if (!wanted || ignores || is_known(wanted))
        return false;
    char *given = wanted < HOST_ADDRESSES ? (char *)wanted : map_zeros(wanted, size, PROT_NONE);
    if (given != (char *)wanted)
        munmap(given, size);
    return given == (char *)wanted;
}

static struct region *reservation_at(CUdeviceptr address)
{
    for (size_t i = 0; i < CLC_COUNT(reservations); i++)
        if (address ? address - reservations[i].address < reservations[i].size
                    : !reservations[i].size)
            return &reservations[i];
    return NULL;
}

CUresult cuMemAddressReserve(CUdeviceptr *address, size_t size, size_t alignment,
                             CUdeviceptr wanted, unsigned long long flags)
{
    struct region *reservation = reservation_at(0);
    if (size % GRANULE || wanted % GRANULE || !reservation)
        return CUDA_ERROR_INVALID_VALUE;
    *address = !reservation_at(wanted | 1) && grants(wanted, size)
                   ? wanted
                   : fresh_address(size, alignment ? alignment : GRANULE);
    *reservation =
        (struct region){*address, size, .bytes = map_zeros(0, size, PROT_READ | PROT_WRITE)};
    return CUDA_SUCCESS;
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t size)
{
    struct region *reservation = reservation_at(address);
    if (!reservation)
        return CUDA_ERROR_INVALID_VALUE;
    munmap(reservation->bytes, size);
    if (address >= HOST_ADDRESSES)
        munmap((void *)address, size);
    *reservation = (struct region){0};
    return CUDA_SUCCESS;
}

/* Memory that is mapped twice has the bytes of its first mapping. */
static struct physical {
    size_t size;
    char *bytes;
} physicals[4096];

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags)
{
    static _Atomic size_t count;
    struct physical *made = &physicals[count++ % CLC_COUNT(physicals)];
    *made = (struct physical){.size = size};
    *handle = (uintptr_t)made;
    return size % GRANULE ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags)
{
    struct physical *physical = (struct physical *)handle;
    const struct region *reservation = reservation_at(address);
    if (size != physical->size || address % GRANULE || is_known(address) || !reservation ||
        reservation != reservation_at(address + size - 1))
        return CUDA_ERROR_INVALID_VALUE;
    if (!physical->bytes)
        physical->bytes = reservation->bytes + (address - reservation->address);
    return add(
        (struct region){address, size, physical->bytes, CU_MEMORYTYPE_DEVICE, .reserved = true});
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc *access,
                        size_t count)
{
    size_t found = 0;
    pthread_mutex_lock(&lock);
    for (struct region *region = regions; region < regions + region_count; region++) {
        bool inside = region->reserved && region->address - address < size;
        found += inside ? region->size : 0;
        for (size_t i = 0; inside && i < count; i++)
            region->access = (region->access & ~(1U << access[i].location.id)) |
                             (unsigned)(access[i].flags != 0) << access[i].location.id;
    }
    pthread_mutex_unlock(&lock);
    return found == size ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemUnmap(CUdeviceptr address, size_t size)
{
    return drop(address);
}
