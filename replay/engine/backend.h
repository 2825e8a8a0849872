/* All that replay needs from an API. A backend is one of these tables, and holds no policy: what is
 * restored, relocated, compared or measured is the engine's business. One thread calls it, in the
 * worker, since no vendor's library survives fork(). Each function waits for its work to end. */
#ifndef CLC_REPLAY_ENGINE_BACKEND_H
#define CLC_REPLAY_ENGINE_BACKEND_H

#include "analysis/source/load.h"
#include "format/launch.h"
#include "replay/engine/device.h"

/* An allocation on a device. The engine sets the first three, and the backend the rest. */
struct clc_memory {
    const struct clc_allocation *allocation;
    uint64_t guard;   /* bytes that lie before the allocation's own, and as many after them */
    uint64_t size;    /* with both guard zones; offsets count from the start of the first */
    uint64_t address; /* of offset 0, as a kernel sees it; 0 where kernels get a handle */
    void *handle;
};

static inline bool clc_allocation_has_address(const struct clc_allocation *allocation)
{
    return allocation->kind >= CLC_ALLOCATION_SVM && allocation->kind <= CLC_ALLOCATION_USM_SHARED;
}

static inline void *clc_as_pointer(uint64_t word)
{
    return (void *)(uintptr_t)word; // NOLINT(performance-no-int-to-ptr)
}

struct clc_build_request {
    struct clc_reader *reader;
    uint64_t build;                       /* the id of its record */
    const struct clc_kernel *kernel;      /* that is wanted of it */
    const struct clc_device *recorded;    /* the device that it was built for */
    bool binary;                          /* take the recorded binary, not the source */
    const struct clc_source_edits *edits; /* NULL, unless the backend `compiles` */
    struct clc_buffer *log;               /* gets the compiler's words where it fails */
};

/* An argument, as it is to be passed. `value` has the bytes of a by-value argument or a pointer,
 * edited and relocated, and 8 zeros for NULL; of local memory it has only the size. */
struct clc_operand {
    struct clc_bytes value;
    struct clc_memory *memory; /* of a memory argument */
};

/* All of this lasts until the kernel is released. */
struct clc_bind_request {
    const struct clc_launch_view *view;
    const struct clc_operand *operands; /* one for each argument */
    struct clc_memory **indirect;       /* what it may reach through stored pointers */
    size_t indirect_count;
    const char *options; /* of its build */
    bool edited;         /* refuse it if it no longer takes the recorded arguments */
};

/* What a device allows a bound kernel. */
struct clc_limits {
    uint64_t max_group_size, max_item_sizes[3], preferred_multiple;
    uint64_t required_size[3]; /* all 0 where the kernel requires none */
    uint64_t local_memory, max_local_memory, private_memory;
    bool ragged_groups; /* the work-group size need not divide the global size */
};

/* Shares and rates are at most 1. */
enum clc_gpu_counter {
    CLC_GPU_DRAM_READ,
    CLC_GPU_DRAM_WRITTEN,
    CLC_GPU_DRAM_SHARE,
    CLC_GPU_MEMORY_SHARE,
    CLC_GPU_COMPUTE_SHARE,
    CLC_GPU_OCCUPANCY,
    CLC_GPU_REGISTERS,
    CLC_GPU_SPILLS,
    CLC_GPU_L1_HIT_RATE,
    CLC_GPU_L2_HIT_RATE,
    CLC_GPU_TIME,
    CLC_GPU_COUNTER_COUNT
};

struct clc_count_request {
    clc_status (*run)(void *argument); /* restores the kernel's inputs, and runs it once */
    void *argument;
    double values[CLC_GPU_COUNTER_COUNT]; /* each stays as it is unless it was counted */
    const char *absent;                   /* why they were not, as static text; or NULL */
};

/* `context`, `program` and `kernel` are the backend's own. What fails has released all it made. */
struct clc_backend {
    enum clc_domain domain;
    const char *name;
    bool compiles; /* it can build a program with another source, options or macros */
    /* Not 0 where kernels may keep addresses in any form, so that a replay needs the recorded ones.
     * Memory there comes in pieces of this size, and all of a piece can be read and written. */
    uint64_t granule;

    /* May be NULL. Before any runtime starts: whether this process's own mappings keep clear of the
     * addresses that the reader's memory had. */
    bool (*has_addresses)(struct clc_reader *reader);
    /* Loads the vendor's library, and calls clc_targets_add() for each device. Where it finds none,
     * it fails and says what to install. `driver` is NULL, or the file of the one driver to use. */
    clc_status (*list)(const char *driver, struct clc_targets *targets);
    /* The reader lasts until it is closed, and tells which addresses will be wanted. */
    clc_status (*open)(const struct clc_target *target, struct clc_reader *reader, void **context);
    void (*close)(void *context);

    /* At the address `wanted`, unless that is 0 or cannot be had: then anywhere. */
    clc_status (*allocate)(void *context, struct clc_memory *memory, uint64_t wanted);
    void (*release_memory)(void *context, struct clc_memory *memory);
    /* The bytes lie inside the memory, and are at least one. */
    clc_status (*read)(void *context, const struct clc_memory *memory, uint64_t offset, size_t size,
                       void *data);
    clc_status (*write)(void *context, const struct clc_memory *memory, uint64_t offset,
                        size_t size, const void *data);
    /* All of it, on the device. Both were made for one allocation, which is no image or pipe. */
    clc_status (*copy)(void *context, const struct clc_memory *to, const struct clc_memory *from);

    clc_status (*build)(void *context, const struct clc_build_request *request, void **program);
    void (*release_program)(void *context, void *program);
    /* The program outlives the kernel. */
    clc_status (*bind)(void *context, void *program, const struct clc_bind_request *request,
                       void **kernel);
    void (*release_kernel)(void *context, void *kernel);
    /* `launch` has the sizes to use. `ns` is the time on the device, or 0 if unknown. After a fault
     * that leaves the context useless, it calls clc_worker_device_lost() and fails: with
     * CLC_NOT_FOUND if the kernel touched an address that has no memory. */
    clc_status (*run)(void *context, void *kernel, const struct clc_launch *launch, uint64_t *ns);

    /* These may be NULL. The engine then refuses what needs them. */
    /* Makes later runs slow and exact, or quick again. Returns whether earlier ones
     * cut a corner. */
    bool (*try_harder)(void *kernel, bool harder);
    clc_status (*limits)(void *context, void *kernel, struct clc_limits *limits);
    clc_status (*flush_caches)(void *context);
    clc_status (*count)(void *context, void *kernel, struct clc_count_request *request);
    const struct clc_trace_backend *trace;
};

/* Ends with NULL. replay/backends/ defines it. */
extern const struct clc_backend *const clc_backends[];

/* Fails where the API has none. */
CLC_CHECKED clc_status clc_backend_of(uint32_t domain, const struct clc_backend **backend);
/* The failure for something that a backend cannot do, such as "--cold". */
CLC_CHECKED clc_status clc_backend_lacks(const struct clc_backend *backend, const char *what);

#endif
