/* Inside the OpenCL backend: what its files share. backend.h says what the table's functions do. */
#ifndef CLC_REPLAY_BACKENDS_OPENCL_OPENCL_H
#define CLC_REPLAY_BACKENDS_OPENCL_OPENCL_H

#include "base/dictionary.h"
#include "replay/engine/backend.h"

#include <CL/cl_ext.h>
#include <CL/cl_icd.h>

/* The flags that matter to a kernel. The others are about the host. */
#define CLC_KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

/* The loader's functions, once devices have been listed. */
extern cl_icd_dispatch clc_cl;

/* A target's handle. */
struct clc_opencl_device {
    cl_platform_id platform;
    cl_device_id id;
    const char *extensions;
    cl_device_svm_capabilities svm;
    cl_ulong max_allocation;
};

/* All NULL where the device lacks cl_intel_unified_shared_memory. */
struct clc_usm {
    clHostMemAllocINTEL_fn host_alloc;
    clDeviceMemAllocINTEL_fn device_alloc;
    clSharedMemAllocINTEL_fn shared_alloc;
    clMemBlockingFreeINTEL_fn free;
    clEnqueueMemcpyINTEL_fn copy;
    clSetKernelArgMemPointerINTEL_fn set_argument;
};

/* An open device. */
struct clc_opencl {
    const struct clc_target *target;
    struct clc_opencl_device device;
    struct clc_reader *reader;
    cl_context context;
    cl_command_queue queue, device_queue;
    struct clc_usm usm;
    bool reaches_host_memory; /* kernels can use any address of this process */
    struct clc_dictionary pages;
    struct {
        cl_program program;
        cl_kernel kernel;
        cl_mem buffer;
        size_t size;
    } flusher;
};

enum clc_storage {
    CLC_STORAGE_OBJECT, /* a buffer, an image or a pipe */
    CLC_STORAGE_PAGES,  /* of this process, at the recorded address */
    CLC_STORAGE_SVM,
    CLC_STORAGE_USM,
};

/* A memory's handle. It has an object or a pointer. */
struct clc_opencl_memory {
    enum clc_storage storage;
    cl_mem object;
    uint8_t *pointer;
    struct clc_view *views;
};

struct clc_opencl_kernel {
    cl_kernel kernel;
    const struct clc_bind_request *request;
    struct clc_binding { /* what was made for each argument */
        cl_mem buffer, image;
        cl_sampler sampler;
        cl_command_queue queue;
    } bindings[];
};

static inline struct clc_opencl_memory *clc_opencl_memory(const struct clc_memory *memory)
{
    return memory->handle;
}

clc_status clc_opencl_list(const char *driver, struct clc_targets *targets);
clc_status clc_opencl_allocate(void *context, struct clc_memory *memory, uint64_t wanted);
void clc_opencl_release_memory(void *context, struct clc_memory *memory);
clc_status clc_opencl_read(void *context, const struct clc_memory *memory, uint64_t offset,
                           size_t size, void *data);
clc_status clc_opencl_write(void *context, const struct clc_memory *memory, uint64_t offset,
                            size_t size, const void *data);
clc_status clc_opencl_copy(void *context, const struct clc_memory *to,
                           const struct clc_memory *from);
clc_status clc_opencl_build(void *context, const struct clc_build_request *request, void **program);
clc_status clc_opencl_bind(void *context, void *program, const struct clc_bind_request *request,
                           void **kernel);
void clc_opencl_release_kernel(void *context, void *kernel);
clc_status clc_opencl_run(void *context, void *kernel, const struct clc_launch *launch,
                          uint64_t *ns);
clc_status clc_opencl_limits(void *context, void *kernel, struct clc_limits *limits);
clc_status clc_opencl_flush_caches(void *context);
void clc_opencl_release_flusher(struct clc_opencl *cl);
extern const struct clc_backend clc_opencl_backend;
extern const struct clc_trace_backend clc_opencl_trace;

/* Does not wait. `gate` and `event` may be NULL. */
CLC_CHECKED clc_status clc_opencl_enqueue(const struct clc_opencl *cl, cl_command_queue queue,
                                          cl_kernel kernel, const struct clc_launch *launch,
                                          cl_event gate, cl_event *event);
/* Fills `clc_cl`. */
CLC_CHECKED clc_status clc_opencl_load(void);
/* Loads that driver and hides every other from the loader. It changes the environment, so call it
 * before OpenCL starts, in a process with one thread. */
CLC_CHECKED clc_status clc_opencl_load_driver(const char *file, const char *cache);
/* Success, or CLC_RUNTIME with a text such as "clCreateBuffer failed with CL_INVALID_VALUE". */
CLC_CHECKED clc_status clc_cl_status(cl_int error, const char *function);
#define CLC_CL(function, ...) clc_cl_status(clc_cl.function(__VA_ARGS__), #function)
bool clc_opencl_has_extension(const struct clc_target *target, const char *name);
bool clc_opencl_is_pocl(const struct clc_target *target);

/* The memory object for these of its allocation's bytes: itself, a sub-buffer, or a buffer over
 * SVM. An image or a pipe is always itself. The caller releases it. */
CLC_CHECKED clc_status clc_opencl_view(const struct clc_opencl *cl, const struct clc_memory *memory,
                                       uint64_t offset, uint64_t size, cl_mem *object);
void clc_opencl_release_views(struct clc_opencl_memory *memory);
/* An image of its own, or with `parent` a view of a buffer or of another image. */
CLC_CHECKED clc_status clc_opencl_image(const struct clc_opencl *cl, const struct clc_image *image,
                                        cl_mem_flags flags, cl_mem parent, cl_mem *object);
struct clc_builder {
    const struct clc_opencl *cl;
    const struct clc_build_request *request;
    struct clc_arena arena;
    size_t units; /* of a linked program, so far */
};

/* Loads the build's IL, binary or built-in kernels, or fails. */
CLC_CHECKED clc_status clc_load_program(struct clc_builder *builder, const struct clc_build *build,
                                        cl_program *program);
/* Loads the binary that the recorded device made of the build. */
CLC_CHECKED clc_status clc_load_recorded_binary(struct clc_builder *builder,
                                                const struct clc_build *build, cl_program *program);

/* Refuses a changed kernel that no longer takes the recorded arguments. */
CLC_CHECKED clc_status clc_opencl_check_signature(cl_kernel kernel,
                                                  const struct clc_launch_view *view);
/* Appends `recorded`, less its -I options, whose folders were another machine's, and less the
 * options of a vendor other than the target's. */
void clc_adapt_options(const char *recorded, const struct clc_target *target,
                       struct clc_buffer *out);

/* `table` starts as all zero, and counts the users of pages that allocations start or end in.
 * NULL where this process has something else there. */
uint8_t *clc_pages_map(struct clc_dictionary *table, uint64_t address, uint64_t size);
void clc_pages_unmap(struct clc_dictionary *table, uint64_t address, uint64_t size);

#endif
