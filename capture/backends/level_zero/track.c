/* What each call means for the state. */
#include "capture/backends/level_zero/state.h"

#include <string.h>

/* Objects are forgotten before the driver destroys them, because it may hand the same handle to
 * another thread at once. */
static void before_destroy(const struct ze_call *call)
{
    void *handle = ze_pointer_in(call, (int)call->is.function->parameter_count - 1);
    ze_timer_settle(ze_object(handle, ZE_KIND_TIMED_EVENT));
    ze_timers_collect();
    ze_list_empty(handle);
    object_remove(handle);
}

void ze_note_unknown(const char *name)
{
    static const char *const changes_work[] = {"Append", "UpdateMutable", "CreateClone", "Graph"};
    recorder_note(CLC_NOTE_UNKNOWN_FUNCTION, "%s", name);
    for (size_t i = 0; i < CLC_COUNT(changes_work); i++)
        if (strstr(name, changes_work[i]) && !strstr(name, "Get") && !strstr(name, "ListIs"))
            recorder_note(CLC_NOTE_INCOMPLETE, "the commands of %s are not listed", name);
}

void ze_before(struct ze_call *call)
{
    call->timer = NULL;
    switch (call->is.function->number) {
    case CLC_API_zeEventPoolCreate:
        ze_timers_prepare_pool(call);
        break;
    case CLC_API_zeEventHostReset:
        ze_timer_settle(ze_object(ze_pointer_in(call, 0), ZE_KIND_TIMED_EVENT));
        ze_timers_collect();
        break;
    case CLC_API_zeCommandQueueExecuteCommandLists:
    case CLC_API_zeCommandListImmediateAppendCommandListsExp:
    case CLC_API_zeCommandListImmediateAppendCommandListsWithParameters:
        ze_queue_execute(call, false);
        break;
    case CLC_API_zeMemFree:
    case CLC_API_zeMemFreeExt:
        if (ze_context())
            pointers_free(ze_context(), call->is.slots[call->is.function->parameter_count - 1]);
        break;
    case CLC_API_zeContextDestroy:
        ze_timers_drop_context(ze_pointer_in(call, 0));
        before_destroy(call);
        break;
    case CLC_API_zeCommandQueueDestroy:
    case CLC_API_zeCommandListDestroy:
    case CLC_API_zeEventPoolDestroy:
    case CLC_API_zeEventPoolCloseIpcHandle:
    case CLC_API_zeEventDestroy:
    case CLC_API_zeFenceDestroy:
    case CLC_API_zeImageDestroy:
    case CLC_API_zeModuleDestroy:
    case CLC_API_zeModuleBuildLogDestroy:
    case CLC_API_zeKernelDestroy:
    case CLC_API_zeSamplerDestroy:
    case CLC_API_zePhysicalMemDestroy:
        before_destroy(call);
        break;
    default:
        if (call->is.function->enqueue)
            ze_list_before_append(call);
    }
}

#define ALLOCATED(call, name, kind)                                                                \
    ze_memory_add(call, kind, ZE_ARGS(call, name)->size, ZE_ARGS(call, name)->alignment,           \
                  ZE_ARGS(call, name)->pptr)

static void after_success(struct ze_call *call)
{
    switch (call->is.function->number) {
    case CLC_API_zeCommandQueueCreate:
        ze_queue_or_list_created(call, false, true);
        break;
    case CLC_API_zeCommandListCreate:
    case CLC_API_zeCommandListCreateImmediate:
        ze_queue_or_list_created(call, true,
                                 call->is.function->number != CLC_API_zeCommandListCreate);
        break;
    case CLC_API_zeCommandListReset:
        ze_list_empty(ze_pointer_in(call, 0));
        break;
    case CLC_API_zeDriverGetExtensionFunctionAddress: /* what it gives goes past the loader */
        ze_note_unknown(ZE_ARGS(call, zeDriverGetExtensionFunctionAddress)->name);
        break;
    case CLC_API_zeCommandQueueExecuteCommandLists:
    case CLC_API_zeCommandListImmediateAppendCommandListsExp:
    case CLC_API_zeCommandListImmediateAppendCommandListsWithParameters:
        ze_queue_execute(call, true);
        break;
    case CLC_API_zeCommandListAppendLaunchMultipleKernelsIndirect:
        recorder_note(CLC_NOTE_INCOMPLETE, "the launches of %s are not listed",
                      call->is.function->name);
        break;
    case CLC_API_zeCommandQueueSynchronize:
    case CLC_API_zeCommandListHostSynchronize:
    case CLC_API_zeDeviceSynchronize:
    case CLC_API_zeFenceHostSynchronize:
    case CLC_API_zeEventHostSynchronize:
    case CLC_API_zeFenceQueryStatus:
    case CLC_API_zeEventQueryStatus:
        ze_timers_collect();
        break;
    case CLC_API_zeEventPoolCreate:
        ze_timers_pool_created(call);
        break;
    case CLC_API_zeEventCreate:
        ze_timers_event_created(call);
        break;
    case CLC_API_zeMemAllocHost:
        ALLOCATED(call, zeMemAllocHost, CLC_ALLOCATION_USM_HOST);
        break;
    case CLC_API_zeMemAllocDevice:
        ALLOCATED(call, zeMemAllocDevice, CLC_ALLOCATION_USM_DEVICE);
        break;
    case CLC_API_zeMemAllocShared:
        ALLOCATED(call, zeMemAllocShared, CLC_ALLOCATION_USM_SHARED);
        break;
    case CLC_API_zeKernelCreate:
        ze_kernel_created(call);
        break;
    case CLC_API_zeKernelSetArgumentValue:
    case CLC_API_zeKernelSetGroupSize:
    case CLC_API_zeKernelSetGlobalOffsetExp:
        ze_kernel_changed(call);
        break;
    default:
        break;
    }
}

void ze_after(struct ze_call *call)
{
    bool succeeded = call->is.result == ZE_RESULT_SUCCESS;
    if (call->is.function->enqueue)
        ze_list_after_append(call);
    else if (call->is.function->number == CLC_API_zeModuleCreate &&
             (succeeded || call->is.result == ZE_RESULT_ERROR_MODULE_BUILD_FAILURE))
        ze_module_created(call);
    else if (succeeded)
        after_success(call);
}
