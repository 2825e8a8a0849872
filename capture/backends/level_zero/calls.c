/* Registers a tracer with Level Zero's loader, and records each call that it reports. */
#include "base/text/words.h"
#include "capture/backends/level_zero/state.h"
#include "capture/calls/closures.h"
#include "capture/preload/level_zero.h"
#include "format/api/api.h"
#include "format/api/symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <level_zero/layers/zel_tracing_api.h>
#include <level_zero/layers/zel_tracing_register_cb.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

struct ze_loader ze_loader;
PER_PROCESS pthread_mutex_t ze_lock;

/* The loader reports no call that is made inside another, so a thread has one at a time. */
static _Thread_local struct current_call {
    bool recorded;
    enum intercept_caller caller;
    struct ze_call call;
    struct call_frame frame;
} current;

static void record_entry(const struct clc_api_function *function, void *const *places)
{
    struct ze_call *call = &current.call;
    call->is.function = function;
    call->places = places;

    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct clc_api_parameter *parameter = &function->parameters[i];
        call->is.slots[i] = 0;
        memcpy(&call->is.slots[i], places[i],
               parameter->role == CLC_ROLE_VALUE ? parameter->type->size : sizeof(void *));
    }
    if (function->number == CLC_API_zeCommandListAppendLaunchKernelWithArguments)
        for (size_t i = 2; i <= 3; i++)
            call->is.slots[i] = (uintptr_t)places[i];
    current.frame = (struct call_frame){&ze_backend, .slots = call->is.slots};
    call_enter(&call->is, &current.frame);
    pthread_mutex_lock(&ze_lock);
    ze_before(call);
    pthread_mutex_unlock(&ze_lock);
}

/* Whether `clinspect stats` may want to name the source line of this call. */
static bool wants_path(const struct clc_api_function *function)
{
    return call_observers.makes && recorder_settings()->call_paths &&
           (function->enqueue || function->number == CLC_API_zeCommandQueueExecuteCommandLists ||
            strstr(function->name, "Create") || strstr(function->name, "zeMemAlloc"));
}

static void record_return(ze_result_t result)
{
    struct ze_call *call = &current.call;
    call->is.result = result;
    call->is.status = (int32_t)result;
    pthread_mutex_lock(&ze_lock);
    ze_after(call);
    pthread_mutex_unlock(&ze_lock);
    if (wants_path(call->is.function))
        call_observers.makes(call->is.id);
    call_return(&call->is, &current.frame);
}

/* The words are a struct that points to each argument, and the result. */
static void prologue(const uint64_t *words, const void *function)
{
    int saved = errno;
    current.caller = intercept_set_caller(INTERCEPT_INSIDE);
    current.recorded = intercept_records(current.caller, CLC_DOMAIN_LEVEL_ZERO);
    if (current.recorded)
        record_entry(function, (void *const *)(uintptr_t)words[0]);
    errno = saved;
}

static void epilogue(const uint64_t *words, const void *unused)
{
    int saved = errno;
    (void)unused;
    if (current.recorded)
        record_return((ze_result_t)(uint32_t)words[1]);
    intercept_set_caller(current.caller);
    errno = saved;
}

struct unknown_function {
    _Atomic bool noted;
    char name[];
};

static void unknown_prologue(const uint64_t *words, const void *context)
{
    struct unknown_function *function = (void *)context;
    int saved = errno;
    (void)words;
    enum intercept_caller caller = intercept_set_caller(INTERCEPT_INSIDE);
    if (!function->noted && intercept_records(caller, CLC_DOMAIN_LEVEL_ZERO)) {
        function->noted = true;
        ze_note_unknown(function->name);
    }
    intercept_set_caller(caller);
    errno = saved;
}

#define REGISTRAR_START "zelTracer"
#define REGISTRAR_END "RegisterCallback"

static bool is_registrar(const char *symbol)
{
    const char *end = strstr(symbol, REGISTRAR_END);
    return clc_starts_with(symbol, REGISTRAR_START) && end && strcmp(end, REGISTRAR_END) == 0;
}

