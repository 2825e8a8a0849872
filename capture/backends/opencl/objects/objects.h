/* What OpenCL adds to the engine's objects. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_OBJECTS_H
#define CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_OBJECTS_H

#include "capture/backends/opencl/objects/hooks.h"
#include "capture/launch/order/command.h"
#include "capture/memory/pointers.h"

struct opencl_device {
    struct device device;
    cl_platform_id platform;
    /* Whether it gives argument information unasked, for a build without and with options:
     * 0 until probed, then 1 or -1. */
    atomic_int gives_argument_info[2];
};

struct opencl_context {
    struct context context;
    atomic_bool has_device_queue; /* it has ever had one */
};

struct opencl_queue {
    struct queue queue;
    cl_command_queue_properties properties; /* as the app sees them */
    bool hides_profiling;                   /* it profiles, although the app did not ask */
    struct clc_buffer property_list;        /* as the app gave it */
    atomic_bool is_default;                 /* the default device-side queue */
};

/* OPENCL(queue, pointer) is the struct opencl_queue that begins with that queue. */
#define OPENCL(type, engines) ((struct opencl_##type *)(engines))

/* Each adopts a handle that the driver has accepted but that was made before capture began, as in
 * the parent of a forked child. NULL: out of memory. */
struct device *device_of(cl_device_id handle);
struct context *context_of(cl_context handle);
struct queue *queue_of(cl_command_queue handle);

/* Once the app has released the context and all its queues, lets go of what keeps it alive. */
void context_wind_down(struct context *context);
/* The id of the device's default device-side queue, or 0. */
uint64_t context_default_queue(struct context *context, const struct device *device);

/* Intel's driver refuses a handle once the app has released it, although its views, kernels or
 * queues keep the object alive. So, just before such a release, we take a reference of our own. It
 * goes with the last holder, or earlier with object_let_go(). */
void object_keep(struct object *object);

/* Tracks the event of a command that the driver has accepted. NULL: out of memory. */
struct event *event_track(struct queue *queue, cl_event handle);
/* A fence is an event. These two are the backend's `times` and `status`. */
size_t event_read_times(struct fence *event, uint64_t *times, size_t count);
int event_status(struct fence *event);

static inline const cl_event *events_of(struct wait_list waits)
{
    return (const cl_event *)waits.fences;
}

/* Whether a command may read or map memory with these flags for the host. */
static inline bool host_may_read(cl_mem_flags flags)
{
    return !(flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY));
}

/* host_region_of_box() for a region of an image, as the API counts it. */
struct host_region host_region_of_image(const void *start, const struct clc_image *image,
                                        const size_t box[3], size_t row_pitch, size_t slice_pitch);

struct sampler {
    struct object object;
    struct clc_sampler state;
};

/* Spares most apps a search for each argument that they set. */
extern atomic_bool samplers_made;

/* The function for SVM, or for an allocation of Intel's USM the one of that name. May be NULL. */
void *function_for(const struct allocation *allocation, const struct device *device, void *for_svm,
                   const char *for_usm);
/* Sets a kernel's argument to a pointer into the allocation, which may be NULL. */
cl_int set_pointer_argument(cl_kernel kernel, cl_uint index, const void *pointer,
                            const struct allocation *allocation, const struct device *device);

#endif
