/* Launches a kernel from an immediate command list, and from a regular one that runs twice.
 * With NEWER set, uses the calls of a newer loader instead; at 2, also one that capture lacks.
 * With CHURN set, first makes and destroys so many modules, kernels and lists. */
#include <level_zero/ze_api.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check((call), #call)

enum {
    IMMEDIATE_LAUNCHES = 70
};

static ze_context_handle_t context;
static ze_device_handle_t device;
static ze_kernel_handle_t kernel;
static const ze_command_queue_desc_t queue_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};

static void check(ze_result_t result, const char *call)
{
    if (result != ZE_RESULT_SUCCESS) {
        fprintf(stderr, "%s gave %#x\n", call, result);
        exit(1);
    }
}

static ze_result_t launch(ze_command_list_handle_t list, uint32_t groups, ze_event_handle_t event)
{
    CHECK(zeKernelSetArgumentValue(kernel, 1, sizeof(groups), &groups));
    return zeCommandListAppendLaunchKernel(list, kernel, &(ze_group_count_t){groups, 2, 1}, event,
                                           0, NULL);
}

static void use_immediate_list(void *memory)
{
    static const char message[] = "through the device";
    ze_event_pool_desc_t pool_desc = {.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE, .count = 1};
    ze_command_list_handle_t list;
    ze_event_pool_handle_t pool;
    ze_event_handle_t event;
    CHECK(zeCommandListCreateImmediate(context, device, &queue_desc, &list));
    CHECK(zeEventPoolCreate(context, &pool_desc, 0, NULL, &pool));
    CHECK(zeEventCreate(pool, &(ze_event_desc_t){.index = 0}, &event));
    CHECK(zeCommandListAppendMemoryCopy(list, memory, message, sizeof(message), NULL, 0, NULL));
    printf("%#x\n", zeCommandListAppendLaunchKernel(list, kernel, NULL, NULL, 0, NULL));
    for (uint32_t groups = 1; groups <= IMMEDIATE_LAUNCHES; groups++) {
        bool wait = groups >= IMMEDIATE_LAUNCHES - 1;
        CHECK(launch(list, groups, wait ? event : NULL));
        if (wait) {
            CHECK(zeEventHostSynchronize(event, UINT64_MAX));
            CHECK(zeEventHostReset(event));
        }
    }
    CHECK(zeEventDestroy(event));
    CHECK(zeEventPoolDestroy(pool));
    CHECK(zeCommandListDestroy(list));
}

static void use_regular_list(const void *memory)
{
    char message[32] = "";
    ze_command_queue_handle_t queue;
    ze_command_list_handle_t list;
    CHECK(zeCommandQueueCreate(context, device, &queue_desc, &queue));
    CHECK(zeCommandListCreate(context, device, &(ze_command_list_desc_t){.flags = 0}, &list));
    CHECK(launch(list, 100, NULL));
    CHECK(launch(list, 200, NULL));
    CHECK(zeCommandListAppendMemoryCopy(list, message, memory, sizeof(message), NULL, 0, NULL));
    CHECK(zeCommandListClose(list));
    for (int run = 0; run < 2; run++) {
        CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
        CHECK(zeCommandQueueSynchronize(queue, UINT64_MAX));
    }
    puts(message);
    CHECK(zeCommandListDestroy(list));
    CHECK(zeCommandQueueDestroy(queue));
}

