#include "capture/calls/call.h"

#include "capture/calls/closures.h"
#include "capture/core/guest.h"
#include "capture/core/logs.h"
#include "capture/core/stack.h"
#include "format/api/plan.h"

#include <errno.h>
#include <stdalign.h>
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

static inline const struct clc_api_encoder *encoder_of_outputs(const struct call_frame *frame)
{
    return frame->backend->counts_references ? &known_handles : &new_handles;
}

struct call_observers call_observers;

/* What is worked out at a function's first call. Its first cache line is all that most calls need.
 */
static struct handling {
    alignas(64) hook *_Atomic run;
    atomic_bool makes, is_planned;
    bool alters_slots; /* prepare_slots() has something to do */
    struct clc_api_plan plan;
} handlings[CLC_FUNCTION_ID(CLC_DOMAIN_COUNT, 0)];

enum intercept_caller intercept_set_caller(enum intercept_caller caller)
{
    struct calling *calling = &this_thread()->calling;
    enum intercept_caller previous = calling->caller;
    calling->caller = caller;
    return previous;
}

bool call_in_callback(void)
{
    return thread_state.calling.depth > 1;
}

void call_count_callback(int step)
{
    thread_state.calling.depth += (unsigned)step;
}

uint64_t *call_slot(struct api_call *call, const char *name)
{
    int index = clc_api_parameter_index(call->function, name);
    return index < 0 ? NULL : &call->slots[index];
}

static inline void invoke(struct api_call *call)
{
    struct thread *thread = USUALLY(call->thread) ? call->thread : this_thread();
    *thread->errno_place = thread->calling.app_errno;
    call->result = call->function->invoke(call->real, call->slots);
    thread->calling.app_errno = *thread->errno_place;
}

__attribute__((noinline)) static void invoke_with_errcode(struct api_call *call)
{
    uint64_t *errcode = &call->slots[call->function->errcode];
    int32_t status = 0;
    bool ours = *errcode == 0;
    if (ours)
        *errcode = (uintptr_t)&status;
    invoke(call);
    if (ours)
        *errcode = 0;
    else if (guest_readable(as_pointer(*errcode), sizeof(status)))
        memcpy(&status, as_pointer(*errcode), sizeof(status));
    call->status = status;
}

void call_forward(struct api_call *call)
{
    if (RARELY(call->function->errcode >= 0)) {
        invoke_with_errcode(call);
        return;
    }
    invoke(call);
    call->status = call->function->status ? (int32_t)call->result : 0;
}

/* Makes the driver say how much of an output it filled, and makes the app's callbacks known. */
__attribute__((noinline)) static void prepare_slots(struct api_call *call, uint64_t *written)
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

__attribute__((noinline, cold)) static void make_plan(const struct clc_api_function *function,
                                                      struct handling *handling)
{
    static PER_PROCESS pthread_mutex_t lock;
    pthread_mutex_lock(&lock);
    if (!handling->is_planned) {
        clc_api_plan_make(function, &handling->plan);
        handling->alters_slots = false;
        for (size_t i = 0; i < function->parameter_count; i++)
            handling->alters_slots |=
                function->has_callback || function->parameters[i].written >= 0;
    }
    handling->is_planned = true;
    pthread_mutex_unlock(&lock);
}

static inline struct handling *handling_of(const struct clc_api_function *function)
{
    struct handling *handling = &handlings[function->record.id];
    __asm__("" : "+r"(handling)); /* or the compiler would work it out again at each use */
    if (!handling->is_planned)
        make_plan(function, handling);
    return handling;
}

__attribute__((noinline)) static void
encode_entry(struct thread *thread, const struct api_call *call, const struct call_frame *frame)
{
    clc_api_encode_entry(&known_handles, call->function, frame->slots, logs_values(thread));
    logs_entry(thread, call->id, &call->function->record);
}

__attribute__((noinline)) static void
encode_return(struct thread *thread, const struct api_call *call, const struct call_frame *frame)
{
    const struct clc_api_outcome outcome = {call->result, call->status == 0, frame->written};
    clc_api_encode_return(encoder_of_outputs(frame), call->function, frame->slots, &outcome,
                          logs_values(thread));
    logs_return(thread, call->id, call->status);
}

static inline void record_entry(struct thread *thread, const struct clc_api_plan *plan,
                                struct api_call *call, struct call_frame *frame,
                                struct clc_api_arguments arguments)
{
    __typeof__(&*call_observers.before) before = call_observers.before;
    call->id = recorder_new_call_id();
    frame->entered = 0;
    if (RARELY(before))
        before(frame, call);
    uint8_t *place = logs_place_entry(thread, call->function->record.id);
    uint8_t *end = place ? clc_api_plan_entry(plan, &known_handles, arguments, place) : NULL;
    if (USUALLY(end))
        logs_placed(thread, CLC_RECORD_ENTRY, call->id, (int64_t)call->function->record.id,
                    (size_t)(end - place));
    else
        encode_entry(thread, call, frame);
}

