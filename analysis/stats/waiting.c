#include "analysis/stats/stats.h"

#include "base/text/words.h"
#include "format/api/api.h"

#include <string.h>

struct thread_call {
    uint64_t counted_ns, end_ns; /* overhead before the first has been taken off already */
    bool waits, held;            /* the second: all the rest of it is among the held times */
};

/* Whether a call's purpose, or a side effect that the app asked for, is to wait for a device. */
static bool waits(const struct clc_call *call)
{
    const char *name = call->function->name;
    const struct clc_api_function *function = clc_api_describe(call->function);
    if (function && function->does == CLC_DOES_WAIT)
        return true;
    /* An OpenMP construct ends when its work has. The submission lies inside it. */
    if (clc_starts_with(name, "omp_target"))
        return strcmp(name, "omp_target_submit") != 0;
    for (size_t i = 0; i < call->function->parameter_count; i++)
        if (strncmp(call->function->parameters[i].name, "blocking", 8) == 0)
            return call->arguments[i].kind == CLC_VALUE_UNSIGNED && call->arguments[i].number;
    return false;
}

bool waiting_is_all_of(const struct event *overhead)
{
    return clc_starts_with(overhead->name, "wait for ");
}

void waiting_add(struct waiting *waiting, const struct event *event)
{
    waiting->calls.value_size = sizeof(struct thread_call);
    struct thread_call *call =
        clc_dictionary_add(&waiting->calls, &event->thread, sizeof event->thread);
    if (!call)
        return;
    if (event->kind == EVENT_CALL) {
        bool inside = event->end_ns <= call->end_ns;
        if (inside && call->waits)
            return;
        *call = (struct thread_call){event->start_ns, event->end_ns, waits(event->call), false};
        waiting->ns += call->waits ? event->end_ns - event->start_ns : 0;
        return;
    }
    uint64_t start_ns = event->start_ns > call->counted_ns ? event->start_ns : call->counted_ns;
    if (event->end_ns > call->end_ns || start_ns > event->end_ns)
        return;
    call->counted_ns = event->end_ns;
    if (waiting_is_all_of(event)) {
        waiting->ns += call->waits || call->held ? 0 : event->end_ns - start_ns;
        return;
    }
    waiting->ns -= call->waits ? event->end_ns - start_ns : 0;
    /* The wait for the kernel itself follows, in the same call. */
    if (strcmp(event->name, "save inputs") == 0 || strcmp(event->name, "save outputs") == 0) {
        call->held = true;
        busy_add(&waiting->held, start_ns, call->waits ? event->end_ns : call->end_ns);
    }
}

/* A snapshot waits until the devices' work ends. The rest of its time is its own. */
clc_status waiting_finish(struct waiting *waiting, const struct busy *devices, uint64_t *ns)
{
    clc_status status = waiting->calls.failed ? clc_no_memory() : busy_finish(&waiting->held);
    *ns += waiting->ns;
    for (size_t i = 0, started = 0; i < waiting->held.count; i++) {
        struct interval held = waiting->held.intervals[i];
        while (started < devices->count && devices->intervals[started].start_ns < held.end_ns)
            started++;
        uint64_t end_ns = started ? devices->intervals[started - 1].end_ns : 0;
        if (end_ns > held.start_ns)
            *ns += (end_ns < held.end_ns ? end_ns : held.end_ns) - held.start_ns;
    }
    waiting_free(waiting);
    return status;
}

void waiting_free(struct waiting *waiting)
{
    clc_dictionary_free(&waiting->calls);
    busy_free(&waiting->held);
    waiting->ns = 0;
}
