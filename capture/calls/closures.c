#include "capture/calls/closures.h"

#include "capture/core/stack.h"

#include <ffi.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* No callback takes more than four integers or pointers. They travel in registers, so one that
 * takes fewer can be called as if it took four. */
enum {
    CALLBACK_WORDS = 4,
    BUCKETS = 64
};

struct closure {
    struct closure *next;
    any_function target, code;
    const void *context;
    const struct backend *backend; /* of an extension */
    ffi_cif cif;
    ffi_type *types[CLC_API_MAX_PARAMETERS];
};

typedef void (*closure_body)(ffi_cif *cif, void *result, void **arguments, void *closure);

/* Lists that only grow need no lock, which a fork could leave held. */
static struct closure *_Atomic buckets[BUCKETS];

static void gather(const ffi_cif *cif, void **arguments, uint64_t *slots)
{
    for (unsigned i = 0; i < cif->nargs; i++) {
        slots[i] = 0;
        memcpy(&slots[i], arguments[i], cif->arg_types[i]->size);
    }
}

static void run_extension(ffi_cif *cif, void *result, void **arguments, void *data)
{
    const struct closure *closure = data;
    uint64_t slots[CLC_API_MAX_PARAMETERS];
    gather(cif, arguments, slots);
    *(ffi_arg *)result = intercept(closure->backend, closure->context, closure->target, slots);
}

struct roomy_call {
    ffi_cif *cif;
    void *result, **arguments;
    const struct closure *closure;
};

static void call_handler(void *argument)
{
    const struct roomy_call *call = argument;
    uint64_t words[CLC_API_MAX_PARAMETERS];
    gather(call->cif, call->arguments, words);
    ((closure_handler)call->closure->target)(words, call->closure->context);
    *(ffi_arg *)call->result = 0;
}

static void run_handler(ffi_cif *cif, void *result, void **arguments, void *data)
{
    stack_run(call_handler, &(struct roomy_call){cif, result, arguments, data});
}

static void call_target(void *argument)
{
    const struct roomy_call *call = argument;
    if (call->closure->context)
        ((any_function)call->closure->context)();
    ffi_call(call->cif, call->closure->target, call->result, call->arguments);
}

static void run_target(ffi_cif *cif, void *result, void **arguments, void *data)
{
    stack_run(call_target, &(struct roomy_call){cif, result, arguments, data});
}

static bool prepare(struct closure *closure, const struct clc_api_function *function, size_t count,
                    closure_body body)
{
    for (size_t i = 0; i < count; i++) {
        const struct clc_api_parameter *parameter = function ? &function->parameters[i] : NULL;
        bool narrow = parameter && parameter->role == CLC_ROLE_VALUE && parameter->type->size == 4;
        closure->types[i] = narrow ? &ffi_type_uint32 : &ffi_type_uint64;
    }
    void *code;
    ffi_closure *made = ffi_closure_alloc(sizeof(*made), &code);
    if (!made)
        return false;
    closure->code = (any_function)code;
    if (ffi_prep_cif(&closure->cif, FFI_DEFAULT_ABI, (unsigned)count, &ffi_type_uint64,
                     closure->types) == FFI_OK &&
        ffi_prep_closure_loc(made, &closure->cif, body, closure, code) == FFI_OK)
        return true;
    ffi_closure_free(made);
    return false;
}

static any_function find_or_make(any_function target, const void *context,
                                 const struct backend *backend, size_t count, closure_body body)
{
    struct closure *_Atomic *bucket =
        &buckets[((uintptr_t)target ^ (uintptr_t)context) / 16 % BUCKETS];
    for (struct closure *known = atomic_load(bucket); known; known = known->next)
        if (known->target == target && known->context == context)
            return known->code;

    struct closure *closure = calloc(1, sizeof(*closure));
    if (!closure || !prepare(closure, backend ? context : NULL, count, body)) {
        free(closure);
        return NULL;
    }
    closure->target = target;
    closure->context = context;
    closure->backend = backend;
    closure->next = atomic_load(bucket);
    while (!atomic_compare_exchange_weak(bucket, &closure->next, closure))
        continue;
    return closure->code;
}

any_function closure_for_extension(const struct backend *backend,
                                   const struct clc_api_function *function, any_function real)
{
    return find_or_make(real, function, backend, function->parameter_count, run_extension);
}

any_function closure_for_handler(closure_handler handler, const void *context)
{
    return find_or_make((any_function)handler, context, NULL, CALLBACK_WORDS, run_handler);
}

any_function closure_with_room(any_function target, size_t words, any_function first)
{
    any_function closure = find_or_make(target, (const void *)first, NULL, words, run_target);
    return closure ? closure : target;
}

static void run_callback(const uint64_t *words, const void *callback)
{
    enum intercept_caller previous = intercept_set_caller(INTERCEPT_APP);
    ((void (*)(uint64_t, uint64_t, uint64_t, uint64_t))callback)(words[0], words[1], words[2],
                                                                 words[3]);
    intercept_set_caller(previous);
}

any_function closure_for_callback(any_function callback)
{
    any_function closure = closure_for_handler(run_callback, (const void *)callback);
    return closure ? closure : callback;
}
