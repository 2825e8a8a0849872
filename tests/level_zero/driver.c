/* A Level Zero driver for one thread, whose kernels do nothing but take time: 100 ticks of 10 ns
 * for each group. Commands run when the host waits. The 32 bits of a timestamp wrap during a test.
 */
#include <level_zero/ze_ddi.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum {
    MAX_OBJECTS = 512,
    MAX_COMMANDS = 256
};

struct command {
    void *target;
    const void *source;
    size_t size;
    uint64_t ticks;
    struct object *event;
};

static struct object {
    bool live, immediate, timestamps, signalled;
    uint64_t start, end;
    struct command commands[8];
    size_t command_count;
} objects[MAX_OBJECTS], driver, device;

static struct command queued[MAX_COMMANDS];
static size_t queued_count;
static uint64_t clock_ticks = 0x5ffffff00;

#define OBJECT(handle) ((struct object *)(handle))
#define OK ZE_RESULT_SUCCESS

static void *count_drivers(void *unused)
{
    ((__typeof__(zeDriverGet) *)dlsym(RTLD_DEFAULT, "zeDriverGet"))(&(uint32_t){0}, NULL);
    return unused;
}

/* With DRIVER_WAITS set, a call goes on only once another thread has got a call of its own in. */
static void wait_for_another_thread(void)
{
    pthread_t thread;
    if (getenv("DRIVER_WAITS") && pthread_create(&thread, NULL, count_drivers, NULL) == 0)
        pthread_join(thread, NULL);
}

/* The first free place, so that handles are reused. */
static void *create(struct object model)
{
    wait_for_another_thread();
    struct object *object = objects;
    while (object->live)
        if (++object == objects + MAX_OBJECTS)
            abort();
    *object = model;
    object->live = true;
    return object;
}

static ze_result_t destroy(void *handle)
{
    wait_for_another_thread();
    OBJECT(handle)->live = false;
    return OK;
}

static ze_result_t destroy_context(ze_context_handle_t context)
{
    destroy(context);
    for (size_t i = 0; i < MAX_OBJECTS; i++)
        if (objects[i].live)
            return ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE;
    return OK;
}

static ze_result_t init(ze_init_flags_t flags)
{
    return OK;
}

static ze_result_t list_one(uint32_t *count, void *handles, void *only)
{
    if (handles)
        memcpy(handles, &only, sizeof(only));
    *count = 1;
    return OK;
}

static ze_result_t get_drivers(uint32_t *count, ze_driver_handle_t *drivers)
{
    return list_one(count, drivers, &driver);
}

static ze_result_t get_devices(ze_driver_handle_t from, uint32_t *count, ze_device_handle_t *found)
{
    return list_one(count, found, &device);
}

static ze_result_t get_properties(ze_device_handle_t of, ze_device_properties_t *properties)
{
    wait_for_another_thread();
    bool per_second = properties->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    properties->type = ZE_DEVICE_TYPE_GPU;
    properties->timerResolution = per_second ? 100000000 : 10;
    properties->kernelTimestampValidBits = 32;
    snprintf(properties->name, sizeof(properties->name), "Test device");
    return OK;
}

static ze_result_t get_clock(ze_device_handle_t of, uint64_t *host, uint64_t *ticks)
{
    wait_for_another_thread();
    *host = *ticks = clock_ticks;
    return OK;
}

static ze_result_t create_context(ze_driver_handle_t from, const ze_context_desc_t *desc,
                                  ze_context_handle_t *made)
{
    *made = create((struct object){0});
    return OK;
}

static ze_result_t create_list(void *context, void *on, const void *desc, void **made)
{
    *made = create((struct object){0});
    return OK;
}

static ze_result_t create_immediate(void *context, void *on, const void *desc, void **made)
{
    *made = create((struct object){.immediate = true});
    return OK;
}

static ze_result_t create_module(void *context, void *on, const ze_module_desc_t *desc, void **made,
                                 void **log)
{
    if (log)
        *log = create((struct object){0});
    if (desc->inputSize < 4)
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    *made = create((struct object){0});
    return OK;
}

static ze_result_t get_log(ze_module_build_log_handle_t log, size_t *size, char *text)
{
    wait_for_another_thread();
    *size = (size_t)snprintf(text, text ? *size : 0, "all is well") + 1;
    return OK;
}

static ze_result_t create_kernel(void *module, const void *desc, void **made)
{
    *made = create((struct object){0});
    return OK;
}

static ze_result_t accept(void)
{
    return OK;
}

static ze_result_t create_pool(void *context, const ze_event_pool_desc_t *desc, uint32_t count,
                               void *devices, void **made)
{
    *made =
        create((struct object){.timestamps = desc->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP});
    return OK;
}

static ze_result_t create_event(void *pool, const void *desc, void **made)
{
    *made = create((struct object){.timestamps = OBJECT(pool)->timestamps});
    return OK;
}

static ze_result_t query_event(ze_event_handle_t event)
{
    wait_for_another_thread();
    return OBJECT(event)->signalled ? OK : ZE_RESULT_NOT_READY;
}

static ze_result_t reset_event(ze_event_handle_t event)
{
    wait_for_another_thread();
    OBJECT(event)->signalled = false;
    return OK;
}

