#include "format/api/plan.h"

#include "format/record/value_head.h"

enum way {
    WAY_SLOT,
    WAY_RESULT,
    WAY_POINTEE,
    WAY_BYTES,    /* as many as a slot says, whose form the step has */
    WAY_ARGUMENT, /* the same, unless they are a handle */
    WAY_ENCODER
};

enum form {
    FORM_UNSIGNED32,
    FORM_SIGNED32,
    FORM_UNSIGNED64,
    FORM_HANDLE,
    FORM_ADDRESS,
    FORM_OTHER
};

enum {
    FEW_BYTES = 64,
    MOST_BYTES = (CLC_API_MAX_PARAMETERS + 1) * (VALUE_MAX_HEAD + FEW_BYTES)
};

static enum form form_of(const struct clc_api_type *type)
{
    switch (type->class) {
    case CLC_CLASS_UNSIGNED:
    case CLC_CLASS_VERSION:
    case CLC_CLASS_ENUM:
    case CLC_CLASS_BITS:
    case CLC_CLASS_REAL:
        return type->size == 4 ? FORM_UNSIGNED32 : type->size == 8 ? FORM_UNSIGNED64 : FORM_OTHER;
    case CLC_CLASS_SIGNED:
    case CLC_CLASS_STATUS:
        return type->size == 4 ? FORM_SIGNED32 : FORM_OTHER;
    case CLC_CLASS_HANDLE:
        return type->size == 8 ? FORM_HANDLE : FORM_OTHER;
    case CLC_CLASS_ADDRESS:
    case CLC_CLASS_HOST:
    case CLC_CLASS_POINTER:
    case CLC_CLASS_CALLBACK:
        return type->size == 8 ? FORM_ADDRESS : FORM_OTHER;
    default:
        return FORM_OTHER;
    }
}

static struct clc_api_step step_of(enum way way, enum form form, size_t index, int count_index)
{
    return (struct clc_api_step){form == FORM_OTHER ? WAY_ENCODER : way, form, (uint8_t)index,
                                 (uint8_t)count_index};
}

static struct clc_api_step step_for(const struct clc_api_function *function, size_t index)
{
    const struct clc_api_parameter *parameter = &function->parameters[index];
    bool is_plain =
        parameter->written < 0 && !parameter->fixed && !parameter->less && parameter->selector < 0;
    switch (parameter->role) {
    case CLC_ROLE_VALUE:
        return step_of(WAY_SLOT, form_of(parameter->type), index, 0);
    case CLC_ROLE_IN:
    case CLC_ROLE_OUT:
    case CLC_ROLE_ERRCODE:
        if (is_plain && parameter->count < 0)
            return step_of(WAY_POINTEE, form_of(parameter->type), index, 0);
        break;
    case CLC_ROLE_BYTES:
    case CLC_ROLE_ARGUMENT:
        if (is_plain && parameter->count >= 0)
            return step_of(parameter->role == CLC_ROLE_BYTES ? WAY_BYTES : WAY_ARGUMENT,
                           form_of(function->parameters[parameter->count].type), index,
                           parameter->count);
        break;
    default:
        break;
    }
    return step_of(WAY_ENCODER, FORM_OTHER, index, 0);
}

void clc_api_plan_make(const struct clc_api_function *function, struct clc_api_plan *plan)
{
    *plan = (struct clc_api_plan){.function = function};
    for (size_t i = 0; i < function->parameter_count; i++)
        if (!clc_api_is_output(function->parameters[i].role))
            plan->steps[plan->count++] = step_for(function, i);
    plan->entry_count = plan->count;
    if (function->result)
        plan->steps[plan->count++] =
            step_of(WAY_RESULT, form_of(function->result), CLC_API_RESULT, 0);
    for (size_t i = 0; i < function->parameter_count; i++)
        if (clc_api_is_output(function->parameters[i].role))
            plan->steps[plan->count++] = step_for(function, i);
}

static inline const void *as_pointer(uint64_t word)
{
    return (const void *)(uintptr_t)word;
}

static inline bool is_narrow(enum form form)
{
    return form <= FORM_SIGNED32;
}

