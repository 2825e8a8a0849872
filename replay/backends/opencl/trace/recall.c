/* Inside trace replay: makes a recorded call again, by walking its description. Contexts and queues
 * become the replay's, events are dropped, and the call blocks unless it has a lane.
 * Zero-initialise one, set `plan` and `residents`, and end it with clc_recall_end(). */
#include "replay/backends/opencl/trace/planner.h"

#include <dlfcn.h>
#include <string.h>

/* An image may be a view of an image of a sub-buffer of a buffer. */
#define MAX_VIEW_DEPTH 4
#define MAX_BYTES ((uint64_t)1 << 20)

static clc_status decode_call(struct clc_recall *recall, const struct clc_planned_call *call,
                              uint64_t *slots, unsigned depth);

static clc_status malformed(const struct clc_api_function *function)
{
    return clc_fail(CLC_DAMAGED, "the arguments of %s were not recorded whole", function->name);
}

static clc_status invoke(const struct clc_api_function *function, uint64_t *slots, void **result)
{
    void *address = dlsym(RTLD_DEFAULT, function->name);
    void (*real)(void) = NULL;
    if (!address)
        return clc_fail(CLC_UNSUPPORTED, "this machine's OpenCL loader has no %s", function->name);
    memcpy((void *)&real, (const void *)&address, sizeof address);
    cl_int error = CL_SUCCESS;
    if (function->errcode >= 0)
        slots[function->errcode] = (uintptr_t)&error;
    uint64_t returned = function->invoke(real, slots);
    if (function->errcode >= 0)
        slots[function->errcode] = 0;
    else
        error = (cl_int)returned;
    *result = clc_as_pointer(returned);
    return clc_cl_status(error, function->name);
}

static clc_status find_object(struct clc_recall *recall, uint64_t id, unsigned depth, void **handle)
{
    const struct clc_planned_object *object = clc_ids_find(&recall->plan->objects, id);
    struct clc_resident *resident = NULL;
    for (size_t i = 0; object && i < CLC_COUNT(recall->residents); i++)
        if (recall->residents[i] && recall->residents[i]->key.id == object->memory->allocation.id)
            resident = recall->residents[i];
    if (!resident || depth > MAX_VIEW_DEPTH)
        return clc_fail(CLC_UNSUPPORTED,
                        "it uses a memory object that the capture does not describe");

    if (object->creation.function) {
        uint64_t slots[CLC_API_MAX_PARAMETERS] = {0};
        CLC_TRY(decode_call(recall, &object->creation, slots, depth + 1));
        CLC_TRY(invoke(object->creation.function, slots, handle));
    } else {
        cl_mem buffer = NULL;
        CLC_TRY(clc_opencl_view(clc_recall_device(recall), &resident->memory, object->offset,
                                object->size, &buffer));
        *handle = buffer;
    }
    clc_buffer_append(&recall->views, (const void *)handle, sizeof *handle);
    return clc_buffer_status(&recall->views);
}

/* Writes one value as the `size` bytes of its type. */
static clc_status decode_item(struct clc_recall *recall, const struct clc_api_type *type,
                              const struct clc_value *value, unsigned depth, uint8_t *out,
                              size_t size)
{
    if (type->class == CLC_CLASS_STRUCT) {
        for (size_t i = 0;
             value->kind == CLC_VALUE_LIST && i < type->member_count && i < value->item_count;
             i++) {
            const struct clc_api_member *member = &type->members[i];
            CLC_TRY(decode_item(recall, member->type, &value->items[i], depth, out + member->offset,
                                member->size));
        }
        return clc_ok();
    }
    const struct clc_opencl *cl = clc_recall_device(recall);
    uint64_t word =
        value->kind == CLC_VALUE_UNSIGNED || value->kind == CLC_VALUE_SIGNED ? value->number : 0;
    if (strcmp(type->name, "cl_mem_flags") == 0) {
        word &= CLC_KERNEL_ACCESS;
    } else if (strcmp(type->name, "cl_context") == 0) {
        word = (uintptr_t)cl->context;
    } else if (strcmp(type->name, "cl_command_queue") == 0) {
        word = (uintptr_t)(recall->lane ? recall->lane : cl->queue);
    } else if (strcmp(type->name, "cl_mem") == 0 && value->kind == CLC_VALUE_OBJECT) {
        void *handle = NULL;
        CLC_TRY(find_object(recall, value->number, depth, &handle));
        word = (uintptr_t)handle;
    }
    memcpy(out, &word, size < sizeof word ? size : sizeof word);
    return clc_ok();
}

