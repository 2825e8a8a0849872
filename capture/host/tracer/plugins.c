/* Loads the plug-ins, and runs their tracers around each call. */
#include "capture/calls/call.h"
#include "capture/core/recorder.h"
#include "capture/core/stack.h"
#include "capture/host/tracer/registry.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *argument_name(const struct clcapture_call *call, size_t index, const char **type)
{
    const struct clc_api_function *function = clc_api_function_of(call->function_id);
    if (!function || index >= function->parameter_count)
        return NULL;
    if (type)
        *type = function->record.parameters[index].type;
    return function->record.parameters[index].name;
}

static void ignore_this_thread(void)
{
    intercept_set_caller(INTERCEPT_INSIDE);
}

STACK_ROOMY(flush)
{
    delivery_flush();
}

static const struct clcapture_tracer_api api = {
    .version = CLCAPTURE_TRACER_VERSION,
    .create = registry_create,
    .set_enabled = registry_set_enabled,
    .destroy = registry_destroy,
    .select_functions = registry_select_functions,
    .select_commands = registry_select_commands,
    .flush = flush,
    .object_id = object_id_of,
    .argument_name = argument_name,
    .ignore_this_thread = ignore_this_thread,
};

static clc_status load_plugin(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return clc_fail(CLC_NOT_FOUND, "%s", dlerror());
    int (*init)(const struct clcapture_tracer_api *) =
        (int (*)(const struct clcapture_tracer_api *))dlsym(library, "clcapture_tracer_init");
    if (!init)
        return clc_fail(CLC_INVALID, "%s", dlerror());
    int code = init(&api);
    if (code != 0)
        return clc_fail(CLC_RUNTIME, "clcapture_tracer_init() of %s returned %d", path, code);
    return clc_ok();
}

static void load_plugins(void)
{
    const char *rest = recorder_settings()->tracers;
    if (!rest) {
        call_observers.before = NULL;
        return;
    }
    while (*rest) {
        char path[PATH_MAX];
        size_t length = strcspn(rest, ":");
        snprintf(path, sizeof(path), "%.*s", (int)length, rest);
        rest += length + (rest[length] == ':');
        clc_status status = length ? load_plugin(path) : clc_ok();
        if (clc_failed(status)) {
            recorder_say("a tracer did not start: %s", status.message);
            recorder_note(CLC_NOTE_INFO, "a tracer did not start: %s", status.message);
        }
    }
    /* Registered last, so that it runs before the plug-ins' own handlers and destructors. */
    atexit(flush);
}

static void before(struct call_frame *frame, const struct api_call *call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct clc_api_function *function = call->function;
    pthread_once(&once, load_plugins);
    unsigned limit = registry_limit;
    if (limit == 0)
        return;
    frame->shown = (struct clcapture_call){.id = call->id,
                                           .function = function->name,
                                           .function_id = (uint32_t)function->record.id,
                                           .arguments = frame->slots,
                                           .argument_count = function->parameter_count};
    for (unsigned i = 0; i < limit; i++) {
        struct clcapture_tracer *tracer = &registry_tracers[i];
        if (!registry_acquire(tracer))
            continue;
        if (!registry_wants_function(tracer, frame->shown.function_id)) {
            registry_release(tracer);
            continue;
        }
        frame->entered |= 1U << i;
        frame->carried[i] = 0;
        if (tracer->callbacks.before)
            tracer->callbacks.before(tracer->data, &frame->shown, &frame->carried[i]);
    }
}

static void after(struct call_frame *frame, const struct api_call *call)
{
    frame->shown.result = call->result;
    frame->shown.status = call->status;
    for (unsigned i = CLCAPTURE_MAX_TRACERS; i-- > 0;) {
        struct clcapture_tracer *tracer = &registry_tracers[i];
        if (!(frame->entered >> i & 1))
            continue;
        if (tracer->callbacks.after)
            tracer->callbacks.after(tracer->data, &frame->shown, frame->carried[i]);
        registry_release(tracer);
    }
}

__attribute__((constructor)) static void observe_calls(void)
{
    call_observers.before = before;
    call_observers.after = after;
}
