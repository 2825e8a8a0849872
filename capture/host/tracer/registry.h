/* The tracers that exist. Any thread may call these functions, and none takes a lock.
 * A tracer's callbacks may only be run while a reference to it is held. */
#ifndef CLC_CAPTURE_HOST_TRACER_REGISTRY_H
#define CLC_CAPTURE_HOST_TRACER_REGISTRY_H

#include "capture/calls/call.h"
#include "format/api/api.h"

#include <stdatomic.h>

/* Above the id of every function of every domain. */
#define REGISTRY_FUNCTION_LIMIT CLC_FUNCTION_ID(CLC_DOMAIN_COUNT, 0)

struct clcapture_tracer {
    _Alignas(64) _Atomic uint64_t state; /* flags, and the count of references; 0 when free */
    _Alignas(64) struct clcapture_callbacks callbacks;
    void *data;
    _Atomic uint64_t skipped[REGISTRY_FUNCTION_LIMIT / 64];
    _Atomic uint32_t kinds;
    _Atomic uint64_t device_kinds[CLCAPTURE_MAX_SELECTED_DEVICES];
    struct waiting_command *_Atomic waiting; /* newest first; each holds a reference */
    _Atomic uint64_t dropped;
};

extern struct clcapture_tracer registry_tracers[CLCAPTURE_MAX_TRACERS];
/* No tracer from this place on has ever been used. */
extern atomic_uint registry_limit;

struct clcapture_tracer *registry_create(unsigned version,
                                         const struct clcapture_callbacks *callbacks, void *data);
void registry_set_enabled(struct clcapture_tracer *tracer, bool enabled);
void registry_destroy(struct clcapture_tracer *tracer);

/* Takes a reference if the tracer is enabled. */
bool registry_acquire(struct clcapture_tracer *tracer);
void registry_release(struct clcapture_tracer *tracer);

size_t registry_select_functions(struct clcapture_tracer *tracer, const char *glob, bool selected);
bool registry_select_commands(struct clcapture_tracer *tracer, uint64_t device, uint32_t kinds);
bool registry_wants_function(const struct clcapture_tracer *tracer, uint32_t id);
bool registry_wants_command(const struct clcapture_tracer *tracer,
                            const struct clcapture_command *command);

/* Returns when the commands that are waiting now have been delivered. */
void delivery_flush(void);

#endif
