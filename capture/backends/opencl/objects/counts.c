/* Follows reference counts, and answers queries for them as if capture held nothing. */
#include "capture/backends/opencl/objects/objects.h"
#include "capture/launch/order/pending.h"
#include "capture/memory/changes.h"

static void change_reference(const struct object *object, bool retain)
{
    void *handle = object->handle;
    if (object->type == OBJECT_CONTEXT)
        (retain ? driver.clRetainContext : driver.clReleaseContext)(handle);
    else if (object->type == OBJECT_MEMORY)
        (retain ? driver.clRetainMemObject : driver.clReleaseMemObject)(handle);
    else if (object->type == OBJECT_PROGRAM)
        (retain ? driver.clRetainProgram : driver.clReleaseProgram)(handle);
}

static void let_go(struct object *object)
{
    change_reference(object, false);
}

void object_keep(struct object *object)
{
    if (!atomic_exchange(&object->kept, let_go))
        change_reference(object, true);
}

void hook_retain(struct api_call *call)
{
    call_forward(call);
    struct object *object =
        call->status == CL_SUCCESS ? object_take(as_pointer(call->slots[0]), OBJECT_ANY) : NULL;
    if (object)
        atomic_fetch_add(&object->app_count, 1);
}

void hook_release(struct api_call *call)
{
    /* Found first, because another thread may get the same handle as soon as it is released. */
    struct object *object = object_take(as_pointer(call->slots[0]), OBJECT_ANY);
    /* Two of its holders are the app and this function. */
    if (object && object->app_count == 1 && object->holders > 2 &&
        (object->type == OBJECT_MEMORY || object->type == OBJECT_PROGRAM))
        object_keep(object);
    call_forward(call);
    if (object && call->status == CL_SUCCESS && object->type > OBJECT_DEVICE) {
        /* A driver may accept one release too many of an object that something else keeps alive. */
        if (atomic_fetch_sub(&object->app_count, 1) > 0)
            object_drop(object);
        else
            object->app_count++;
    }
    object_drop(object); /* NOLINT(clang-analyzer-unix.Malloc): object_take() holds it */
}

static struct context *context_behind(struct object *object)
{
    switch (object->type) {
    case OBJECT_CONTEXT:
        return (struct context *)object;
    case OBJECT_QUEUE:
        return ((struct queue *)object)->context;
    case OBJECT_MEMORY:
        return ((struct memory *)object)->allocation->context;
    default:
        return NULL;
    }
}

void hook_counted_info(struct api_call *call)
{
    cl_uint name = (cl_uint)call->slots[1];
    bool counts = name == CL_CONTEXT_REFERENCE_COUNT || name == CL_QUEUE_REFERENCE_COUNT ||
                  name == CL_MEM_REFERENCE_COUNT || name == CL_PROGRAM_REFERENCE_COUNT;
    struct object *object = counts ? object_find(as_pointer(call->slots[0]), OBJECT_ANY) : NULL;
    struct context *context = object ? context_behind(object) : NULL;
    /* A driver counts events and programs as references, so ours are let go first. */
    if (context)
        pending_harvest_context(context);
    if (context && name == CL_CONTEXT_REFERENCE_COUNT)
        changes_release(context);
    call_forward(call);
    cl_uint *count = object && object->kept ? call_pointer(call, "param_value") : NULL;
    if (count && call->status == CL_SUCCESS)
        --*count;
}