static ze_result_t query_times(ze_event_handle_t event, ze_kernel_timestamp_result_t *times)
{
    times->global.kernelStart = (uint32_t)OBJECT(event)->start;
    times->global.kernelEnd = (uint32_t)OBJECT(event)->end;
    return OBJECT(event)->timestamps ? query_event(event) : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

static ze_result_t allocate(void *context, const void *desc, size_t size, size_t alignment,
                            void *on, void **made)
{
    *made = calloc(1, size);
    return OK;
}

static ze_result_t free_memory(ze_context_handle_t context, void *memory)
{
    free(memory);
    return OK;
}

static ze_result_t append(void *list, struct command command)
{
    if (OBJECT(list)->immediate)
        queued[queued_count++] = command;
    else
        OBJECT(list)->commands[OBJECT(list)->command_count++] = command;
    return OK;
}

static ze_result_t append_copy(void *list, void *target, const void *source, size_t size,
                               void *event)
{
    return append(list, (struct command){target, source, size, size, event});
}

static ze_result_t append_launch(void *list, void *kernel, const ze_group_count_t *groups,
                                 void *event)
{
    if (!groups)
        return ZE_RESULT_ERROR_INVALID_NULL_POINTER;
    const char *slowdown = getenv("DRIVER_SLOWDOWN");
    uint64_t ticks = 100 * (slowdown ? strtoull(slowdown, NULL, 10) : 1);
    return append(list, (struct command){.ticks = ticks * groups->groupCountX * groups->groupCountY,
                                         .event = event});
}

static ze_result_t append_with_parameters(void *list, void *kernel, const ze_group_count_t *groups,
                                          const void *next, void *event)
{
    return append_launch(list, kernel, groups, event);
}

static ze_result_t append_with_arguments(void *list, void *kernel, ze_group_count_t groups,
                                         ze_group_count_t sizes, void **arguments, const void *next,
                                         void *event)
{
    return append_launch(list, kernel, &groups, event);
}

static ze_result_t execute(void *queue, uint32_t count, struct object **lists)
{
    for (uint32_t i = 0; i < count; i++)
        for (size_t j = 0; j < lists[i]->command_count; j++)
            queued[queued_count++] = lists[i]->commands[j];
    return OK;
}

static ze_result_t run_queued(void)
{
    for (const struct command *command = queued; command < queued + queued_count; command++) {
        if (command->size)
            memcpy(command->target, command->source, command->size);
        clock_ticks += command->ticks;
        if (!command->event)
            continue;
        if (command->event->signalled || !command->event->live)
            return ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT;
        command->event->signalled = true;
        command->event->start = clock_ticks - command->ticks;
        command->event->end = clock_ticks;
    }
    queued_count = 0;
    return OK;
}

/* Handles are plain pointers here, and a function leaves out the last arguments that it ignores. */
#define SET(entry, function) (table->pfn##entry = (__typeof__(table->pfn##entry))(void *)(function))
#define TABLE(Name, name, ...)                                                                     \
    ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t version,                               \
                                           ze_##name##_dditable_t *table)                          \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
        return OK;                                                                                 \
    }

/* Entries that the headers lack, by their places in the table of specification 1.16. */
static void set_newer(ze_api_version_t version, void **entries)
{
    if (version < ZE_MAKE_VERSION(1, 16))
        return;
    entries[28] = (void *)run_queued;
    entries[36] = (void *)append_with_parameters;
    entries[37] = (void *)append_with_arguments;
    entries[40] = (void *)execute;
    entries[51] = (void *)accept;
}

TABLE(Global, global, SET(Init, init))
TABLE(Driver, driver, SET(Get, get_drivers))
TABLE(Device, device, SET(Get, get_devices), SET(GetProperties, get_properties),
      SET(GetGlobalTimestamps, get_clock))
TABLE(Context, context, SET(Create, create_context), SET(Destroy, destroy_context))
TABLE(CommandQueue, command_queue, SET(Create, create_list), SET(Destroy, destroy),
      SET(ExecuteCommandLists, execute), SET(Synchronize, run_queued))
TABLE(CommandList, command_list, SET(Create, create_list), SET(CreateImmediate, create_immediate),
      SET(Destroy, destroy), SET(Close, accept), SET(AppendMemoryCopy, append_copy),
      SET(AppendLaunchKernel, append_launch), set_newer(version, (void **)table))
TABLE(EventPool, event_pool, SET(Create, create_pool), SET(Destroy, destroy))
TABLE(Event, event, SET(Create, create_event), SET(Destroy, destroy), SET(QueryStatus, query_event),
      SET(HostReset, reset_event), SET(HostSynchronize, run_queued),
      SET(QueryKernelTimestamp, query_times))
TABLE(Module, module, SET(Create, create_module), SET(Destroy, destroy))
TABLE(ModuleBuildLog, module_build_log, SET(GetString, get_log), SET(Destroy, destroy))
TABLE(Kernel, kernel, SET(Create, create_kernel), SET(Destroy, destroy), SET(SetGroupSize, accept),
      SET(SetArgumentValue, accept))
TABLE(Mem, mem, SET(AllocDevice, allocate), SET(Free, free_memory))
