#include "tools/clinspect/export/standalone.h"

#include "analysis/source/includes.h"

#include <inttypes.h>
#include <string.h>

static const char *obstacle(struct clc_reader *reader, struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    struct clc_prospect prospect = clc_launch_prospect(reader, view);
    if (prospect.reason)
        return prospect.reason;
    /* The export might then tell of a difference that is none. A CUDA module's caveat goes
     * for all of its kernels, so there the program gives it if they differ. */
    if (prospect.caveat && view->has_outputs && launch->domain != CLC_DOMAIN_CUDA)
        return prospect.caveat;
    if (prospect.recomputed)
        return "the capture has only the hashes of its inputs; 'clreplay -o' recomputes them";
    for (size_t i = 0; i < view->memory_count; i++) {
        if (view->memory[i].allocation.kind == CLC_ALLOCATION_PIPE)
            return "it uses a pipe";
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (launch->arguments[i].kind == CLC_ARGUMENT_QUEUE)
            return "it enqueues kernels on the device";
    }
    if (launch->texture_count)
        return "it may use textures or surfaces";
    if (launch->default_queue)
        return "it may enqueue kernels on the device";
    if (launch->stateful && launch->state_since != launch->id)
        return "it starts from program-scope variables that earlier launches set";
    return NULL;
}

clc_status standalone_open(struct standalone *standalone, const struct clc_export *request)
{
    CLC_TRY(clc_select_one_launch(request->capture, &request->selection, &standalone->reader,
                                  &standalone->view));
    const char *why = obstacle(standalone->reader, &standalone->view);
    return why ? standalone_refuse(standalone, why) : clc_ok();
}

clc_status standalone_refuse(const struct standalone *standalone, const char *why)
{
    return clc_fail(CLC_UNSUPPORTED, "launch %" PRIu64 " cannot be exported: %s",
                    standalone->view.launch.id, why);
}

clc_status standalone_source(struct standalone *standalone, const struct clc_build *build,
                             const char **source, const char **options)
{
    clc_status status =
        clc_source_standalone(standalone->reader, build, &standalone->arena, source, options);
    return status.code == CLC_UNSUPPORTED ? standalone_refuse(standalone, status.message) : status;
}

void standalone_close(struct standalone *standalone)
{
    clc_types_free(&standalone->types);
    clc_launch_free(&standalone->view);
    clc_arena_free(&standalone->arena);
}

void standalone_type(struct standalone *standalone, size_t index, struct clc_type *type)
{
    clc_argument_type(&standalone->types, standalone->reader, &standalone->view, index, type);
}

void standalone_remark(struct clc_buffer *out, const char *text)
{
    for (; *text; text++) {
        bool plain = *text >= ' ' && *text <= '~' && !strchr("/\\?", *text);
        clc_buffer_append(out, plain ? text : "_", 1);
    }
}

void standalone_declaration(const struct standalone *standalone, size_t index,
                            struct clc_buffer *out)
{
    const struct clc_kernel_parameter *parameter = clc_launch_parameter(&standalone->view, index);
    if (!*parameter->name) {
        clc_buffer_printf(out, "argument %zu", index);
        return;
    }
    standalone_remark(out, parameter->type);
    clc_buffer_printf(out, " ");
    standalone_remark(out, parameter->name);
}