static inline void record_return(struct thread *thread, const struct clc_api_plan *plan,
                                 const struct api_call *call, struct call_frame *frame,
                                 struct clc_api_arguments arguments)
{
    uint8_t *place = logs_place_return(thread), *end = place;
    if (place && plan->returns_values)
        end = clc_api_plan_return(plan, encoder_of_outputs(frame), arguments, call->result,
                                  call->status == 0, place);
    if (USUALLY(end))
        logs_placed(thread, CLC_RECORD_RETURN, call->id, call->status, (size_t)(end - place));
    else
        encode_return(thread, call, frame);
    if (RARELY(frame->entered))
        call_observers.after(frame, call);
}

void call_enter(struct api_call *call, struct call_frame *frame)
{
    record_entry(this_thread(), &handling_of(call->function)->plan, call, frame,
                 (struct clc_api_arguments){frame->slots, 0});
}

void call_return(const struct api_call *call, struct call_frame *frame)
{
    record_return(this_thread(), &handling_of(call->function)->plan, call, frame,
                  (struct clc_api_arguments){frame->slots, 0});
}

__attribute__((noinline)) static void
run_hook_with_care(const struct backend *backend, struct handling *handling, struct api_call *call)
{
    hook *run = handling->run;
    if (!run) {
        bool makes = false;
        run = backend->hook_of(call->function, &makes);
        handling->makes = makes;
        handling->run = run;
    }
    void (*once)(void) = call_observers.next_call;
    if (once && atomic_exchange(&call_observers.next_call, NULL))
        once();
    if (!handling->makes) {
        run(call);
        return;
    }
    /* These write files while they hold a turn, which a cancelled thread would never give back. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (call_observers.makes)
        call_observers.makes(call->id);
    run(call);
    pthread_setcancelstate(cancel_state, NULL);
}

static inline void run_hook(const struct backend *backend, struct handling *handling,
                            struct api_call *call)
{
    hook *run = handling->run;
    if (RARELY(!run || handling->makes || call_observers.next_call))
        run_hook_with_care(backend, handling, call);
    else
        run(call);
}

static inline bool records(const struct thread *thread, enum intercept_caller caller,
                           enum clc_domain domain)
{
    if (caller == INTERCEPT_INSIDE || (RARELY(thread->is_own) && caller == INTERCEPT_UNKNOWN))
        return false;
    return USUALLY(recorder_settings()->apis & 1U << domain) &&
           (USUALLY(recorder_started()) || recorder_start());
}

bool intercept_records(enum intercept_caller caller, enum clc_domain domain)
{
    return records(this_thread(), caller, domain);
}

/* All that most calls do of ours is inlined here, since an app evicts our code between them. */
static inline uint64_t pass(const struct backend *backend, const struct clc_api_function *function,
                            any_function real, const uint64_t *slots, struct thread *thread)
{
    const struct calling outer = thread->calling;
    thread->calling = (struct calling){INTERCEPT_INSIDE, *thread->errno_place, outer.depth + 1};
    /* Member by member: the rest is large, and is filled only as far as it is used. */
    struct api_call call;
    struct call_frame frame;
    if (USUALLY(records(thread, outer.caller, backend->domain))) {
        struct handling *handling = handling_of(function);
        const struct clc_api_arguments arguments = {slots, guest_stack_above(thread, slots)};
        call.function = function;
        call.real = real;
        call.result = 0;
        call.status = 0;
        call.thread = thread;
        frame.backend = backend;
        frame.slots = slots;
        frame.written = 0;
        /* Volatile, or this would become a call to memcpy(), which is slower for so few. */
        for (size_t i = 0; i < function->parameter_count; i++)
            call.slots[i] = ((const volatile uint64_t *)slots)[i];
        if (RARELY(handling->alters_slots))
            prepare_slots(&call, &frame.written);
        record_entry(thread, &handling->plan, &call, &frame, arguments);
        run_hook(backend, handling, &call);
        if (RARELY(call.status) && backend->after_error)
            backend->after_error(&call);
        recorder_reclaim_signal();
        record_return(thread, &handling->plan, &call, &frame, arguments);
        *thread->errno_place = thread->calling.app_errno;
    } else {
        *thread->errno_place = thread->calling.app_errno;
        call.result = function->invoke(real, slots);
    }
    thread->calling = outer;
    return call.result;
}

struct passage {
    const struct backend *backend;
    const struct clc_api_function *function;
    any_function real;
    const uint64_t *slots;
    uint64_t result;
};

__attribute__((flatten)) static void pass_with_room(void *argument)
{
    struct passage *is = argument;
    is->result = pass(is->backend, is->function, is->real, is->slots, this_thread());
}

__attribute__((flatten)) uint64_t intercept(const struct backend *backend,
                                            const struct clc_api_function *function,
                                            any_function real, const uint64_t *slots)
{
    struct thread *thread = this_thread();
    if (RARELY(thread->calling.caller == INTERCEPT_INSIDE))
        return function->invoke(real, slots);
    struct passage passage;
    if (USUALLY(stack_has_room(&thread->stacks, (uintptr_t)&passage)))
        return pass(backend, function, real, slots, thread);
    passage = (struct passage){backend, function, real, slots, 0};
    stack_run(pass_with_room, &passage);
    return passage.result;
}
