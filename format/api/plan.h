/* The short way through a function's description, worked out once. Most calls carry only numbers,
 * handles and a few bytes, which a plan stores exactly as the encoder would. For anything else it
 * gives up. Any thread may follow a plan that has been made. */
#ifndef CLC_FORMAT_API_PLAN_H
#define CLC_FORMAT_API_PLAN_H

#include "base/hints.h"
#include "format/api/encode.h"
#include "format/record/value_head.h"

enum {
    PLAN_FEW_BYTES = 64,
    PLAN_FEW_ITEMS = 8,
    CLC_API_PLAN_MOST_BYTES = (CLC_API_MAX_PARAMETERS + 1) * VALUE_MAX_HEAD * (1 + PLAN_FEW_ITEMS)
};

/* How a value is reached. */
enum plan_way {
    PLAN_END,
    PLAN_NUMBER, /* in the slot, and unsigned, as most are */
    PLAN_SLOT,
    PLAN_RESULT,
    PLAN_POINTEE,
    PLAN_BYTES,    /* as many as the slot `count` says */
    PLAN_ARGUMENT, /* the same, unless they are a handle */
    PLAN_LIST,     /* of as many items as it says */
    PLAN_FIXED,    /* of `count` items */
    PLAN_POINTER,  /* to something else, so only NULL will do */
    PLAN_NO_WAY
};

struct clc_api_step {
    uint8_t way, index, count;
    uint8_t kind; /* of value; an object or an address may turn out otherwise */
    bool is_narrow, count_is_narrow;
};

/* The entry's steps and then the return's, each up to a PLAN_END. */
struct clc_api_plan {
    bool returns_values;
    uint8_t first_of_return;
    struct clc_api_step steps[CLC_API_MAX_PARAMETERS + 3];
};

struct clc_api_arguments {
    const uint64_t *slots;
    size_t reach; /* so many bytes from `slots` on are known to be readable; may be 0 */
};

void clc_api_plan_make(const struct clc_api_function *function, struct clc_api_plan *plan);

static inline uint8_t *plan_store_word(const struct clc_api_encoder *encoder,
                                       const struct clc_api_step *step, uint64_t word, uint8_t *at)
{
    enum clc_value_kind kind = step->kind;
    if (kind == CLC_VALUE_UNSIGNED) {
        word = step->is_narrow ? (uint32_t)word : word;
    } else if (kind == CLC_VALUE_SIGNED) {
        word = wire_zigzag((int32_t)word);
    } else if (!word) {
        kind = CLC_VALUE_NULL;
    } else if (kind == CLC_VALUE_OBJECT) {
        uint64_t id = encoder->object_id((const void *)(uintptr_t)word);
        kind = id ? CLC_VALUE_OBJECT : CLC_VALUE_ADDRESS;
        word = id ? id : word;
    }
    return value_store_head(at, kind, word);
}

static inline bool plan_can_read(const struct clc_api_encoder *encoder,
                                 struct clc_api_arguments arguments, const void *data, size_t size)
{
    uintptr_t offset = (uintptr_t)data - (uintptr_t)arguments.slots;
    return USUALLY(offset < arguments.reach && offset + size <= arguments.reach) ||
           encoder->readable(data, size);
}

static inline uint64_t plan_count(const struct clc_api_step *step, const uint64_t *slots)
{
    return step->count_is_narrow ? (uint32_t)slots[step->count] : slots[step->count];
}

static inline uint8_t *plan_store_bytes(const struct clc_api_encoder *encoder,
                                        const struct clc_api_step *step,
                                        struct clc_api_arguments arguments, const uint8_t *data,
                                        uint8_t *at)
{
    uint64_t size = plan_count(step, arguments.slots);
    if (size > PLAN_FEW_BYTES || !plan_can_read(encoder, arguments, data, size))
        return NULL;
    uint64_t handle = size == sizeof(void *) && step->way == PLAN_ARGUMENT ? wire_load64(data) : 0;
    uint64_t id = handle ? encoder->object_id((const void *)(uintptr_t)handle) : 0;
    if (id)
        return value_store_head(at, CLC_VALUE_OBJECT, id);
    return wire_store_bytes(value_store_head(at, CLC_VALUE_BYTES, size), data, size);
}

uint8_t *plan_store_list(const struct clc_api_encoder *encoder, const struct clc_api_step *step,
                         struct clc_api_arguments arguments, const uint8_t *data, uint8_t *at);

static inline uint8_t *plan_follow(const struct clc_api_encoder *encoder,
                                   const struct clc_api_step *step,
                                   struct clc_api_arguments arguments, uint64_t result, uint8_t *at)
{
    for (; step->way != PLAN_END; step++) {
        uint64_t word = arguments.slots[step->index];
        const uint8_t *data = (const void *)(uintptr_t)word;
        if (USUALLY(step->way == PLAN_NUMBER)) {
            at = value_store_head(at, CLC_VALUE_UNSIGNED, step->is_narrow ? (uint32_t)word : word);
            continue;
        }
        if (step->way == PLAN_SLOT) {
            /* It is the word. */
        } else if (step->way == PLAN_RESULT) {
            word = result;
        } else if (!data && step->way != PLAN_NO_WAY) {
            at = value_store_head(at, CLC_VALUE_NULL, 0);
            continue;
        } else if (step->way == PLAN_POINTEE) {
            if (!plan_can_read(encoder, arguments, data, step->is_narrow ? 4 : 8))
                return NULL;
            word = step->is_narrow ? wire_load32(data) : wire_load64(data);
        } else {
            at = step->way <= PLAN_ARGUMENT ? plan_store_bytes(encoder, step, arguments, data, at)
                                            : plan_store_list(encoder, step, arguments, data, at);
            if (!at)
                return NULL;
            continue;
        }
        at = plan_store_word(encoder, step, word, at);
    }
    return at;
}

/* Both store a record's values, in at most CLC_API_PLAN_MOST_BYTES, and return their end. NULL: it
 * takes the encoder. */
static inline uint8_t *clc_api_plan_entry(const struct clc_api_plan *plan,
                                          const struct clc_api_encoder *encoder,
                                          struct clc_api_arguments arguments, uint8_t *at)
{
    return plan_follow(encoder, plan->steps, arguments, 0, at);
}

static inline uint8_t *clc_api_plan_return(const struct clc_api_plan *plan,
                                           const struct clc_api_encoder *encoder,
                                           struct clc_api_arguments arguments, uint64_t result,
                                           bool succeeded, uint8_t *at)
{
    const struct clc_api_step *first = &plan->steps[plan->first_of_return];
    return succeeded ? plan_follow(encoder, first, arguments, result, at) : NULL;
}

#endif
