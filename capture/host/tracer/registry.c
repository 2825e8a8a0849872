#include "capture/host/tracer/registry.h"

#include "capture/calls/call.h"

#include <fnmatch.h>

/* TAKEN stays until `destroyed` has returned, so that the place is not reused before. */
enum {
    TAKEN = 1,
    ENABLED = 2,
    REFERENCE = 4,
    KIND_BITS = 16
};

struct clcapture_tracer registry_tracers[CLCAPTURE_MAX_TRACERS];
atomic_uint registry_limit;

static void reset(struct clcapture_tracer *tracer)
{
    for (size_t i = 0; i < CLC_COUNT(tracer->skipped); i++)
        tracer->skipped[i] = 0;
    for (size_t i = 0; i < CLC_COUNT(tracer->device_kinds); i++)
        tracer->device_kinds[i] = 0;
    tracer->kinds = CLCAPTURE_COMMAND_ALL;
    tracer->dropped = 0;
}

struct clcapture_tracer *registry_create(unsigned version,
                                         const struct clcapture_callbacks *callbacks, void *data)
{
    if (!callbacks || version == 0 || version > CLCAPTURE_TRACER_VERSION)
        return NULL;
    for (unsigned i = 0; i < CLCAPTURE_MAX_TRACERS; i++) {
        struct clcapture_tracer *tracer = &registry_tracers[i];
        uint64_t unused = 0;
        if (!atomic_compare_exchange_strong(&tracer->state, &unused, TAKEN | REFERENCE))
            continue;
        tracer->callbacks = *callbacks;
        tracer->data = data;
        reset(tracer);
        unsigned limit = registry_limit;
        while (limit <= i && !atomic_compare_exchange_weak(&registry_limit, &limit, i + 1))
            continue;
        return tracer;
    }
    return NULL;
}

void registry_set_enabled(struct clcapture_tracer *tracer, bool enabled)
{
    if (enabled)
        atomic_fetch_or(&tracer->state, ENABLED);
    else
        atomic_fetch_and(&tracer->state, ~(uint64_t)ENABLED);
}

void registry_destroy(struct clcapture_tracer *tracer)
{
    if (!tracer)
        return;
    registry_set_enabled(tracer, false);
    registry_release(tracer);
}

bool registry_acquire(struct clcapture_tracer *tracer)
{
    uint64_t state = tracer->state;
    while (state & ENABLED)
        if (atomic_compare_exchange_weak(&tracer->state, &state, state + REFERENCE))
            return true;
    return false;
}

void registry_release(struct clcapture_tracer *tracer)
{
    if (atomic_fetch_sub(&tracer->state, REFERENCE) / REFERENCE != 1)
        return;
    enum intercept_caller previous = intercept_set_caller(INTERCEPT_INSIDE);
    if (tracer->callbacks.destroyed)
        tracer->callbacks.destroyed(tracer->data);
    intercept_set_caller(previous);
    tracer->state = 0;
}

size_t registry_select_functions(struct clcapture_tracer *tracer, const char *glob, bool selected)
{
    size_t count = 0;
    for (uint32_t id = 0; id < REGISTRY_FUNCTION_LIMIT; id++) {
        const struct clc_api_function *function = clc_api_function_of(id);
        uint64_t bit = (uint64_t)1 << id % 64;
        if (!function || fnmatch(glob, function->name, 0) != 0)
            continue;
        if (selected)
            atomic_fetch_and(&tracer->skipped[id / 64], ~bit);
        else
            atomic_fetch_or(&tracer->skipped[id / 64], bit);
        count += !function->extension;
    }
    return count;
}

bool registry_wants_function(const struct clcapture_tracer *tracer, uint32_t id)
{
    return !(tracer->skipped[id / 64] >> id % 64 & 1);
}

bool registry_select_commands(struct clcapture_tracer *tracer, uint64_t device, uint32_t kinds)
{
    if (device == CLCAPTURE_ALL_DEVICES) {
        tracer->kinds = kinds;
        return true;
    }
    uint64_t setting = device << KIND_BITS | (kinds & CLCAPTURE_COMMAND_ALL);
    for (size_t i = 0; i < CLC_COUNT(tracer->device_kinds); i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&tracer->device_kinds[i], &found, setting) ||
            found >> KIND_BITS == device) {
            tracer->device_kinds[i] = setting;
            return true;
        }
    }
    return false;
}

bool registry_wants_command(const struct clcapture_tracer *tracer,
                            const struct clcapture_command *command)
{
    for (size_t i = 0; i < CLC_COUNT(tracer->device_kinds); i++) {
        uint64_t setting = tracer->device_kinds[i];
        if (setting == 0)
            break;
        if (setting >> KIND_BITS == command->device)
            return setting & command->kind;
    }
    return tracer->kinds & command->kind;
}
