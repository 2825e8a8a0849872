/* What each call means for the state. */
#include "capture/backends/level_zero/state.h"

#include <string.h>

void ze_note_unknown(const char *name)
{
    static const char *const changes_work[] = {"Append", "UpdateMutable", "CreateClone", "Graph"};
    recorder_note(CLC_NOTE_UNKNOWN_FUNCTION, "%s", name);
    for (size_t i = 0; i < CLC_COUNT(changes_work); i++)
        if (strstr(name, changes_work[i]) && !strstr(name, "Get") && !strstr(name, "ListIs"))
            recorder_note(CLC_NOTE_INCOMPLETE, "the commands of %s are not listed", name);
}

static void before_reset(struct ze_call *call)
{
    ze_timer_settle(ze_object(ze_pointer_in(call, 0), ZE_KIND_TIMED_EVENT));
    ze_timers_collect(call);
}

/* Objects are forgotten before the driver destroys them, because it may hand the same handle to
 * another thread at once. */
static void before_destroy(struct ze_call *call)
{
    before_reset(call);
    ze_list_empty(call);
    object_remove(ze_pointer_in(call, (int)call->is.function->parameter_count - 1));
}

static void before_module_ends(struct ze_call *call)
{
    uint64_t build = object_id_of(ze_pointer_in(call, 0));
    if (build)
        object_note_gone(build);
    before_destroy(call);
}

/* What it gives goes past the loader. */
static void note_extension(struct ze_call *call)
{
    ze_note_unknown(ZE_ARGS(call, zeDriverGetExtensionFunctionAddress)->name);
}

static void note_unlisted(struct ze_call *call)
{
    recorder_note(CLC_NOTE_INCOMPLETE, "the launches of %s are not listed",
                  call->is.function->name);
}

#define ON(name) [CLC_API_##name]

/* The second runs only after a call that succeeded. */
static const struct {
    ze_hook *before, *after;
} hooks[CLC_API_LEVEL_ZERO_LIMIT] = {
    ON(zeCommandQueueCreate) = {NULL, ze_queue_or_list_created},
    ON(zeCommandListCreate) = {NULL, ze_queue_or_list_created},
    ON(zeCommandListCreateImmediate) = {NULL, ze_queue_or_list_created},
    ON(zeCommandListReset) = {NULL, ze_list_empty},
    ON(zeCommandQueueExecuteCommandLists) = {ze_queue_execute, ze_queue_execute},
    ON(zeCommandListImmediateAppendCommandListsExp) = {ze_queue_execute, ze_queue_execute},
    ON(zeCommandListImmediateAppendCommandListsWithParameters) = {ze_queue_execute,
                                                                  ze_queue_execute},
    ON(zeCommandListAppendLaunchMultipleKernelsIndirect) = {NULL, note_unlisted},
    ON(zeDriverGetExtensionFunctionAddress) = {NULL, note_extension},
    ON(zeCommandQueueSynchronize) = {NULL, ze_timers_collect},
    ON(zeCommandListHostSynchronize) = {NULL, ze_timers_collect},
    ON(zeDeviceSynchronize) = {NULL, ze_timers_collect},
    ON(zeFenceHostSynchronize) = {NULL, ze_timers_collect},
    ON(zeEventHostSynchronize) = {NULL, ze_timers_collect},
    ON(zeFenceQueryStatus) = {NULL, ze_timers_collect},
    ON(zeEventQueryStatus) = {NULL, ze_timers_collect},
    ON(zeEventPoolCreate) = {ze_timers_prepare_pool, ze_timers_pool_created},
    ON(zeEventCreate) = {NULL, ze_timers_event_created},
    ON(zeEventHostReset) = {before_reset, NULL},
    ON(zeMemAllocHost) = {NULL, ze_memory_add},
    ON(zeMemAllocDevice) = {NULL, ze_memory_add},
    ON(zeMemAllocShared) = {NULL, ze_memory_add},
    ON(zeMemFree) = {ze_memory_free, NULL},
    ON(zeMemFreeExt) = {ze_memory_free, NULL},
    ON(zeModuleCreate) = {NULL, ze_module_created},
    ON(zeKernelCreate) = {NULL, ze_kernel_created},
    ON(zeKernelSetArgumentValue) = {NULL, ze_kernel_changed},
    ON(zeKernelSetGroupSize) = {NULL, ze_kernel_changed},
    ON(zeKernelSetGlobalOffsetExp) = {NULL, ze_kernel_changed},
    ON(zeContextDestroy) = {ze_timers_drop_context, NULL},
    ON(zeCommandQueueDestroy) = {before_destroy, NULL},
    ON(zeCommandListDestroy) = {before_destroy, NULL},
    ON(zeEventPoolDestroy) = {before_destroy, NULL},
    ON(zeEventPoolCloseIpcHandle) = {before_destroy, NULL},
    ON(zeEventDestroy) = {before_destroy, NULL},
    ON(zeFenceDestroy) = {before_destroy, NULL},
    ON(zeImageDestroy) = {before_destroy, NULL},
    ON(zeModuleDestroy) = {before_module_ends, NULL},
    ON(zeModuleBuildLogDestroy) = {before_destroy, NULL},
    ON(zeKernelDestroy) = {before_destroy, NULL},
    ON(zeSamplerDestroy) = {before_destroy, NULL},
    ON(zePhysicalMemDestroy) = {before_destroy, NULL},
};

void ze_before(struct ze_call *call)
{
    const struct clc_api_function *function = call->is.function;
    ze_hook *before = function->enqueue ? ze_list_before_append : hooks[function->number].before;
    call->timer = NULL;
    call->has_returned = false;
    if (before)
        before(call);
}

void ze_after(struct ze_call *call)
{
    const struct clc_api_function *function = call->is.function;
    ze_hook *after = hooks[function->number].after;
    call->has_returned = true;
    if (function->enqueue)
        ze_list_after_append(call);
    else if (after && (call->is.result == ZE_RESULT_SUCCESS ||
                       (after == ze_module_created &&
                        call->is.result == ZE_RESULT_ERROR_MODULE_BUILD_FAILURE)))
        after(call);
}
