/* What the parts of the CUDA backend share. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_STATE_H
#define CLC_CAPTURE_BACKENDS_CUDA_STATE_H

#include "capture/memory/pointers.h"
#include "format/api/cuda/driver.h"

#define CUDA_OBJECT(number) (OBJECT_OWN + (CLC_DOMAIN_CUDA << 8) + (number))

extern const struct backend cuda_backend;
/* The real driver. Calls through it are not recorded. */
extern struct clc_cuda_driver cu;

/* Whether it is the twin of the function before it, for per-thread default streams. */
bool cuda_is_twin(const struct clc_api_function *function);

hook *cuda_hook_of(const struct clc_api_function *function);

/* The number of a call's function, or of the one whose twin that is. */
static inline unsigned cuda_number(const struct api_call *call)
{
    return call->function->number - cuda_is_twin(call->function);
}

/* One of CUDA's contexts. It lasts as long as the process, even once it is `dead`. */
struct cuda_context {
    CUcontext handle;
    uint64_t id;
    CUdevice ordinal;
    struct device *device;
    bool reaches_host;   /* its kernels can use memory from malloc() */
    atomic_bool created; /* by the app: it is not the device's primary one */
    atomic_bool dead;
    struct progress *_Atomic progress; /* see fault.c */
    atomic_bool has_reserved;          /* these two: see sweeper.c */
    _Atomic CUdeviceptr reserve;
    /* Locked. */
    struct cuda_context *next;
    struct stream *legacy;
    struct fence *spare_fences;
    struct fence *origin; /* device times count from its start, */
    uint64_t origin_ns;   /* which was then on the host's clock */
};

struct stream {
    struct queue queue;
    CUstream handle;
    struct cuda_context *context;
    _Atomic uint64_t step; /* the number that its latest command ends with */
    atomic_bool may_load;  /* its next command is a kernel's first launch */
    struct fence *last;    /* locked; of its latest command */
};

/* context.c. All contexts share one space of addresses, so the engine sees a single one. */
struct context *cuda_space(void);
/* NULL where the thread has no context. */
struct cuda_context *cuda_current_context(void);
/* Where a call's command runs. NULL: the driver will refuse it, or puts it into a graph. */
struct stream *cuda_stream_of(const struct api_call *call, CUstream handle);
hook cuda_hook_new_context, cuda_hook_new_stream, cuda_hook_end_stream, cuda_hook_end_context,
    cuda_hook_begin_capture, cuda_hook_end_capture, cuda_hook_wait;

/* fence.c: the table's entries for ordering and timing. */
struct fence *cuda_submit(struct api_call *call, struct queue *queue);
int cuda_mark(struct queue *queue, struct wait_list waits, bool after_all, struct fence **fence);
int cuda_finish(struct queue *queue);
int cuda_status(struct fence *fence);
bool cuda_is_running(const struct fence *fence);
size_t cuda_times(struct fence *fence, uint64_t *times, size_t count);
void cuda_retain(struct fence *fence);
void cuda_release(struct fence *fence);
/* Brackets, with 1 and -1, the end of a context, in which no event may be asked about. */
void cuda_count_quiet(int step);

/* memory.c */
void cuda_read(struct chain *chain, const struct view *view, void *to, bool whole_pages);
void cuda_forget_memory(struct cuda_context *context);
/* Whether the driver has device memory there, of any kind. */
bool cuda_is_device_address(uint64_t address);
/* A variable of the module that the call `load` loaded, held. */
struct allocation *cuda_variable(uint64_t load, const char *name, uint64_t address, size_t size);
void cuda_forget_variables(uint64_t load);
hook cuda_hook_physical, cuda_hook_access, cuda_hook_allocate, cuda_hook_free, cuda_hook_export,
    cuda_hook_import;

/* sharing.c. The first gives a caveat to the launches that reach the allocation at an address from
 * now on. The second ends that for these addresses, and returns it or NULL. */
void cuda_share(uint64_t address, const char *caveat);
const char *cuda_unshare(uint64_t address, uint64_t size);
/* Once a launch's reach is known: gives it such a caveat or, for a collective, shares its memory.
 */
void cuda_note_sharing(struct launch *launch);
/* The reason that marks a collective, and launch_run() that never holds one back. */
extern const char cuda_collective[];
void cuda_run_launch(struct launch *launch, struct api_call *call);

/* batch.c. The first records a call that the app's call stands for, and gives it to a hook. The
 * second is a `real` for one whose work the driver has taken already. */
CUresult cuda_nested_call(struct api_call *call, hook *handle);
CUresult cuda_did_already(void);
hook cuda_hook_batch;

/* transfer.c and launch.c */
hook cuda_hook_transfer, cuda_hook_unlisted, cuda_hook_launch, cuda_hook_limit;
/* For a copy that the driver has taken already: why the host may no longer have its bytes. */
struct host_region;
typedef const char *cuda_why_gone(const struct host_region *host);
void cuda_past_transfer(struct api_call *call, cuda_why_gone *why_gone);
/* The block of arguments that a launch's `extra` names, or none. */
struct clc_bytes cuda_packed_block(void *const *extra);
/* Describes a call of cuLaunchKernel() or its like, and does not run it. NULL: the kernel is not
 * known, the driver will refuse it, or it goes into a graph. */
struct launch *cuda_launch_of(struct api_call *call);
void cuda_flush_printed(struct queue *queue);
void cuda_examine_launch(struct launch *launch);
void cuda_describe_launch(struct launch *launch, struct api_call *call);

#endif
