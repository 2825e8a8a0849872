/* Helpers for shared virtual memory. It gets its recorded addresses where the device can use any of
 * the host's. Elsewhere every aligned 64-bit word that points into it is translated on the way in,
 * and back on the way out. */
#ifndef SVM_H
#define SVM_H

#include "support.h"

struct region {
    uint64_t recorded, actual, size;
};

static struct region *regions;
static size_t region_count;

#ifdef __linux__
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* PoCL's CPU kernels are threads of this process, whether or not it claims system SVM. */
static inline int reaches_host_memory(void)
{
    cl_device_svm_capabilities svm = 0;
    cl_device_type type = 0;
    char version[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    return svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM ||
           (svm && type & CL_DEVICE_TYPE_CPU && strstr(version, "PoCL"));
}

static inline char *map_at(uint64_t address, size_t size)
{
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t first = address / page, end = (address + size + page - 1) / page;
    /* Its first and last pages may be another region's too. */
    for (const struct region *r = regions; r < regions + region_count; r++) {
        if (r->actual == r->recorded && r->actual < address &&
            (r->actual + r->size - 1) / page == first)
            first++;
        if (r->actual == r->recorded && r->actual > address && r->actual / page == end - 1)
            end--;
    }
    void *wanted = (void *)(uintptr_t)(first * page), *got = wanted;
    int zero = open("/dev/zero", O_RDWR);
    if (first < end)
        got = mmap(wanted, (end - first) * page, PROT_READ | PROT_WRITE, MAP_PRIVATE, zero, 0);
    close(zero);
    return got == wanted ? (char *)(uintptr_t)address : NULL;
}
#else
#define reaches_host_memory() 0
#define map_at(address, size) NULL
#endif

static inline char *allocate_svm(size_t size, cl_svm_mem_flags flags, cl_uint alignment,
                                 uint64_t recorded_address)
{
    char *memory = reaches_host_memory() ? map_at(recorded_address, size) : NULL;
    if (!memory)
        memory = clSVMAlloc(context, flags, size, alignment);
    struct region *more = realloc(regions, (region_count + 1) * sizeof *regions);
    check(memory && more ? CL_SUCCESS : CL_OUT_OF_RESOURCES, "clSVMAlloc");
    regions = more;
    regions[region_count++] = (struct region){recorded_address, (uintptr_t)memory, size};
    return memory;
}

static inline uint64_t translate_word(uint64_t word, int back)
{
    /* A pointer may lie just past a region's end, unless another region starts there. */
    for (uint64_t slack = 0; slack <= 1; slack++) {
        for (const struct region *r = regions; r < regions + region_count; r++) {
            uint64_t offset = word - (back ? r->actual : r->recorded);
            if (offset < r->size + slack)
                return (back ? r->recorded : r->actual) + offset;
        }
    }
    return word;
}

static inline void translate(void *data, size_t size, int back)
{
    for (char *at = data; size >= sizeof(uint64_t);
         at += sizeof(uint64_t), size -= sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        uint64_t translated = translate_word(word, back);
        if (translated != word)
            doubt = "values that look like pointers were translated, and one may be an integer";
        memcpy(at, &translated, sizeof word);
    }
}

/* Call it once all regions are allocated. */
static inline void load_svm(char *memory, const char *file)
{
    size_t size;
    void *data = read_file(file, &size);
    translate(data, size, 0);
    CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, memory, data, size, 0, NULL, NULL));
    free(data);
}

static inline cl_mem buffer_over_svm(char *memory, size_t size)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, memory, &error);
    check(error, "clCreateBuffer");
    return buffer;
}

/* Lets the kernel follow stored pointers. Some CPU runtimes refuse the list, and need none. */
static inline void declare_svm(cl_kernel kernel)
{
    uintptr_t *pointers = allocate(region_count * sizeof *pointers);
    for (size_t i = 0; i < region_count; i++)
        pointers[i] = (uintptr_t)regions[i].actual;
    cl_int error = clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                       region_count * sizeof *pointers, pointers);
    if (error != CL_SUCCESS && !reaches_host_memory())
        fprintf(stderr, "note: clSetKernelExecInfo failed with error %d\n", error);
    free(pointers);
}

static inline int check_svm(char *memory, size_t size, enum element type, const char *file,
                            const char *name)
{
    void *data = allocate(size);
    CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, data, memory, size, 0, NULL, NULL));
    translate(data, size, 1);
    int differs = compare(data, size, type, file, name);
    free(data);
    return differs;
}

#endif