static inline uint8_t *store_word(const struct clc_api_encoder *encoder, enum form form,
                                  uint64_t word, uint8_t *at)
{
    if (form == FORM_UNSIGNED32)
        return value_store_head(at, CLC_VALUE_UNSIGNED, (uint32_t)word);
    if (form == FORM_UNSIGNED64)
        return value_store_head(at, CLC_VALUE_UNSIGNED, word);
    if (form == FORM_SIGNED32)
        return value_store_head(at, CLC_VALUE_SIGNED, wire_zigzag((int32_t)word));
    uint64_t id = form == FORM_HANDLE && word ? encoder->object_id(as_pointer(word)) : 0;
    if (id)
        return value_store_head(at, CLC_VALUE_OBJECT, id);
    return value_store_head(at, word ? CLC_VALUE_ADDRESS : CLC_VALUE_NULL, word);
}

static inline bool can_read(const struct clc_api_encoder *encoder,
                            struct clc_api_arguments arguments, uint64_t address, size_t size)
{
    uint64_t offset = address - (uintptr_t)arguments.slots;
    return (offset < arguments.reach && offset + size <= arguments.reach) ||
           encoder->readable(as_pointer(address), size);
}

/* Returns the end of the step's value, or NULL where that is the encoder's to store. */
static inline uint8_t *take_step(struct clc_api_step step, const struct clc_api_encoder *encoder,
                                 struct clc_api_arguments arguments,
                                 const struct clc_api_outcome *outcome, uint8_t *at)
{
    if (outcome && step.index == CLC_API_RESULT)
        return step.way == WAY_RESULT ? store_word(encoder, step.form, outcome->result, at) : NULL;
    uint64_t word = arguments.slots[step.index];
    if (step.way == WAY_SLOT)
        return store_word(encoder, step.form, word, at);
    if (step.way == WAY_ENCODER || (outcome && !outcome->succeeded))
        return NULL;
    if (!word)
        return value_store_head(at, CLC_VALUE_NULL, 0);
    const uint8_t *data = as_pointer(word);
    if (step.way == WAY_POINTEE) {
        if (!can_read(encoder, arguments, word, is_narrow(step.form) ? 4 : 8))
            return NULL;
        return store_word(encoder, step.form,
                          is_narrow(step.form) ? wire_load32(data) : wire_load64(data), at);
    }
    uint64_t size = arguments.slots[step.count_index];
    size = is_narrow(step.form) ? (uint32_t)size : size;
    if (size > FEW_BYTES || !can_read(encoder, arguments, word, size))
        return NULL;
    uint64_t handle = size == sizeof(void *) && step.way == WAY_ARGUMENT ? wire_load64(data) : 0;
    uint64_t id = handle ? encoder->object_id(as_pointer(handle)) : 0;
    if (id)
        return value_store_head(at, CLC_VALUE_OBJECT, id);
    return wire_store_bytes(value_store_head(at, CLC_VALUE_BYTES, size), data, size);
}

/* `outcome` is NULL for an entry. */
__attribute__((always_inline)) static inline void follow(const struct clc_api_plan *plan,
                                                         const struct clc_api_encoder *encoder,
                                                         struct clc_api_arguments arguments,
                                                         const struct clc_api_outcome *outcome,
                                                         struct clc_buffer *out)
{
    const struct clc_api_step *step = &plan->steps[outcome ? plan->entry_count : 0];
    const struct clc_api_step *end = &plan->steps[outcome ? plan->count : plan->entry_count];
    if (step == end)
        return;
    uint8_t *at = clc_buffer_room(out, MOST_BYTES);
    for (; at; step++) {
        if (step == end) {
            out->size = (size_t)(at - out->data);
            return;
        }
        uint8_t *next = take_step(*step, encoder, arguments, outcome, at);
        if (!next) {
            out->size = (size_t)(at - out->data);
            clc_api_encode(encoder, plan->function, arguments.slots, outcome, step->index, out);
            next = clc_buffer_room(out, MOST_BYTES);
        }
        at = next;
    }
}

void clc_api_plan_entry(const struct clc_api_plan *plan, const struct clc_api_encoder *encoder,
                        struct clc_api_arguments arguments, struct clc_buffer *out)
{
    follow(plan, encoder, arguments, NULL, out);
}

void clc_api_plan_return(const struct clc_api_plan *plan, const struct clc_api_encoder *encoder,
                         struct clc_api_arguments arguments, const struct clc_api_outcome *outcome,
                         struct clc_buffer *out)
{
    follow(plan, encoder, arguments, outcome, out);
}
