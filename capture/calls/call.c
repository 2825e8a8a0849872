#include "capture/calls/call.h"

#include "capture/calls/closures.h"
#include "capture/core/guest.h"
#include "capture/core/stack.h"
#include "format/api/encode.h"

#include <errno.h>
#include <string.h>

static bool stored(clc_status status)
{
    recorder_fail(status);
    return !clc_failed(status);
}

/* With --keep-last a call has only the address, since those bytes would outlast it. */
static bool store_text(const void *data, size_t size, struct clc_text *text)
{
    return !recorder_settings()->keep_last &&
           stored(clc_writer_text(recorder_writer(), data, size, text));
}

static bool store_content(const void *data, size_t size, struct clc_content *content)
{
    return !recorder_settings()->keep_last &&
           stored(clc_writer_content(recorder_writer(), data, size, content));
}

static const struct clc_api_encoder known_handles = {guest_readable, guest_string_length,
                                                     object_id_of, store_text, store_content};
static const struct clc_api_encoder new_handles = {guest_readable, guest_string_length,
                                                   object_id_made, store_text, store_content};

struct call_observers call_observers;

/* What the backends have said of their functions. */
static struct handling {
    hook *_Atomic run;
    atomic_bool makes;
} handlings[CLC_FUNCTION_ID(CLC_DOMAIN_COUNT, 0)];

static _Thread_local struct intercept_thread {
    enum intercept_caller caller;
    int app_errno;  /* as only the app and the driver have left it */
    unsigned depth; /* of the calls and callbacks that it is inside */
} intercept_thread;

enum intercept_caller intercept_set_caller(enum intercept_caller caller)
{
    enum intercept_caller previous = intercept_thread.caller;
    intercept_thread.caller = caller;
    return previous;
}

bool call_in_callback(void)
{
    return intercept_thread.depth > 1;
}

void call_count_callback(int step)
{
    intercept_thread.depth += (unsigned)step;
}

uint64_t *call_slot(struct api_call *call, const char *name)
{
    for (size_t i = 0; i < call->function->parameter_count; i++)
        if (strcmp(call->function->parameters[i].name, name) == 0)
            return &call->slots[i];
    return NULL;
}

void call_forward(struct api_call *call)
{
    const struct clc_api_function *function = call->function;
    uint64_t *errcode = function->errcode >= 0 ? &call->slots[function->errcode] : NULL;
    int32_t status = 0;
    bool ours = errcode && *errcode == 0;
    if (ours)
        *errcode = (uintptr_t)&status;

    struct intercept_thread *thread = THREAD_OWN(intercept_thread);
    errno = thread->app_errno;
    call->result = function->invoke(call->real, call->slots);
    thread->app_errno = errno;

    if (ours)
        *errcode = 0;
    else if (errcode && guest_readable((void *)(uintptr_t)*errcode, sizeof(status)))
        memcpy(&status, (void *)(uintptr_t)*errcode, sizeof(status));
    else if (!errcode && function->status)
        status = (int32_t)call->result;
    call->status = status;
}

/* Makes the driver say how much of an output it filled, and makes the app's callbacks known. */
static void prepare_slots(struct api_call *call, uint64_t *written)
{
    const struct clc_api_function *function = call->function;
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct clc_api_parameter *parameter = &function->parameters[i];
        if (call->slots[i] == 0)
            continue;
        if (parameter->written >= 0 && call->slots[parameter->written] == 0)
            call->slots[parameter->written] = (uintptr_t)written;
        else if (function->has_callback && parameter->role == CLC_ROLE_VALUE &&
                 parameter->type->class == CLC_CLASS_CALLBACK)
            call->slots[i] = (uintptr_t)closure_for_callback((any_function)call->slots[i]);
    }
}

void call_enter(struct api_call *call, struct call_frame *frame)
{
    __typeof__(&*call_observers.before) before = call_observers.before;
    call->id = recorder_new_call_id();
    frame->entered = 0;
    if (before)
        before(frame, call);
    clc_api_encode_entry(&known_handles, call->function, frame->slots, recorder_values());
    recorder_entry(call->id, &call->function->record);
}

void call_return(const struct api_call *call, struct call_frame *frame)
{
    const struct clc_api_outcome outcome = {
        .result = call->result, .written = frame->written, .succeeded = call->status == 0};
    clc_api_encode_return(frame->backend->counts_references ? &known_handles : &new_handles,
                          call->function, frame->slots, &outcome, recorder_values());
    recorder_return(call->id, call->status);
    if (frame->entered)
        call_observers.after(frame, call);
}

static void run_hook(const struct backend *backend, struct api_call *call)
{
    struct handling *handling = &handlings[call->function->record.id];
    if (!handling->run) {
        bool makes = false;
        hook *run = backend->hook_of(call->function, &makes);
        handling->makes = makes;
        handling->run = run;
    }
    void (*once)(void) = call_observers.next_call;
    if (once && atomic_exchange(&call_observers.next_call, NULL))
        once();
    if (!handling->makes) {
        handling->run(call);
        return;
    }
    /* These write files while they hold a turn, which a cancelled thread would never give back. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (call_observers.makes)
        call_observers.makes(call->id);
    handling->run(call);
    pthread_setcancelstate(cancel_state, NULL);
}

bool intercept_records(enum intercept_caller caller, enum clc_domain domain)
{
    if (caller == INTERCEPT_INSIDE || (caller == INTERCEPT_UNKNOWN && recorder_is_own_thread()))
        return false;
    return recorder_settings()->apis & 1U << domain && recorder_start();
}

struct passage {
    struct api_call call;
    struct call_frame frame;
};

static void pass(void *argument)
{
    struct api_call *call = &((struct passage *)argument)->call;
    struct call_frame *frame = &((struct passage *)argument)->frame;
    const struct clc_api_function *function = call->function;
    struct intercept_thread *thread = THREAD_OWN(intercept_thread);
    const struct intercept_thread outer = *thread;
    *thread = (struct intercept_thread){INTERCEPT_INSIDE, errno, outer.depth + 1};
    if (intercept_records(outer.caller, frame->backend->domain)) {
        for (size_t i = 0; i < function->parameter_count; i++)
            call->slots[i] = frame->slots[i];
        if (function->has_outputs || function->has_callback)
            prepare_slots(call, &frame->written);
        call_enter(call, frame);
        run_hook(frame->backend, call);
        if (call->status && frame->backend->after_error)
            frame->backend->after_error(call);
        recorder_reclaim_signal();
        call_return(call, frame);
        errno = thread->app_errno;
    } else {
        errno = thread->app_errno;
        call->result = function->invoke(call->real, frame->slots);
    }
    *thread = outer;
}

uint64_t intercept(const struct backend *backend, const struct clc_api_function *function,
                   any_function real, const uint64_t *slots)
{
    if (intercept_thread.caller == INTERCEPT_INSIDE)
        return function->invoke(real, slots);
    /* Member by member: the rest is large, and is filled only as far as it is used. */
    struct passage passage;
    passage.call.function = function;
    passage.call.real = real;
    passage.call.result = 0;
    passage.call.status = 0;
    passage.frame.backend = backend;
    passage.frame.slots = slots;
    passage.frame.written = 0;
    stack_run(pass, &passage);
    return passage.call.result;
}
