/* The hand-written part of the functions that change tracked state. Each hook forwards its call
 * once. track.c says which function has which. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_HOOKS_H
#define CLC_CAPTURE_BACKENDS_OPENCL_HOOKS_H

#include "capture/backends/opencl/track.h"
#include "capture/core/recorder.h"

typedef void hook(struct api_call *call);

hook hook_retain, hook_release;
hook hook_list_devices, hook_create_context, hook_release_context, hook_extension_address;
hook hook_create_queue, hook_release_queue, hook_queue_info, hook_set_queue_property,
    hook_set_default_queue, hook_finish;
hook hook_create_memory, hook_release_memory, hook_set_destructor, hook_create_sampler;
hook hook_allocate_pointer, hook_free_pointer, hook_enqueue_free;
hook hook_create_program, hook_release_program, hook_set_constant, hook_build, hook_link,
    hook_build_info, hook_argument_info;
hook hook_create_kernel, hook_create_kernels, hook_clone_kernel, hook_set_argument,
    hook_set_pointer_argument, hook_set_exec_info;
hook hook_create_event, hook_set_user_event, hook_set_event_callback, hook_wait_for_events,
    hook_event_info, hook_profiling_info, hook_counted_info;
hook hook_command, hook_launch, hook_native_kernel;
hook hook_create_command_buffer, hook_record_command, hook_finalize_command_buffer,
    hook_update_command_buffer, hook_enqueue_command_buffer;

/* The slot of the parameter with this name, or NULL: for a hook that serves several functions. */
uint64_t *call_slot(struct api_call *call, const char *name);

static inline void *as_pointer(uint64_t slot)
{
    return (void *)(uintptr_t)slot; /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint64_t as_slot(const void *pointer)
{
    return (uintptr_t)pointer;
}

/* 0 or NULL where the function has no such parameter. */
static inline uint64_t call_number(struct api_call *call, const char *name)
{
    const uint64_t *slot = call_slot(call, name);
    return slot ? *slot : 0;
}

static inline void *call_pointer(struct api_call *call, const char *name)
{
    return as_pointer(call_number(call, name));
}

/* Changes the outcome of a function that returns its status. */
static inline void call_set_status(struct api_call *call, cl_int status)
{
    call->status = status;
    call->result = (uint64_t)(int64_t)status;
}

/* Answers a clGet...Info call that the driver did not see, as the driver would. */
void call_answer(struct api_call *call, const void *value, size_t size);
/* Asks the driver whether it would answer such a call, without letting it write the answer. */
cl_int call_probe(const struct api_call *call);

/* Whether this thread is inside a callback from the driver, where it must not wait for it. */
bool track_in_callback(void);
/* Brackets a callback that the driver makes on a thread of its own. */
void track_enter_callback(void);
void track_leave_callback(void);

#endif
