/* The test driver's memory, copies and fills. */
#include "tests/cuda/driver.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define GRANULE ((size_t)2 << 20)
#define BACKING_SIZE ((size_t)256 << 20)
#define FIRST_ADDRESS 0x480000000000ULL

static struct region {
    CUdeviceptr address;
    size_t size;
    char *bytes;
    CUmemorytype type;
    bool reserved; /* its bytes are a part of `backing` */
} regions[1024];
static size_t region_count;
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

void *bytes_at(CUdeviceptr address, size_t size)
{
    struct region region = region_at(address);
    size_t offset = address - region.address;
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
    if (!fits && !region.reserved)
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
            if (!regions[i].reserved)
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
    static size_t used;
    pthread_mutex_lock(&lock);
    size_t offset = (used + alignment - 1) / alignment * alignment;
    used = offset + size;
    pthread_mutex_unlock(&lock);
    return FIRST_ADDRESS + ((CUdeviceptr)getpid() % 1024 << 32) + offset;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size)
{
    if (!size)
        return CUDA_ERROR_INVALID_VALUE;
    *address = fresh_address(size, 512);
    return add((struct region){*address, size, calloc(1, size), .type = CU_MEMORYTYPE_DEVICE});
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
    return add((struct region){(uintptr_t)*memory, size, *memory, .type = CU_MEMORYTYPE_HOST});
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags)
{
    char *bytes = calloc(1, size);
    *address = (uintptr_t)bytes;
    return add((struct region){*address, size, bytes, .type = CU_MEMORYTYPE_DEVICE});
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
    if (!region.size || attribute != CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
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

/* The wanted address is only a hint, which TEST_CUDA_IGNORE_HINTS has it ignore. */
CUresult cuMemAddressReserve(CUdeviceptr *address, size_t size, size_t alignment,
                             CUdeviceptr wanted, unsigned long long flags)
{
    if (size % GRANULE || wanted % GRANULE)
        return CUDA_ERROR_INVALID_VALUE;
    bool granted = wanted && !getenv("TEST_CUDA_IGNORE_HINTS") && !region_at(wanted).size;
    *address = granted ? wanted : fresh_address(size, alignment ? alignment : GRANULE);
    return CUDA_SUCCESS;
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t size)
{
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags)
{
    *handle = size;
    return size % GRANULE ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    return CUDA_SUCCESS;
}

/* Mappings that lie side by side do so here too. */
static char *backing;

__attribute__((constructor)) static void make_backing(void)
{
    backing = mmap(NULL, BACKING_SIZE, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags)
{
    if (size != handle || address % GRANULE || region_at(address).size)
        return CUDA_ERROR_INVALID_VALUE;
    return add((struct region){address, size, backing + address % BACKING_SIZE,
                               CU_MEMORYTYPE_DEVICE, true});
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc *access,
                        size_t count)
{
    return bytes_at(address, size) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemUnmap(CUdeviceptr address, size_t size)
{
    return drop(address);
}

static CUresult run_copy(struct work *work)
{
    memmove((void *)work->words[0], (void *)work->words[1], work->words[2]);
    return CUDA_SUCCESS;
}

/* Memory that the driver does not know is pageable: the call is done with it when it returns. */
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    char *target = region_at(to).size ? bytes_at(to, size) : (char *)to;
    char *source = region_at(from).size ? bytes_at(from, size) : (char *)from;
    if (!target || !source)
        return CUDA_ERROR_INVALID_VALUE;
    char *staged = region_at(from).size ? NULL : memcpy(malloc(size), source, size);
    CUresult result = submit(
        stream, (struct work){run_copy,
                              {(uintptr_t)target, (uintptr_t)(staged ? staged : source), size},
                              .held = staged});
    return result || region_at(to).size ? result : finish();
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    CUresult result = cuMemcpyAsync(to, from, size, NULL);
    return result ? result : finish();
}

#define COPIES(kind, target, source)                                                               \
    CUresult cuMemcpy##kind##_v2(target to, source from, size_t size)                              \
    {                                                                                              \
        return cuMemcpy((CUdeviceptr)to, (CUdeviceptr)from, size);                                 \
    }                                                                                              \
    CUresult cuMemcpy##kind##Async_v2(target to, source from, size_t size, CUstream stream)        \
    {                                                                                              \
        return cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, size, stream);                    \
    }
COPIES(HtoD, CUdeviceptr, const void *)
COPIES(DtoH, void *, CUdeviceptr)
COPIES(DtoD, CUdeviceptr, CUdeviceptr)

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D *copy)
{
    CUresult result = CUDA_SUCCESS;
    for (size_t y = 0; y < copy->Height && !result; y++)
        result = cuMemcpy((uintptr_t)copy->dstHost + y * copy->dstPitch,
                          copy->srcDevice + y * copy->srcPitch, copy->WidthInBytes);
    return result;
}

static CUresult run_fill(struct work *work)
{
    memset((void *)work->words[0], (int)work->words[1], work->words[2]);
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr address, uint8_t value, size_t size, CUstream stream)
{
    void *bytes = bytes_at(address, size);
    return bytes ? submit(stream, (struct work){run_fill, .words = {(uintptr_t)bytes, value, size}})
                 : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemsetD8_v2(CUdeviceptr address, uint8_t value, size_t size)
{
    return cuMemsetD8Async(address, value, size, NULL);
}
