#include "replay/backends/cuda/module.h"

#include "format/api/cuda/code.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* "" if some of its code is for this GPU. */
static void describe_misfit(struct clc_bytes image, CUdevice device, struct cuda_module *module)
{
    struct clc_cuda_device found;
    struct clc_cuda_code code;
    struct clc_buffer list = {0};
    bool runs = false;
    clc_cuda_describe(&clc_cu, device, &found);
    for (size_t at = 0; !runs && clc_cuda_next_code(image, &at, &code);) {
        runs = clc_cuda_code_runs(&code, found.architecture);
        if (code.kind != CLC_CUDA_OTHER)
            clc_buffer_printf(&list, "%s%s_%u%s", list.size ? ", " : "",
                              code.kind == CLC_CUDA_PTX ? "compute" : "sm", code.architecture,
                              code.suffix);
    }
    if (!runs && list.size)
        (void)snprintf(module->misfit, sizeof module->misfit,
                       "this GPU is %s, and its module has code only for %.150s", found.version,
                       clc_buffer_text(&list));
    clc_buffer_free(&list);
}

/* The driver may put off loading until a kernel is asked for. */
static clc_status explain(const struct cuda_module *module, CUresult result, const char *what)
{
    if (result != CUDA_SUCCESS && *module->misfit)
        return clc_fail(CLC_UNSUPPORTED, "%s", module->misfit);
    if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        return clc_fail(CLC_UNSUPPORTED, "its module's PTX needs a newer driver than this one");
    return clc_cuda_status(result, what);
}

static clc_status load_image(const struct cuda_context *context,
                             const struct clc_build_request *request, struct clc_arena *arena,
                             struct cuda_module *module)
{
    struct clc_build build;
    CLC_TRY(clc_reader_find(request->reader, CLC_RECORD_BUILD, request->build, arena, &build));
    module->call = build.call;
    if (request->edits || build.origin == CLC_ORIGIN_SOURCE)
        return clc_cuda_load_source(context, request, &build, arena, module);
    if (!build.result_count || !build.results[0].binary.size)
        return clc_fail(CLC_NOT_FOUND, "its module was not saved");
    const struct clc_content *content = &build.results[0].binary;
    uint8_t *image = clc_arena_array(arena, content->size + 1, 1); /* PTX must end in a NUL */
    if (!image)
        return clc_no_memory();
    CLC_TRY(clc_reader_content(request->reader, content, 0, content->size, image));
    describe_misfit((struct clc_bytes){image, content->size}, context->device, module);
    if (*module->misfit && build.source.size && !request->binary) {
        *module->misfit = '\0';
        return clc_cuda_load_source(context, request, &build, arena, module);
    }
    return explain(module, clc_cu.cuModuleLoadData(&module->handle, image), "load its module");
}

clc_status clc_cuda_build(void *context, const struct clc_build_request *request, void **program)
{
    struct clc_arena arena = {0};
    struct cuda_module *module = calloc(1, sizeof *module);
    cuda_enter(context);
    clc_status status = module ? load_image(context, request, &arena, module) : clc_no_memory();
    clc_arena_free(&arena);
    if (clc_failed(status))
        free(module);
    else
        *program = module;
    return status;
}

void clc_cuda_release_program(void *context, void *program)
{
    struct cuda_module *module = program;
    cuda_enter(context);
    clc_cu.cuModuleUnload(module->handle);
    clc_address_map_free(&module->seen);
    clc_buffer_free(&module->links);
    free(module->symbol);
    free(module);
}

clc_status clc_cuda_find_function(const struct cuda_module *module, const struct clc_kernel *kernel,
                                  CUfunction *function)
{
    const char *symbol = module->symbol    ? module->symbol
                         : *kernel->symbol ? kernel->symbol
                                           : kernel->name;
    CUresult result = clc_cu.cuModuleGetFunction(function, module->handle, symbol);
    if (result == CUDA_ERROR_NOT_FOUND)
        return clc_fail(CLC_NOT_FOUND, "its module has no kernel %s", symbol);
    return explain(module, result, "find the kernel in its module");
}