/* How many items or bytes the function will read or write through this parameter. */
static uint64_t extent_of(const struct clc_api_parameter *parameter, const struct clc_value *values)
{
    if (parameter->count >= 0)
        return clc_value_number(&values[parameter->count]);
    return parameter->fixed ? parameter->fixed : 1;
}

static clc_status decode_pointee(struct clc_recall *recall, const struct clc_api_function *function,
                                 const struct clc_value *values, size_t index, unsigned depth,
                                 uint64_t *slot)
{
    const struct clc_api_parameter *parameter = &function->parameters[index];
    const struct clc_value *value = &values[index];
    uint64_t count = extent_of(parameter, values);
    if (parameter->role == CLC_ROLE_BYTES) {
        *slot = (uintptr_t)value->bytes.data;
        return value->kind == CLC_VALUE_BYTES && value->bytes.size == count ? clc_ok()
                                                                            : malformed(function);
    }
    size_t size = parameter->type->size;
    if (count > MAX_BYTES / size)
        return malformed(function);
    uint8_t *items = clc_arena_array(&recall->arena, count + 1, size);
    if (!items)
        return clc_no_memory();
    *slot = (uintptr_t)items;
    if (parameter->role != CLC_ROLE_IN)
        return clc_ok();
    if (parameter->count < 0 && !parameter->fixed)
        return decode_item(recall, parameter->type, value, depth, items, size);
    if (value->kind != CLC_VALUE_LIST || value->item_count != count)
        return malformed(function);
    for (size_t i = 0; i < count; i++)
        CLC_TRY(
            decode_item(recall, parameter->type, &value->items[i], depth, items + i * size, size));
    return clc_ok();
}

static bool is_about_events(const struct clc_api_enqueue *enqueue, int index)
{
    return enqueue &&
           (index == enqueue->wait_count || index == enqueue->wait_list || index == enqueue->event);
}

static clc_status decode_call(struct clc_recall *recall, const struct clc_planned_call *call,
                              uint64_t *slots, unsigned depth)
{
    const struct clc_api_function *function = call->function;
    struct clc_value values[CLC_API_MAX_PARAMETERS];
    struct clc_bytes in = call->values;
    for (size_t i = 0; i < function->parameter_count; i++)
        if (!clc_take_value(&in, &recall->arena, &values[i]))
            return malformed(function);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct clc_api_parameter *parameter = &function->parameters[i];
        bool given = parameter->role == CLC_ROLE_OUT || values[i].kind != CLC_VALUE_NULL;
        slots[i] = 0;
        if (is_about_events(function->enqueue, (int)i))
            continue;
        if (parameter->role == CLC_ROLE_VALUE)
            CLC_TRY(decode_item(recall, parameter->type, &values[i], depth, (uint8_t *)&slots[i],
                                sizeof *slots));
        else if (given && (parameter->role == CLC_ROLE_IN || parameter->role == CLC_ROLE_OUT ||
                           parameter->role == CLC_ROLE_BYTES))
            CLC_TRY(decode_pointee(recall, function, values, i, depth, &slots[i]));
    }
    if (function->enqueue && function->enqueue->blocking >= 0)
        slots[function->enqueue->blocking] = !recall->lane;
    return clc_ok();
}

clc_status clc_recall_decode(struct clc_recall *recall, const struct clc_planned_call *call)
{
    recall->function = call->function;
    return decode_call(recall, call, recall->slots, 0);
}

uint64_t *clc_recall_slot(struct clc_recall *recall, const char *name)
{
    int index = clc_api_parameter_index(recall->function, name);
    return index < 0 ? NULL : &recall->slots[index];
}

void *clc_recall_pointer(struct clc_recall *recall, int index)
{
    return index < 0 ? NULL : clc_as_pointer(recall->slots[index]);
}

void *clc_recall_named_pointer(struct clc_recall *recall, const char *name)
{
    const uint64_t *slot = clc_recall_slot(recall, name);
    return slot ? clc_as_pointer(*slot) : NULL;
}

clc_status clc_recall_invoke(struct clc_recall *recall, void **result)
{
    CLC_TRY(invoke(recall->function, recall->slots, result));
    return recall->lane ? CLC_CL(clFlush, recall->lane)
                        : CLC_CL(clFinish, clc_recall_device(recall)->queue);
}

void clc_recall_end(struct clc_recall *recall)
{
    const cl_mem *views = (const cl_mem *)recall->views.data;
    for (size_t i = recall->views.size / sizeof(cl_mem); i-- > 0;)
        clc_cl.clReleaseMemObject(views[i]);
    clc_buffer_free(&recall->views);
    clc_arena_free(&recall->arena);
}
