#include "replay/core/job.h"
#include "replay/core/place.h"
#include "replay/core/program.h"
#include "replay/core/resident.h"
#include "replay/core/worker.h"
#include "replay/trace/recompute.h"

#include <stdlib.h>
#include <string.h>

clc_status clc_session_open(struct clc_reader *reader, const struct clc_session_options *options,
                            struct clc_session **session)
{
    struct clc_session *made = calloc(1, sizeof *made);
    uint8_t *window = malloc(CLC_WINDOW_SIZE);
    if (!made || !window) {
        free(made);
        free(window);
        return clc_no_memory();
    }
    *made = (struct clc_session){.reader = reader, .options = *options, .window = window};
    *session = made;
    return clc_ok();
}

static void close_place(struct clc_place *place)
{
    clc_residents_drop(place);
    clc_programs_drop(place);
    if (place->device_queue)
        clReleaseCommandQueue(place->device_queue);
    if (place->queue)
        clReleaseCommandQueue(place->queue);
    if (place->context)
        clReleaseContext(place->context);
}

void clc_session_close(struct clc_session *session)
{
    if (!session)
        return;
    for (struct clc_place *place = session->places; place; place = place->next)
        close_place(place);
    clc_recomputer_free(session->recomputer);
    clc_targets_free(&session->targets);
    clc_buffer_free(&session->build_log);
    clc_arena_free(&session->arena);
    free(session->window);
    free(session);
}

struct clc_reader *clc_session_reader(const struct clc_session *session)
{
    return session->reader;
}

bool clc_session_has_only_uploads(const struct clc_session *session)
{
    const struct clc_process *process = clc_reader_info(session->reader)->process;
    return process->memory_mode == CLC_MEMORY_UPLOADS && !(process->derived && *process->derived);
}

const char *clc_session_build_log(const struct clc_session *session)
{
    return session->build_log.size ? (const char *)session->build_log.data : "";
}

static void find_function(const struct clc_target *target, const char *name, void *function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(target->platform, name);
    memcpy(function, (const void *)&address, sizeof address);
}

static struct clc_usm find_usm(const struct clc_target *target)
{
    struct clc_usm usm = {0};
    if (!clc_target_has_extension(target, "cl_intel_unified_shared_memory"))
        return usm;
    find_function(target, "clHostMemAllocINTEL", (void *)&usm.host_alloc);
    find_function(target, "clDeviceMemAllocINTEL", (void *)&usm.device_alloc);
    find_function(target, "clSharedMemAllocINTEL", (void *)&usm.shared_alloc);
    find_function(target, "clMemBlockingFreeINTEL", (void *)&usm.free);
    find_function(target, "clEnqueueMemcpyINTEL", (void *)&usm.copy);
    find_function(target, "clSetKernelArgMemPointerINTEL", (void *)&usm.set_argument);
    bool whole = usm.host_alloc && usm.device_alloc && usm.shared_alloc && usm.free && usm.copy &&
                 usm.set_argument;
    return whole ? usm : (struct clc_usm){0};
}

static clc_status start_place(struct clc_place *place)
{
    const struct clc_target *target = place->target;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)target->platform, 0};
    cl_int error = CL_SUCCESS;
    place->context = clCreateContext(properties, 1, &target->device, NULL, NULL, &error);
    CLC_TRY(clc_cl_status(error, "clCreateContext"));
    place->queue =
        clCreateCommandQueue(place->context, target->device, CL_QUEUE_PROFILING_ENABLE, &error);
    CLC_TRY(clc_cl_status(error, "clCreateCommandQueue"));
    place->usm = find_usm(target);
    /* PoCL's CPU kernels are threads of this process, whether or not it claims system SVM. */
    place->reaches_host_memory =
        (target->svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) ||
        (target->svm && (target->type & CL_DEVICE_TYPE_CPU) && clc_target_is_pocl(target));
    return clc_ok();
}

static clc_status find_place(struct clc_session *session, const struct clc_target *target,
                             struct clc_place **found)
{
    for (*found = session->places; *found; *found = (*found)->next)
        if ((*found)->target == target)
            return clc_ok();
    struct clc_place *place = clc_arena_array(&session->arena, 1, sizeof *place);
    if (!place)
        return clc_no_memory();
    *place = (struct clc_place){.session = session, .target = target, .next = session->places};
    clc_status status = start_place(place);
    if (clc_failed(status)) {
        close_place(place);
        return status;
    }
    *found = session->places = place;
    return clc_ok();
}

clc_status clc_session_stand_in(struct clc_session *session, uint64_t device,
                                const struct clc_stand_in **stand_in)
{
    for (*stand_in = session->stand_ins; *stand_in; *stand_in = (*stand_in)->next)
        if ((*stand_in)->recorded.id == device)
            return clc_ok();
    clc_worker_doing("starting OpenCL");
    if (session->targets.count == 0) {
        clc_targets_free(&session->targets);
        CLC_TRY(clc_targets_open(session->options.device, &session->targets));
    }
    struct clc_stand_in *made = clc_arena_array(&session->arena, 1, sizeof *made);
    if (!made)
        return clc_no_memory();
    const struct clc_target *target = NULL;
    CLC_TRY(clc_reader_find(session->reader, CLC_RECORD_DEVICE, device, &session->arena,
                            &made->recorded));
    CLC_TRY(
        clc_targets_choose(&session->targets, session->options.device, &made->recorded, &target));
    CLC_TRY(find_place(session, target, &made->place));
    made->next = session->stand_ins;
    *stand_in = session->stand_ins = made;
    return clc_ok();
}

clc_status clc_session_target(struct clc_session *session, uint64_t device,
                              const struct clc_target **target)
{
    const struct clc_stand_in *stand_in = NULL;
    CLC_TRY(clc_session_stand_in(session, device, &stand_in));
    *target = stand_in->place->target;
    return clc_ok();
}

clc_status clc_place_device_queue(struct clc_place *place, uint64_t recorded, bool as_default,
                                  cl_command_queue *queue)
{
    cl_uint limit = 0;
    clGetDeviceInfo(place->target->device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, sizeof limit, &limit,
                    NULL);
    if (limit == 0)
        return clc_fail(CLC_UNSUPPORTED, "it uses a device-side queue, and %s has none",
                        place->target->name);
    struct clc_arena arena = {0};
    struct clc_queue record = {0};
    clc_status status =
        clc_reader_find(place->session->reader, CLC_RECORD_QUEUE, recorded, &arena, &record);
    clc_arena_free(&arena);
    CLC_TRY(status);
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE |
            (as_default ? CL_QUEUE_ON_DEVICE_DEFAULT : 0) |
            (record.properties & CL_QUEUE_PROFILING_ENABLE),
        record.size ? CL_QUEUE_SIZE : 0, record.size < limit ? record.size : limit, 0};
    cl_int error = CL_SUCCESS;
    *queue = clCreateCommandQueueWithProperties(place->context, place->target->device, properties,
                                                &error);
    return clc_cl_status(error, "creating the device-side queue");
}