static void register_function(void *loader, zel_tracer_handle_t tracer, const char *registrar)
{
    size_t length = strlen(registrar) - strlen(REGISTRAR_START REGISTRAR_END);
    struct unknown_function *unknown = calloc(1, sizeof *unknown + sizeof "ze" + length);
    if (!unknown)
        return;
    memcpy(stpcpy(unknown->name, "ze"), registrar + strlen(REGISTRAR_START), length);
    const struct clc_api_function *function = clc_api_find(unknown->name);
    /* The start is recorded by other means, and the other registrar is not for one function. */
    bool left_out =
        clc_starts_with(unknown->name, "zeInit") || strcmp(unknown->name, "zeDriverExtension") == 0;
    ze_result_t (*add)(zel_tracer_handle_t, zel_tracer_reg_t, any_function) =
        (__typeof__(add))dlsym(loader, registrar);
    if (!function && !left_out) {
        add(tracer, ZEL_REGISTER_PROLOGUE, closure_for_handler(unknown_prologue, unknown));
        return;
    }
    free(unknown);
    any_function before = left_out ? NULL : closure_for_handler(prologue, function);
    any_function after = closure_for_handler(epilogue, NULL);
    if (before && after && add(tracer, ZEL_REGISTER_PROLOGUE, before) == ZE_RESULT_SUCCESS)
        add(tracer, ZEL_REGISTER_EPILOGUE, after);
}

/* The loader has a registrar for each function that it knows, which may be more than we do. */
static bool register_functions(void *loader, zel_tracer_handle_t tracer)
{
    struct link_map *module;
    struct clc_buffer registrars = {0};
    if (dlinfo(loader, RTLD_DI_LINKMAP, (void *)&module) == 0)
        clc_api_symbols(module->l_name, true, is_registrar, &registrars);
    CLC_FOR_NAMES(registrar, &registrars)
    register_function(loader, tracer, registrar);
    bool any = registrars.size != 0;
    clc_buffer_free(&registrars);
    return any;
}

static bool attach(void *loader)
{
    bool found = true;
#define FIND(name) found &= (ze_loader.name = (__typeof__(name) *)dlsym(loader, #name)) != NULL;
    ZE_USED_FUNCTIONS(FIND)
    __typeof__(zelTracerCreate) *create = (__typeof__(create))dlsym(loader, "zelTracerCreate");
    __typeof__(zelTracerSetEnabled) *enable =
        (__typeof__(enable))dlsym(loader, "zelTracerSetEnabled");
    const zel_tracer_desc_t description = {ZEL_STRUCTURE_TYPE_TRACER_DESC, NULL, &ze_loader};
    zel_tracer_handle_t tracer;
    if (!found || !create || !enable || create(&description, &tracer) != ZE_RESULT_SUCCESS)
        return false;
    return register_functions(loader, tracer) && enable(tracer, true) == ZE_RESULT_SUCCESS;
}

/* The loader drops an enabled tracer at exit, which must not fail an app that checks for leaks. */
static bool attach_unchecked(void *loader)
{
    void (*disable)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "__lsan_disable");
    void (*enable)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "__lsan_enable");
    if (!disable || !enable)
        return attach(loader);
    disable();
    bool attached = attach(loader);
    enable();
    return attached;
}

void clcapture_level_zero_start(void *loader, const uint32_t *flags, bool loader_ready)
{
    static PER_PROCESS pthread_mutex_t start_lock;
    static bool attached, said;
    if (!(recorder_settings()->apis & 1U << CLC_DOMAIN_LEVEL_ZERO))
        return;
    pthread_mutex_lock(&start_lock);
    bool working = attached = attached || attach_unchecked(loader);
    if (!working && loader_ready && !said) {
        said = true;
        recorder_say("Level Zero is not recorded, because its loader refused a tracer; install "
                     "libze_tracing_layer.so.1 (libze1) and leave ZE_ENABLE_TRACING_LAYER at 1");
    }
    pthread_mutex_unlock(&start_lock);
    /* zeInit() has already run, so it is recorded without its duration. */
    if (working && flags) {
        const void *places[] = {flags};
        const uint64_t words[] = {(uintptr_t)places, ZE_RESULT_SUCCESS};
        prologue(words, &clc_level_zero_functions[CLC_API_zeInit]);
        epilogue(words, NULL);
    }
}
