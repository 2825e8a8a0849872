/* Follows PyTorch's operators through the callbacks that its profiler uses, and reads its tensors.
 */
#include "capture/host/python/python.h"

#include "base/text/words.h"
#include "format/record/label.h"

#include <stdlib.h>

#define BACKWARD_STEP "autograd::engine::evaluate_function: "

enum {
    INLINE_RANK = 5, /* more sizes and strides than this lie behind a pointer */
    VALUE_SIZE = 16, /* of an IValue: a word, and then its tag */
    FORWARD_SLOTS = 1 << 18
};

/* By c10::ScalarType, whose numbers saved models depend on. */
static const char *const type_names[] = {"uint8",           "int8",
                                         "int16",           "int32",
                                         "int64",           "float16",
                                         "float32",         "float64",
                                         "complex32",       "complex64",
                                         "complex128",      "bool",
                                         [15] = "bfloat16", [23] = "float8_e5m2",
                                         "float8_e4m3fn",   [27] = "uint16",
                                         "uint32",          "uint64"};

static struct torch_layout layout;
static const struct clc_label_type *types[CLC_COUNT(type_names)];

/* Where each node of the autograd graph was made, by its thread and its number there. */
static struct forward {
    _Atomic uint64_t key;
    const struct place *_Atomic place;
} * forwards;

/* An operator that changes its first operand's shape or memory, while the thread is in it. */
static _Thread_local struct {
    const void *call, *tensor, *memory;
} reshaping;

static void forget_forwards(void)
{
    if (forwards)
        forwards = calloc(FORWARD_SLOTS, sizeof *forwards);
}
AT_MOMENT(MOMENT_IN_CHILD, 2, forget_forwards)

void clcapture_python_torch(const struct torch_layout *given)
{
    layout = *given;
    forwards = track_alloc(FORWARD_SLOTS, sizeof *forwards);
    for (size_t i = 0; i < CLC_COUNT(types); i++)
        types[i] = type_names[i] ? clc_label_type(type_names[i]) : NULL;
}

static const void *memory_of(const void *tensor)
{
    const void *storage = pointer_at(tensor, layout.tensor_storage);
    return storage ? pointer_at(storage, layout.storage_data) : NULL;
}

/* False for one without memory of its own, such as a sparse tensor or one that is being traced. */
static bool read_tensor(const char *tensor, struct array *array)
{
    uint16_t number = (uint16_t)word_at(tensor, layout.tensor_type);
    const struct clc_label_type *type = number < CLC_COUNT(types) ? types[number] : NULL;
    size_t rank = word_at(tensor, layout.tensor_rank);
    array->memory = memory_of(tensor);
    if (!array->memory || !type || rank > CLC_MAX_RANK)
        return false;
    const void *sizes = tensor + layout.tensor_rank + sizeof(uint64_t);
    sizes = rank > INLINE_RANK ? pointer_at(sizes, 0) : sizes;
    size_t strides = rank > INLINE_RANK ? rank : INLINE_RANK;
    for (size_t i = 0; i < rank; i++)
        array->axes[i] = (struct clc_label_axis){
            word_at(sizes, i * sizeof(uint64_t)),
            (int64_t)(word_at(sizes, (strides + i) * sizeof(uint64_t)) * type->size)};
    array->offset = word_at(tensor, layout.tensor_offset) * type->size;
    array->name = "";
    array->type = type->name;
    array->rank = rank;
    return true;
}

static void add_operand(const void *tensor, const char *name)
{
    struct array array;
    if (!read_tensor(tensor, &array))
        return;
    array.name = name;
    operator_add_operand(&array);
}

static uint32_t tag_of(const void *value)
{
    return (uint32_t)word_at(value, sizeof(uint64_t));
}

/* They are read now, since an operator may free them before it launches. */
static void add_operands(const char *values, size_t count)
{
    for (const char *value = values; count--; value += VALUE_SIZE) {
        const void *object = pointer_at(value, 0);
        if (tag_of(value) == layout.tensor_tag)
            add_operand(object, "");
        if (tag_of(value) != layout.list_tag)
            continue;
        const char *end = pointer_at(object, layout.list_items + sizeof(void *));
        for (const char *item = pointer_at(object, layout.list_items); item != end;
             item += VALUE_SIZE)
            if (tag_of(item) == layout.tensor_tag)
                add_operand(pointer_at(item, 0), "");
    }
}

/* NULL where the call has no node's number. */
static struct forward *forward_of(const void *call, uint64_t thread, uint64_t *key)
{
    int64_t number = (int64_t)word_at(call, layout.call_inputs - sizeof(int64_t));
    if (number < 0 || !forwards)
        return NULL;
    *key = thread << 48 | (uint64_t)number;
    return &forwards[((uint64_t)number + thread * (FORWARD_SLOTS / 7)) % FORWARD_SLOTS];
}

/* The last operator to start with a number is the one that makes its node. */
static void note_forward(const void *call)
{
    uint64_t key;
    struct forward *forward = forward_of(call, layout.thread_id(), &key);
    if (forward) {
        forward->place = operator_place();
        forward->key = key;
    }
}

/* A node without a number, such as one that adds to `grad`, goes with the one before it. */
void **clcapture_python_node_starts(void **result, const void *call)
{
    uint64_t key;
    const struct forward *forward =
        recorder_started() ? forward_of(call, word_at(call, layout.call_forward_thread), &key)
                           : NULL;
    if (forward)
        operator_set_forward(forward->key == key ? forward->place : NULL);
    *result = NULL;
    return result;
}

void **clcapture_python_operator_starts(void **result, const void *call)
{
    const char *name = layout.name_of(call);
    bool is_step = clc_starts_with(name, BACKWARD_STEP);
    operator_begin(&(struct running){call, name + (is_step ? strlen(BACKWARD_STEP) : 0),
                                     .is_closed = clc_starts_with(name, "aten::"),
                                     .is_backward_step = is_step});
    const void *inputs = pointer_at(call, layout.call_inputs);
    size_t count = word_at(call, layout.call_inputs + sizeof inputs);
    if (recorder_started()) {
        add_operands(inputs, count);
        note_forward(call);
    }
    if (count && tag_of(inputs) == layout.tensor_tag &&
        (strcmp(name, "aten::resize_") == 0 || strcmp(name, "aten::as_strided_") == 0)) {
        reshaping.call = call;
        reshaping.tensor = pointer_at(inputs, 0);
        reshaping.memory = memory_of(reshaping.tensor);
    }
    *result = NULL;
    return result;
}

void clcapture_python_operator_ends(const void *call, void *context)
{
    (void)context;
    operator_end(call);
    if (reshaping.call != call)
        return;
    reshaping.call = NULL;
    struct array array;
    if (read_tensor(reshaping.tensor, &array))
        labels_add(&array, !reshaping.memory);
}

void clcapture_python_tensor_made(const void *tensor)
{
    struct array array;
    if (read_tensor(tensor, &array))
        labels_add(&array, true);
}

void clcapture_python_bytes_reused(const void *address, size_t size)
{
    labels_end(address, 0, size);
}

void clcapture_python_enter(const char *name, size_t count, const void *const *tensors,
                            const char *const *names)
{
    operator_begin(&(struct running){.key = &layout, .name = name});
    for (size_t i = 0; i < count; i++)
        add_operand(tensors[i], names[i]);
}

void clcapture_python_leave(void)
{
    operator_end(&layout);
}
