/* Command queues. Every queue profiles, and one that the app made without answers as if it did not.
 */
#include "capture/backends/opencl/objects/objects.h"
#include "capture/backends/opencl/objects/query.h"
#include "capture/core/guest.h"
#include "capture/launch/order/pending.h"
#include "capture/memory/turn.h"

enum {
    MAX_PROPERTY_WORDS = 64
};

static void destroy_queue(void *queue)
{
    clc_buffer_free(&OPENCL(queue, queue)->property_list);
    queue_destroy(queue);
}

static struct queue *new_queue(cl_command_queue handle, bool hides_profiling)
{
    cl_context context_handle = NULL;
    cl_device_id device_handle = NULL;
    struct clc_queue record = {0};
    if (!QUERY(clGetCommandQueueInfo, &context_handle, handle, CL_QUEUE_CONTEXT) ||
        !QUERY(clGetCommandQueueInfo, &device_handle, handle, CL_QUEUE_DEVICE) ||
        !QUERY(clGetCommandQueueInfo, &record.properties, handle, CL_QUEUE_PROPERTIES))
        return NULL;
    struct context *context = context_of(context_handle);
    struct device *device = device_of(device_handle);
    struct queue *queue = context && device ? queue_new(sizeof(struct opencl_queue), context,
                                                        device, handle, destroy_queue)
                                            : NULL;
    if (!queue)
        return NULL;
    if (hides_profiling)
        record.properties &= ~(uint64_t)CL_QUEUE_PROFILING_ENABLE;
    queue->in_order = !(record.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    queue->on_device = record.properties & CL_QUEUE_ON_DEVICE;
    OPENCL(queue, queue)->properties = record.properties;
    OPENCL(queue, queue)->hides_profiling = hides_profiling;
    OPENCL(queue, queue)->is_default = (record.properties & CL_QUEUE_ON_DEVICE_DEFAULT) != 0;
    if (record.properties & CL_QUEUE_ON_DEVICE)
        OPENCL(context, context)->has_device_queue = true;
    cl_uint size;
    if (record.properties & CL_QUEUE_ON_DEVICE &&
        QUERY(clGetCommandQueueInfo, &size, handle, CL_QUEUE_SIZE))
        record.size = size;
    record.id = queue->object.id;
    record.context = context->object.id;
    record.device = device->object.id;
    recorder_write(CLC_RECORD_QUEUE, &record);

    return queue;
}

struct queue *queue_of(cl_command_queue handle)
{
    struct queue *queue = object_find(handle, OBJECT_QUEUE);
    if (queue || !(queue = new_queue(handle, false)))
        return queue;
    return object_publish_once(queue);
}

static bool should_add_profiling(cl_command_queue_properties properties)
{
    return !(properties & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

/* Copies the app's list with profiling on, and says how many words it had. False: leave it. */
static bool add_profiling(const cl_queue_properties *list, cl_queue_properties *copy, size_t *words)
{
    size_t count = 0;
    bool added = false;
    for (; list; count += 2) {
        if (count + 4 >= MAX_PROPERTY_WORDS || !guest_readable(list + count, sizeof *list))
            return false;
        if (!list[count])
            break;
        if (!guest_readable(list + count + 1, sizeof *list))
            return false;
        copy[count] = list[count];
        copy[count + 1] = list[count + 1];
        if (list[count] != CL_QUEUE_PROPERTIES)
            continue;
        if (!should_add_profiling(list[count + 1]))
            return false;
        copy[count + 1] |= CL_QUEUE_PROFILING_ENABLE;
        added = true;
    }
    *words = list ? count + 1 : 0;
    if (!added) {
        copy[count++] = CL_QUEUE_PROPERTIES;
        copy[count++] = CL_QUEUE_PROFILING_ENABLE;
    }
    copy[count] = 0;
    return true;
}

void hook_create_queue(struct api_call *call)
{
    uint64_t *slot = call_slot(call, "properties"), asked = *slot;
    cl_queue_properties list[MAX_PROPERTY_WORDS];
    size_t words = 0;
    bool plain = call->function->number == CLC_API_clCreateCommandQueue;
    bool hides =
        plain ? should_add_profiling(asked) : add_profiling(as_pointer(asked), list, &words);
    if (hides) {
        *slot = plain ? asked | CL_QUEUE_PROFILING_ENABLE : as_slot(list);
        call_forward(call);
        hides = call->result != 0;
    }
    /* If that failed, the app gets what its own request gives. */
    if (!hides) {
        *slot = asked;
        call_forward(call);
    }
    if (!call->result)
        return;
    struct queue *queue = object_find(as_pointer(call->result), OBJECT_QUEUE);
    /* Asking for the default device-side queue again retains the one that exists. */
    if (queue && OPENCL(queue, queue)->properties & CL_QUEUE_ON_DEVICE_DEFAULT &&
        queue->object.app_count > 0) {
        atomic_fetch_add(&((struct object *)object_hold(queue))->app_count, 1);
    } else if ((queue = new_queue(as_pointer(call->result), hides))) {
        if (hides)
            clc_buffer_append(&OPENCL(queue, queue)->property_list, as_pointer(asked),
                              words * sizeof list[0]);
        object_publish(queue);
    }
}

void hook_release_queue(struct api_call *call)
{
    struct queue *queue = object_take(as_pointer(call->slots[0]), OBJECT_QUEUE);
    if (queue && queue->object.app_count == 1) {
        /* A snapshot may be about to use it. */
        turn_begin_write(queue->context);
        queue_close(queue);
        pending_hand_over(queue);
        turn_end_write(queue->context);
    }
    hook_release(call);
    if (queue)
        context_wind_down(queue->context);
    object_drop(queue);
}

void hook_queue_info(struct api_call *call)
{
    struct clGetCommandQueueInfo_args *args = ARGS(call, clGetCommandQueueInfo);
    const struct queue *queue = object_find(args->command_queue, OBJECT_QUEUE);
    bool hides = queue && OPENCL(queue, queue)->hides_profiling;
    if (hides && args->param_name == CL_QUEUE_PROPERTIES_ARRAY && call_probe(call) == CL_SUCCESS) {
        call_answer(call, OPENCL(queue, queue)->property_list.data,
                    OPENCL(queue, queue)->property_list.size);
        return;
    }
    hook_counted_info(call);
    if (hides && args->param_name == CL_QUEUE_PROPERTIES && call->status == CL_SUCCESS)
        call_answer(call, &OPENCL(queue, queue)->properties,
                    sizeof OPENCL(queue, queue)->properties);
}

void hook_set_queue_property(struct api_call *call)
{
    struct clSetCommandQueueProperty_args *args = ARGS(call, clSetCommandQueueProperty);
    struct queue *queue = object_find(args->command_queue, OBJECT_QUEUE);
    call_forward(call);
    if (!queue || call->status != CL_SUCCESS)
        return;
    if (args->old_properties)
        *args->old_properties = OPENCL(queue, queue)->properties;
    OPENCL(queue, queue)->properties = args->enable
                                           ? OPENCL(queue, queue)->properties | args->properties
                                           : OPENCL(queue, queue)->properties & ~args->properties;
    queue->in_order = !(OPENCL(queue, queue)->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (args->properties & CL_QUEUE_PROFILING_ENABLE)
        OPENCL(queue, queue)->hides_profiling = false;
}

static void mark_default(struct queue *queue, void *chosen)
{
    if (queue->device == ((struct queue *)chosen)->device)
        OPENCL(queue, queue)->is_default = queue == chosen;
}

void hook_set_default_queue(struct api_call *call)
{
    call_forward(call);
    struct queue *queue = object_find(call_pointer(call, "command_queue"), OBJECT_QUEUE);
    if (queue && call->status == CL_SUCCESS)
        context_visit_queues(queue->context, QUEUES_OPEN, mark_default, queue);
}

void hook_finish(struct api_call *call)
{
    struct queue *queue = object_find(as_pointer(call->slots[0]), OBJECT_QUEUE);
    if (queue)
        pending_prepare_finish(queue);
    call_forward(call);
    queue = object_find(as_pointer(call->slots[0]), OBJECT_QUEUE);
    if (queue)
        pending_harvest_context(queue->context);
}
