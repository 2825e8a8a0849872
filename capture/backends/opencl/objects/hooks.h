/* The hand-written part of the functions that change tracked state. Each hook forwards its call
 * once. track.c says which function has which. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_HOOKS_H
#define CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_HOOKS_H

#include "capture/calls/call.h"
#include "format/api/api.h"

#include <CL/cl_icd.h>

/* The next layer, or the real loader. Calls through it are not recorded. */
extern cl_icd_dispatch driver;
extern const struct backend opencl_backend;

hook hook_retain, hook_release;
hook hook_list_devices, hook_create_context, hook_release_context;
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

/* Answers a clGet...Info call that the driver did not see, as the driver would. */
void call_answer(struct api_call *call, const void *value, size_t size);
/* Asks the driver whether it would answer such a call, without letting it write the answer. */
cl_int call_probe(const struct api_call *call);

/* Makes the driver call us, and us the app's function in this slot, whose user data follows it.
 * Returns what the caller frees if the driver refuses, or NULL. The callback, once it has returned,
 * counts itself out with turn_count_callbacks(). */
void *call_follow_callback(struct api_call *call, const char *name, unsigned words);
/* The whole hook, where the callback is due from the call on. */
void call_with_callback(struct api_call *call, hook *forward, const char *name, unsigned words);

#endif
