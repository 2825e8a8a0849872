/* A plug-in with three tracers, which print what they are given. */
#include "tests/apps/support/app.h"

#include <clcapture/opencl.h>
#include <inttypes.h>
#include <unistd.h>

static const struct clcapture_tracer_api *host;
static struct clcapture_tracer *outer, *inner, *on_device;
static _Thread_local bool is_app_thread;

static void before(void *name, const struct clcapture_call *call, uint64_t *carried)
{
    EXPECT(*carried == 0);
    *carried = call->id + (uintptr_t)name;
    printf("before %s %s %" PRIu64 "\n", (char *)name, call->function, call->id);
}

static void created_queue(const struct clcapture_call *call)
{
    cl_device_id device = CLCAPTURE_ARGS(call, clCreateCommandQueue)->device;
    cl_uint vendor;
    const char *type;
    EXPECT(strcmp(host->argument_name(call, 1, &type), "device") == 0);
    EXPECT(strcmp(type, "cl_device_id") == 0 && !host->argument_name(call, 4, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof(vendor), &vendor, NULL));
    EXPECT(host->select_commands(on_device, host->object_id(device), CLCAPTURE_COMMAND_READ));
}

static void after(void *name, const struct clcapture_call *call, uint64_t carried)
{
    EXPECT(carried == call->id + (uintptr_t)name);
    printf("after %s %s %" PRIu64 "\n", (char *)name, call->function, call->id);
    if (strncmp(call->function, "clCreateCommandQueue", 20) == 0)
        created_queue(call);
    if (call->function_id == CLCAPTURE_ID_clEnqueueReadBuffer) {
        host->flush();
        puts("flushed");
    }
    if (call->function_id == CLCAPTURE_ID_clEnqueueNDRangeKernel && strcmp(name, "inner") == 0)
        host->destroy(inner);
}

static void commands(void *name, const struct clcapture_command *const *batch, size_t count,
                     uint64_t dropped)
{
    EXPECT(!is_app_thread && dropped == 0);
    host->flush();
    for (size_t i = 0; i < count; i++)
        printf("command %s %" PRIu32 " %" PRIu64 " %" PRId64 " %" PRIu64 "\n", (char *)name,
               batch[i]->kind, batch[i]->call, (int64_t)batch[i]->launch,
               batch[i]->end_ns - batch[i]->start_ns);
}

static void destroyed(void *name)
{
    printf("destroyed %s\n", (char *)name);
}

int clcapture_tracer_init(const struct clcapture_tracer_api *api)
{
    host = api;
    is_app_thread = true;
    struct clcapture_callbacks callbacks = {before, after, commands, destroyed};
    EXPECT(!api->create(CLCAPTURE_TRACER_VERSION + 1, &callbacks, NULL));
    outer = api->create(CLCAPTURE_TRACER_VERSION, &callbacks, "outer");
    callbacks.commands = NULL;
    inner = api->create(CLCAPTURE_TRACER_VERSION, &callbacks, "inner");
    on_device = api->create(CLCAPTURE_TRACER_VERSION,
                            &(struct clcapture_callbacks){.commands = commands}, "device");
    api->select_functions(inner, "*", false);
    EXPECT(api->select_functions(inner, "clEnqueueNDRange*", true) == 1);
    api->select_commands(outer, CLCAPTURE_ALL_DEVICES, CLCAPTURE_COMMAND_KERNEL);
    api->select_commands(on_device, CLCAPTURE_ALL_DEVICES, 0);
    api->set_enabled(outer, true);
    api->set_enabled(inner, true);
    api->set_enabled(on_device, true);
    return 0;
}
