/* A tracer that uses each function and callback of 0.1.0, and prints what it is told. */
#include <clcapture/opencl.h>

#include <inttypes.h>
#include <stdio.h>

static const struct clcapture_tracer_api *table;
static struct clcapture_tracer *tracer;

static void before(void *data, const struct clcapture_call *call, uint64_t *carried)
{
    (void)data;
    *carried = call->id;
    if (call->function_id == CLCAPTURE_ID_clReleaseContext) {
        table->flush();
        table->destroy(tracer);
    }
}

static void after(void *data, const struct clcapture_call *call, uint64_t carried)
{
    const char *type, *name = table->argument_name(call, call->argument_count - 1, &type);
    printf("%s: call %" PRIu64 " %s(..., %s %s) gave %" PRId64 "\n", (const char *)data, carried,
           call->function, type, name, call->status);
    if (call->function_id == CLCAPTURE_ID_clCreateBuffer)
        printf("%zu bytes in context %" PRIu64 "\n", CLCAPTURE_ARGS(call, clCreateBuffer)->size,
               table->object_id(CLCAPTURE_ARGS(call, clCreateBuffer)->context));
}

static void commands(void *data, const struct clcapture_command *const *batch, size_t count,
                     uint64_t dropped)
{
    (void)data;
    table->ignore_this_thread();
    for (size_t i = 0; i < count; i++) {
        const struct clcapture_command *each = batch[i];
        printf("command of call %" PRIu64 ": kind %" PRIu32 ", launch %" PRId64 ", queue %" PRIu64
               ", device %" PRIu64 ", %" PRIu64 " bytes, status %" PRId64 ", timed %d, %" PRIu64
               " dropped\n",
               each->call, each->kind, (int64_t)each->launch, each->queue, each->device,
               each->bytes, each->status, each->start_ns && each->start_ns <= each->end_ns,
               dropped);
    }
}

static void destroyed(void *data)
{
    printf("%s: destroyed\n", (const char *)data);
}

int clcapture_tracer_init(const struct clcapture_tracer_api *api)
{
    static char name[] = "tracer";
    const struct clcapture_callbacks callbacks = {before, after, commands, destroyed};
    table = api;
    tracer = table->create(CLCAPTURE_TRACER_VERSION, &callbacks, name);
    if (!tracer || !table->select_functions(tracer, "clGet*", false) ||
        !table->select_commands(tracer, CLCAPTURE_ALL_DEVICES,
                                CLCAPTURE_COMMAND_KERNEL | CLCAPTURE_COMMAND_READ))
        return 1;
    table->set_enabled(tracer, true);
    return 0;
}
