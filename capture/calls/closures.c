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
    FLOAT_REGISTERS = 8,
    BUCKETS = 64
};

struct closure {
    struct closure *next;
    enum {
        EXTENSION,
        HANDLER,
        WITH_ROOM,
        UNKNOWN
    } kind;
    any_function target, code;
    union {
        const void *key;                         /* with `target`, tells closures apart */
        const struct clc_api_function *function; /* EXTENSION */
        const void *context;                     /* HANDLER */
        any_function first;                      /* WITH_ROOM; may be NULL */
        void (*on_first_use)(const char *name);  /* UNKNOWN */
    };
    const struct backend *backend; /* EXTENSION */
    char *name;                    /* UNKNOWN */
    atomic_bool used;              /* likewise */
    ffi_cif cif;
    ffi_type *types[CLC_API_MAX_PARAMETERS + FLOAT_REGISTERS];
};

/* Lists that only grow need no lock, which a fork could leave held. */
static struct closure *_Atomic buckets[BUCKETS];

struct closure_call {
    struct closure *closure;
    void *result, **arguments;
};

static void call_closure(void *argument)
{
    const struct closure_call *call = argument;
    struct closure *closure = call->closure;
    uint64_t words[CLC_API_MAX_PARAMETERS] = {0};
    for (unsigned i = 0; i < closure->cif.nargs && i < CLC_COUNT(words); i++)
        memcpy(&words[i], call->arguments[i], closure->types[i]->size);
    switch (closure->kind) {
    case EXTENSION:
        *(ffi_arg *)call->result =
            intercept(closure->backend, closure->function, closure->target, words);
        return;
    case HANDLER:
        ((closure_handler)closure->target)(words, closure->context);
        *(ffi_arg *)call->result = 0;
        return;
    case WITH_ROOM:
        if (closure->first)
            closure->first();
        break;
    case UNKNOWN:
        if (!atomic_exchange(&closure->used, true))
            closure->on_first_use(closure->name);
        break;
    }
    ffi_call(&closure->cif, closure->target, call->result, call->arguments);
}

static void run(ffi_cif *cif, void *result, void **arguments, void *closure)
{
    (void)cif;
    stack_run(call_closure, &(struct closure_call){closure, result, arguments});
}

static bool prepare(struct closure *closure, size_t count)
{
    const struct clc_api_function *function = closure->kind == EXTENSION ? closure->function : NULL;
    for (size_t i = 0; i < count; i++) {
        const struct clc_api_parameter *parameter = function ? &function->parameters[i] : NULL;
        bool narrow = parameter && parameter->role == CLC_ROLE_VALUE && parameter->type->size == 4;
        closure->types[i] = narrow ? &ffi_type_uint32 : &ffi_type_uint64;
        if (i >= CLC_API_MAX_PARAMETERS)
            closure->types[i] = &ffi_type_double;
    }
    void *code;
    ffi_closure *made = ffi_closure_alloc(sizeof(*made), &code);
    if (!made)
        return false;
    closure->code = (any_function)code;
    if (ffi_prep_cif(&closure->cif, FFI_DEFAULT_ABI, (unsigned)count, &ffi_type_uint64,
                     closure->types) == FFI_OK &&
        ffi_prep_closure_loc(made, &closure->cif, run, closure, code) == FFI_OK)
        return true;
    ffi_closure_free(made);
    return false;
}

static any_function find_or_make(struct closure wanted, size_t count)
{
    struct closure *_Atomic *bucket =
        &buckets[((uintptr_t)wanted.target ^ (uintptr_t)wanted.key) / 16 % BUCKETS];
    for (struct closure *known = atomic_load(bucket); known; known = known->next)
        if (known->target == wanted.target && known->key == wanted.key)
            return known->code;

    struct closure *closure = malloc(sizeof *closure);
    bool named = !wanted.name || (wanted.name = strdup(wanted.name));
    if (!closure || !named || !prepare(memcpy(closure, &wanted, sizeof wanted), count)) {
        free(wanted.name);
        free(closure);
        return NULL;
    }

    closure->next = atomic_load(bucket);
    while (!atomic_compare_exchange_weak(bucket, &closure->next, closure))
        continue;
    return closure->code;
}

any_function closure_for_extension(const struct backend *backend,
                                   const struct clc_api_function *function, any_function real)
{
    return find_or_make(
        (struct closure){
            .kind = EXTENSION, .target = real, .function = function, .backend = backend},
        function->parameter_count);
}

any_function closure_for_handler(closure_handler handler, const void *context)
{
    return find_or_make(
        (struct closure){.kind = HANDLER, .target = (any_function)handler, .context = context},
        CALLBACK_WORDS);
}

any_function closure_with_room(any_function target, size_t words, any_function first)
{
    any_function closure =
        find_or_make((struct closure){.kind = WITH_ROOM, .target = target, .first = first}, words);
    return closure ? closure : target;
}

any_function closure_for_unknown(any_function target, const char *name,
                                 void (*on_first_use)(const char *name))
{
    any_function closure = find_or_make(
        (struct closure){
            .kind = UNKNOWN, .target = target, .on_first_use = on_first_use, .name = (char *)name},
        CLC_API_MAX_PARAMETERS + FLOAT_REGISTERS);
    return closure ? closure : target;
}

bool closure_is_ours(any_function function)
{
    for (size_t i = 0; i < BUCKETS; i++)
        for (struct closure *known = atomic_load(&buckets[i]); known; known = known->next)
            if (known->code == function)
                return true;
    return false;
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
