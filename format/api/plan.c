#include "format/api/plan.h"

/* CLC_VALUE_ABSENT for a type that is not one word. */
static enum clc_value_kind kind_of(const struct clc_api_type *type)
{
    switch (type->class) {
    case CLC_CLASS_UNSIGNED:
    case CLC_CLASS_VERSION:
    case CLC_CLASS_ENUM:
    case CLC_CLASS_BITS:
    case CLC_CLASS_REAL:
        return type->size == 4 || type->size == 8 ? CLC_VALUE_UNSIGNED : CLC_VALUE_ABSENT;
    case CLC_CLASS_SIGNED:
    case CLC_CLASS_STATUS:
        return type->size == 4 ? CLC_VALUE_SIGNED : CLC_VALUE_ABSENT;
    case CLC_CLASS_HANDLE:
        return type->size == 8 ? CLC_VALUE_OBJECT : CLC_VALUE_ABSENT;
    case CLC_CLASS_ADDRESS:
    case CLC_CLASS_HOST:
    case CLC_CLASS_POINTER:
    case CLC_CLASS_CALLBACK:
        return type->size == 8 ? CLC_VALUE_ADDRESS : CLC_VALUE_ABSENT;
    default:
        return CLC_VALUE_ABSENT;
    }
}

static struct clc_api_step word_step(const struct clc_api_type *type, enum plan_way way,
                                     enum plan_way otherwise)
{
    return (struct clc_api_step){.way = kind_of(type) == CLC_VALUE_ABSENT ? otherwise : way,
                                 .kind = kind_of(type),
                                 .is_narrow = type->size == 4};
}

/* For a pointer whose count is plainly `fixed`, another parameter, or none. */
static struct clc_api_step pointer_step(const struct clc_api_parameter *parameter)
{
    bool is_counted = parameter->count >= 0;
    enum plan_way items = is_counted ? PLAN_LIST : parameter->fixed ? PLAN_FIXED : PLAN_POINTEE;
    switch (parameter->role) {
    case CLC_ROLE_IN:
    case CLC_ROLE_OUT:
    case CLC_ROLE_ERRCODE:
        return word_step(parameter->type, items, PLAN_POINTER);
    case CLC_ROLE_BYTES:
        return (struct clc_api_step){.way = is_counted ? PLAN_BYTES : PLAN_POINTER};
    case CLC_ROLE_ARGUMENT:
        return (struct clc_api_step){.way = is_counted ? PLAN_ARGUMENT : PLAN_POINTER};
    default:
        return (struct clc_api_step){.way = PLAN_POINTER};
    }
}

static struct clc_api_step step_for(const struct clc_api_function *function, uint8_t index)
{
    const struct clc_api_parameter *parameter = &function->parameters[index];
    size_t count_size =
        parameter->count < 0 ? 8 : function->parameters[parameter->count].type->size;
    struct clc_api_step step = {.way = PLAN_POINTER};
    if (parameter->role == CLC_ROLE_VALUE)
        step = word_step(parameter->type,
                         kind_of(parameter->type) == CLC_VALUE_UNSIGNED ? PLAN_NUMBER : PLAN_SLOT,
                         PLAN_NO_WAY);
    else if (parameter->written < 0 && parameter->selector < 0 && !parameter->less &&
             (count_size == 4 || count_size == 8))
        step = pointer_step(parameter);
    step.index = index;
    step.count = parameter->count < 0 ? parameter->fixed : (uint8_t)parameter->count;
    step.count_is_narrow = count_size == 4;
    return step;
}

static struct clc_api_step *add_steps(const struct clc_api_function *function, bool of_outputs,
                                      struct clc_api_step *next)
{
    for (size_t i = 0; i < function->parameter_count; i++)
        if (clc_api_is_output(function->parameters[i].role) == of_outputs)
            *next++ = step_for(function, (uint8_t)i);
    *next = (struct clc_api_step){.way = PLAN_END};
    return next + 1;
}

void clc_api_plan_make(const struct clc_api_function *function, struct clc_api_plan *plan)
{
    struct clc_api_step *next = add_steps(function, false, plan->steps);
    plan->first_of_return = (uint8_t)(next - plan->steps);
    plan->returns_values = function->result || function->has_outputs;
    if (function->result)
        *next++ = word_step(function->result, PLAN_RESULT, PLAN_NO_WAY);
    add_steps(function, true, next);
}

uint8_t *plan_store_list(const struct clc_api_encoder *encoder, const struct clc_api_step *step,
                         struct clc_api_arguments arguments, const uint8_t *data, uint8_t *at)
{
    if (step->way != PLAN_LIST && step->way != PLAN_FIXED)
        return NULL;
    uint64_t count = step->way == PLAN_LIST ? plan_count(step, arguments.slots) : step->count;
    size_t size = step->is_narrow ? 4 : 8;
    if (count > PLAN_FEW_ITEMS || !plan_can_read(encoder, arguments, data, count * size))
        return NULL;
    at = value_store_head(at, CLC_VALUE_LIST, count);
    for (; count; count--, data += size)
        at = plan_store_word(encoder, step, step->is_narrow ? wire_load32(data) : wire_load64(data),
                             at);
    return at;
}
