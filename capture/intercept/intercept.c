#include "capture/intercept/intercept.h"

#include "capture/core/recorder.h"
#include "capture/core/stack.h"
#include "capture/intercept/closures.h"
#include "capture/intercept/extensions.h"
#include "capture/intercept/unknown.h"
#include "capture/intercept/values.h"
#include "capture/tracer/tracer.h"

#include <errno.h>
#include <string.h>

static const struct clc_api_encoder encoder = VALUES_ENCODER(track_object_id);

static _Thread_local struct intercept_thread {
    enum intercept_caller caller;
    int app_errno; /* as only the app and the driver have left it */
} intercept_thread;

enum intercept_caller intercept_set_caller(enum intercept_caller caller)
{
    enum intercept_caller previous = intercept_thread.caller;
    intercept_thread.caller = caller;
    return previous;
}

void call_forward(struct api_call *call)
{
    const struct clc_api_function *function = call->function;
    uint64_t *errcode = function->errcode >= 0 ? &call->slots[function->errcode] : NULL;
    cl_int status = CL_SUCCESS;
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
        status = (cl_int)call->result;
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

static uint64_t record(const struct clc_api_function *function, any_function real,
                       const uint64_t *slots)
{
    struct api_call call;
    struct tracer_frame frame;
    struct clc_api_outcome outcome = {0};
    call.function = function;
    call.real = real;
    call.id = recorder_new_call_id();
    call.result = 0;
    call.status = CL_SUCCESS;
    for (size_t i = 0; i < function->parameter_count; i++)
        call.slots[i] = slots[i];
    if (function->has_outputs || function->has_callback)
        prepare_slots(&call, &outcome.written);

    tracer_before(&frame, function, call.id, slots);
    clc_api_encode_entry(&encoder, function, slots, recorder_values());
    recorder_entry(call.id, &function->record);
    track_call(&call);
    if (function->number == CLC_API_clGetExtensionFunctionAddress ||
        function->number == CLC_API_clGetExtensionFunctionAddressForPlatform)
        extensions_wrap(&call);

    outcome.result = call.result;
    outcome.succeeded = call.status == CL_SUCCESS;
    clc_api_encode_return(&encoder, function, slots, &outcome, recorder_values());
    recorder_return(call.id, call.status);
    tracer_after(&frame, call.result, call.status);
    return call.result;
}

bool intercept_records(enum intercept_caller caller, enum clc_domain domain)
{
    if (caller == INTERCEPT_INSIDE || (caller == INTERCEPT_UNKNOWN && recorder_is_own_thread()))
        return false;
    return recorder_settings()->apis & 1U << domain && recorder_start();
}

struct passage {
    const struct clc_api_function *function;
    any_function real;
    const uint64_t *slots;
    uint64_t result;
};

static void pass(void *argument)
{
    struct passage *call = argument;
    struct intercept_thread *thread = THREAD_OWN(intercept_thread);
    const struct intercept_thread outer = *thread;
    *thread = (struct intercept_thread){INTERCEPT_INSIDE, errno};
    if (intercept_records(outer.caller, CLC_DOMAIN_OPENCL)) {
        /* Every app that does any work makes one, by which time its libraries are loaded. */
        if (call->function->number == CLC_API_clCreateContext ||
            call->function->number == CLC_API_clCreateContextFromType)
            unknown_note_linked();
        call->result = record(call->function, call->real, call->slots);
        errno = thread->app_errno;
    } else {
        errno = thread->app_errno;
        call->result = call->function->invoke(call->real, call->slots);
    }
    *thread = outer;
}

uint64_t intercept(const struct clc_api_function *function, any_function real,
                   const uint64_t *slots)
{
    if (intercept_thread.caller == INTERCEPT_INSIDE)
        return function->invoke(real, slots);
    struct passage call = {function, real, slots, 0};
    stack_run(pass, &call);
    return call.result;
}