#define NEWER(name, types, ...)                                                                    \
    CHECK(((ze_result_t(*) types)dlsym(RTLD_DEFAULT, #name))(__VA_ARGS__))

static void use_newer_calls(bool unknown_too)
{
    ze_command_list_handle_t list, inner;
    CHECK(zeCommandListCreateImmediate(context, device, &queue_desc, &list));
    CHECK(zeCommandListCreate(context, device, &(ze_command_list_desc_t){.flags = 0}, &inner));
    CHECK(launch(inner, 7, NULL));
    CHECK(zeCommandListClose(inner));
    NEWER(zeCommandListAppendLaunchKernelWithParameters,
          (void *, void *, void *, void *, void *, int, void *), list, kernel,
          &(ze_group_count_t){3, 1, 1}, NULL, NULL, 0, NULL);
    NEWER(zeCommandListAppendLaunchKernelWithArguments,
          (void *, void *, ze_group_count_t, ze_group_count_t, void *, void *, void *, int, void *),
          list, kernel, (ze_group_count_t){5, 1, 1}, (ze_group_count_t){16, 2, 1}, (void *[3]){0},
          NULL, NULL, 0, NULL);
    NEWER(zeCommandListImmediateAppendCommandListsWithParameters,
          (void *, int, void *, void *, void *, int, void *), list, 1, &inner, NULL, NULL, 0, NULL);
    if (unknown_too)
        NEWER(zeCommandListAppendHostFunction,
              (void *, void *, void *, void *, void *, int, void *), list, (void *)abort, NULL,
              NULL, NULL, 0, NULL);
    NEWER(zeCommandListHostSynchronize, (void *, uint64_t), list, UINT64_MAX);
    CHECK(zeCommandListDestroy(inner));
    CHECK(zeCommandListDestroy(list));
}

static void churn(ze_module_handle_t lasting, long count)
{
    static uint32_t spirv[1 << 10] = {0x07230203};
    ze_event_pool_handle_t pool;
    ze_event_handle_t event;
    CHECK(zeEventPoolCreate(
        context, &(ze_event_pool_desc_t){.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE, .count = 1}, 0,
        NULL, &pool));
    CHECK(zeEventCreate(pool, &(ze_event_desc_t){.index = 0}, &event));
    for (long i = 0; i < count; i++) {
        ze_module_handle_t module;
        ze_command_list_handle_t list;
        for (size_t word = 1; word < sizeof spirv / sizeof *spirv; word++)
            spirv[word] = (uint32_t)random();
        CHECK(zeModuleCreate(context, device,
                             &(ze_module_desc_t){.format = ZE_MODULE_FORMAT_IL_SPIRV,
                                                 .inputSize = sizeof spirv,
                                                 .pInputModule = (const uint8_t *)spirv},
                             &module, NULL));
        CHECK(zeKernelCreate(i % 2 ? module : lasting, &(ze_kernel_desc_t){.pKernelName = "brief"},
                             &kernel));
        CHECK(zeCommandListCreateImmediate(context, device, &queue_desc, &list));
        CHECK(launch(list, 1, event));
        CHECK(zeEventHostSynchronize(event, UINT64_MAX));
        CHECK(zeEventHostReset(event));
        CHECK(zeCommandListDestroy(list));
        CHECK(zeKernelDestroy(kernel));
        CHECK(zeModuleDestroy(module));
    }
    CHECK(zeEventDestroy(event));
    CHECK(zeEventPoolDestroy(pool));
}

int main(void)
{
    static const uint8_t spirv[] = {0x03, 0x02, 0x23, 0x07, 0, 0, 1, 0};
    ze_module_desc_t module_desc = {.format = ZE_MODULE_FORMAT_IL_SPIRV,
                                    .inputSize = sizeof(spirv),
                                    .pInputModule = spirv,
                                    .pBuildFlags = "-ze-opt-level=2"};
    ze_driver_handle_t driver;
    ze_module_handle_t module;
    ze_module_build_log_handle_t log;
    uint32_t count = 1;
    char *memory, text[32];
    CHECK(zeInit(ZE_INIT_FLAG_GPU_ONLY));
    CHECK(zeDriverGet(&count, &driver));
    CHECK(zeDeviceGet(driver, &count, &device));
    CHECK(zeContextCreate(driver, &(ze_context_desc_t){.flags = 0}, &context));
    CHECK(zeModuleCreate(context, device, &module_desc, &module, &log));
    CHECK(zeModuleBuildLogGetString(log, &(size_t){sizeof(text)}, text));
    CHECK(zeModuleBuildLogDestroy(log));
    const char *rounds = getenv("CHURN");
    if (rounds)
        churn(module, strtol(rounds, NULL, 10));
    CHECK(zeKernelCreate(module, &(ze_kernel_desc_t){.pKernelName = "stencil"}, &kernel));
    CHECK(zeMemAllocDevice(context, &(ze_device_mem_alloc_desc_t){.flags = 0}, 64, 8, device,
                           (void **)&memory));
    CHECK(zeKernelSetGroupSize(kernel, 8, 4, 1));
    CHECK(zeKernelSetArgumentValue(kernel, 0, sizeof(memory), &(char *){memory + 16}));
    CHECK(zeKernelSetArgumentValue(kernel, 2, 128, NULL));
    const char *newer = getenv("NEWER");
    if (newer) {
        use_newer_calls(*newer == '2');
    } else {
        use_immediate_list(memory);
        use_regular_list(memory);
    }
    CHECK(zeMemFree(context, memory));
    CHECK(zeKernelDestroy(kernel));
    CHECK(zeModuleDestroy(module));
    CHECK(zeContextDestroy(context));
    return 0;
}
