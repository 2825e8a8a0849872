/* Callbacks that the driver makes when it frees memory. Like an event's, they may want a lock that
 * the app holds while it enqueues, so no launch waits for the device while one is due. */
#include "capture/backends/opencl/objects/objects.h"
#include "capture/core/guest.h"
#include "capture/launch/order/command.h"
#include "capture/memory/turn.h"

#include <stdlib.h>

void hook_set_destructor(struct api_call *call)
{
    struct memory *memory = object_find(as_pointer(call->slots[0]), OBJECT_MEMORY);
    void *destructor = memory ? call_follow_callback(call, "pfn_notify", 2) : NULL;
    call_forward(call);
    if (destructor && call->status == CL_SUCCESS) {
        memory->destructors++;
        memory->allocation->has_destructor = true;
    } else {
        free(destructor);
    }
}

/* The allocations of a command that frees them, where a snapshot may yet read one. All are held. */
struct doomed {
    cl_context context;
    size_t count;
    struct allocation *allocations[];
};

static void doomed_free(struct doomed *doomed)
{
    for (size_t i = 0; i < doomed->count; i++)
        object_drop(doomed->allocations[i]);
    free(doomed);
}

static struct doomed *doomed_new(struct context *context, void *const *pointers, size_t count)
{
    struct doomed *doomed = track_alloc(1, sizeof *doomed + count * sizeof(struct allocation *));
    if (!doomed)
        return NULL;
    doomed->context = context->object.handle;
    bool in_use = false;
    for (size_t i = 0; i < count; i++) {
        struct allocation *found = pointers_take(context, as_slot(pointers[i]));
        if (found)
            doomed->allocations[doomed->count++] = found;
        /* Two of its holders are the context and this function. */
        in_use |= found && found->object.holders > 2;
    }
    if (in_use)
        return doomed;
    doomed_free(doomed);
    return NULL;
}

static void CL_CALLBACK free_doomed(cl_command_queue queue, cl_uint count, void **pointers,
                                    void *argument)
{
    (void)queue;
    struct doomed *doomed = argument;
    enum intercept_caller caller = intercept_set_caller(INTERCEPT_INSIDE);
    for (size_t i = 0; i < doomed->count; i++)
        allocation_mark_freed(doomed->allocations[i]);
    for (cl_uint i = 0; i < count; i++)
        driver.clSVMFree(doomed->context, pointers[i]);
    doomed_free(doomed);
    intercept_set_caller(caller);
}

/* A launch on another queue may reach this memory and not use it, so nothing orders the two. */
static void free_for_driver(struct api_call *call, struct clEnqueueSVMFree_args *args)
{
    const struct queue *queue = object_find(args->command_queue, OBJECT_QUEUE);
    void *const *pointers = args->svm_pointers;
    cl_uint count = args->num_svm_pointers;
    struct doomed *doomed = NULL;
    struct wait_list waits;
    if (queue && pointers && command_wait_list(call, &waits) &&
        guest_array_readable(pointers, count, sizeof *pointers)) {
        turn_begin_write(queue->context);
        doomed = doomed_new(queue->context, pointers, count);
        /* Forgotten first, as another thread may get the same addresses once they are freed. */
        for (cl_uint i = 0; i < count; i++)
            pointers_forget(queue->context, as_slot(pointers[i]));
        turn_end_write(queue->context);
    }
    if (doomed) {
        args->pfn_free_func = free_doomed;
        args->user_data = doomed;
    }
    hook_command(call);
    if (doomed && call->status != CL_SUCCESS)
        doomed_free(doomed);
}

void hook_enqueue_free(struct api_call *call)
{
    struct clEnqueueSVMFree_args *args = ARGS(call, clEnqueueSVMFree);
    /* An app that gives a function frees them itself, or keeps them for later. */
    if (args->pfn_free_func)
        call_with_callback(call, hook_command, "pfn_free_func", 4);
    else
        free_for_driver(call, args);
}
