/* Answers queries for reference counts as if capture held nothing. */
#include "capture/backends/opencl/commands/pending.h"
#include "capture/backends/opencl/launch/device_diff.h"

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
        device_diff_release(context);
    call_forward(call);
    cl_uint *count = object && object->kept ? call_pointer(call, "param_value") : NULL;
    if (count && call->status == CL_SUCCESS)
        --*count;
}
