/* Linking. */
#include "capture/backends/opencl/programs/program.h"

#include <stdlib.h>

/* A link's callback may get the new program before the call returns it. */
struct link {
    struct build *build;
    cl_context context;
    cl_device_id *devices;
    cl_uint device_count;
    void(CL_CALLBACK *notify)(cl_program, void *);
    void *user_data;
    pthread_mutex_t adopting;
    atomic_int users;
};

static void adopt(struct link *link, cl_program handle, bool callback_comes)
{
    pthread_mutex_lock(&link->adopting);
    struct program *program =
        link->build && handle ? program_new(handle, link->context, CLC_ORIGIN_LINK) : NULL;
    if (program) {
        build_attach(program, link->build, link->devices, link->device_count);
        link->build = NULL;
        object_publish(program);
        if (!callback_comes)
            program_settle(program);
    }
    pthread_mutex_unlock(&link->adopting);
}

static void leave_link(struct link *link, int users)
{
    if (atomic_fetch_sub(&link->users, users) > users)
        return;
    if (link->build)
        build_free(link->build);
    free(link);
}

static void CL_CALLBACK link_finished(cl_program handle, void *argument)
{
    struct link *link = argument;
    adopt(link, handle, false);
    link->notify(handle, link->user_data);
    leave_link(link, 1);
}

static struct build *build_of_link(struct api_call *call, const struct clLinkProgram_args *args)
{
    struct build *build =
        build_new(&(struct clc_build){.origin = CLC_ORIGIN_LINK}, call->id, args->options);
    uint64_t *inputs =
        build ? clc_arena_array(&build->arena, args->num_input_programs, sizeof *inputs) : NULL;
    for (cl_uint i = 0; inputs && i < args->num_input_programs; i++) {
        struct program *input = object_find(args->input_programs[i], OBJECT_PROGRAM);
        /* An object or a library loaded from a binary is linked with no call of its own. */
        struct build *part = input ? program_build(input, NULL) : NULL;
        if (input && !part && input->origin.origin == CLC_ORIGIN_BINARY &&
            (part = build_new(&input->origin, call->id, NULL))) {
            part->record.compile_only = true;
            build_attach(input, part, NULL, 0);
        }
        if (!part)
            continue;
        program_settle(input);
        build->adds_option |= part->adds_option;
        if (part->reason)
            build->reason = clc_arena_printf(&build->arena, "%s", part->reason);
        if (part->declarations.caveat)
            build->declarations.caveat = part->declarations.caveat;
        build->declarations.variables |= part->declarations.variables;
        build->record.inputs = inputs;
        inputs[build->record.input_count++] = part->record.id;
    }
    if (build)
        build->record.id = recorder_new_object_id();
    return build;
}

void hook_link(struct api_call *call)
{
    struct clLinkProgram_args *args = ARGS(call, clLinkProgram);
    struct link *link =
        build_arguments_readable(call, args->input_programs, args->num_input_programs)
            ? track_alloc(1, sizeof *link)
            : NULL;
    if (!link) {
        call_forward(call);
        return;
    }
    link->build = build_of_link(call, args);
    link->context = args->context;
    if (link->build && (link->devices = clc_arena_copy(&link->build->arena, args->device_list,
                                                       args->num_devices * sizeof(cl_device_id))))
        link->device_count = args->num_devices;
    link->notify = args->pfn_notify;
    link->user_data = args->user_data;
    pthread_mutex_init(&link->adopting, NULL);
    atomic_init(&link->users, link->notify ? 2 : 1);
    if (link->notify) {
        args->pfn_notify = link_finished;
        args->user_data = link;
    }
    call_forward(call);
    adopt(link, as_pointer(call->result), link->notify != NULL);
    /* A link that could not begin has no callback to come. */
    leave_link(link, call->result ? 1 : link->users);
}
