/* Helpers for shared virtual memory. It gets other addresses than it had in the app, so every
 * aligned 64-bit word that points into it is translated on the way in, and back on the way out. */
#ifndef SVM_H
#define SVM_H

#include "support.h"

struct region {
    uint64_t recorded, actual, size;
};

static struct region *regions;
static size_t region_count;

static inline char *allocate_svm(size_t size, cl_svm_mem_flags flags, uint64_t recorded_address)
{
    char *memory = clSVMAlloc(context, flags, size, 0);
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
        word = translate_word(word, back);
        memcpy(at, &word, sizeof word);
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
    if (error != CL_SUCCESS)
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
