/* Callbacks that the driver makes when it frees memory. Like an event's, they may want a lock that
 * the app holds while it enqueues, so no launch waits for the device while one is due. */
#include "capture/opencl/commands/pending.h"
#include "capture/opencl/commands/turn.h"

#include <stdlib.h>

struct destructor {
    void(CL_CALLBACK *of_object)(cl_mem, void *);
    void(CL_CALLBACK *of_pointers)(cl_command_queue, cl_uint, void **, void *);
    void *user_data;
};

static struct destructor enter(void *argument)
{
    struct destructor destructor = *(struct destructor *)argument;
    free(argument);
    track_enter_callback();
    return destructor;
}

static void leave(void)
{
    track_leave_callback();
    turn_count_callbacks(-1);
}

static void CL_CALLBACK run_for_object(cl_mem handle, void *argument)
{
    struct destructor destructor = enter(argument);
    destructor.of_object(handle, destructor.user_data);
    leave();
}

static void CL_CALLBACK run_for_pointers(cl_command_queue queue, cl_uint count, void **pointers,
                                         void *argument)
{
    struct destructor destructor = enter(argument);
    destructor.of_pointers(queue, count, pointers, destructor.user_data);
    leave();
}

void hook_set_destructor(struct api_call *call)
{
    struct clSetMemObjectDestructorCallback_args *args =
        ARGS(call, clSetMemObjectDestructorCallback);
    struct memory *memory = object_find(args->memobj, OBJECT_MEMORY);
    struct destructor *destructor =
        memory && args->pfn_notify ? track_alloc(1, sizeof *destructor) : NULL;
    if (destructor) {
        *destructor = (struct destructor){args->pfn_notify, .user_data = args->user_data};
        args->pfn_notify = run_for_object;
        args->user_data = destructor;
    }
    call_forward(call);
    if (destructor && call->status == CL_SUCCESS) {
        memory->destructors++;
        memory->allocation->has_destructor = true;
    } else {
        free(destructor);
    }
}

void memory_expect_destructors(struct memory *memory)
{
    int count = atomic_exchange(&memory->destructors, 0);
    if (count)
        turn_count_callbacks(count);
}

void hook_enqueue_free(struct api_call *call)
{
    struct clEnqueueSVMFree_args *args = ARGS(call, clEnqueueSVMFree);
    struct destructor *destructor = args->pfn_free_func ? track_alloc(1, sizeof *destructor) : NULL;
    if (destructor) {
        *destructor =
            (struct destructor){.of_pointers = args->pfn_free_func, .user_data = args->user_data};
        args->pfn_free_func = run_for_pointers;
        args->user_data = destructor;
        turn_count_callbacks(1);
    }
    hook_command(call);
    if (destructor && call->status != CL_SUCCESS) {
        free(destructor);
        turn_count_callbacks(-1);
    }
}
