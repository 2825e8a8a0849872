/* A plug-in whose threads create, switch and destroy tracers while the app's threads are in calls.
 * Each tracer frees its data when told that it is destroyed, so a sanitizer sees a late callback.
 */
#include "tests/apps/support/app.h"

#include <clcapture/tracer.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    THREADS = 3,
    ROUNDS = 100
};

struct counts {
    atomic_long open, calls;
};

static const struct clcapture_tracer_api *host;
static atomic_long destroyed_count, command_count;

static void before(void *data, const struct clcapture_call *call, uint64_t *carried)
{
    struct counts *counts = data;
    EXPECT(strcmp(call->function, "clUnloadCompiler") != 0);
    *carried = call->id;
    counts->open++;
    counts->calls++;
}

static void after(void *data, const struct clcapture_call *call, uint64_t carried)
{
    EXPECT(carried == call->id);
    ((struct counts *)data)->open--;
}

static void commands(void *data, const struct clcapture_command *const *batch, size_t count,
                     uint64_t dropped)
{
    EXPECT(((struct counts *)data)->open >= 0 && batch[count - 1]->device && !dropped);
    command_count += (long)count;
}

static void destroyed(void *data)
{
    EXPECT(((struct counts *)data)->open == 0);
    free(data);
    destroyed_count++;
}

static void *churn(void *unused)
{
    const struct clcapture_callbacks callbacks = {before, after, commands, destroyed};
    host->ignore_this_thread();
    for (int round = 0; round < ROUNDS; round++) {
        struct counts *counts = calloc(1, sizeof(*counts));
        struct clcapture_tracer *tracer;
        EXPECT(counts);
        while (!(tracer = host->create(CLCAPTURE_TRACER_VERSION, &callbacks, counts)))
            sched_yield();
        for (long turn = 1; turn <= 2; turn++) {
            host->set_enabled(tracer, true);
            clUnloadCompiler();
            while (counts->calls < turn * 4)
                sched_yield();
            if (turn == 1)
                host->set_enabled(tracer, false);
        }
        if (round % 10 == 0)
            host->flush();
        host->destroy(tracer);
    }
    return unused;
}

/* The app keeps calling until this says that the work is over. */
bool churn_done(void);
bool churn_done(void)
{
    return destroyed_count == (long)THREADS * ROUNDS;
}

static void report(void)
{
    printf("%ld destroyed, %s\n", (long)destroyed_count,
           command_count ? "commands" : "no commands");
}

int clcapture_tracer_init(const struct clcapture_tracer_api *api)
{
    host = api;
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        EXPECT(pthread_create(&thread, NULL, churn, NULL) == 0 && pthread_detach(thread) == 0);
    }
    return atexit(report);
}
