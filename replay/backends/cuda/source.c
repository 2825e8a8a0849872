/* Makes a module from a recorded source, or from a user's file. */
#include "base/file.h"
#include "format/api/cuda/compile.h"
#include "replay/backends/cuda/module.h"
#include "replay/worker/worker.h"

#include <fcntl.h>
#include <string.h>

static clc_status compile_in_tree(struct clc_tree *tree, struct clc_cuda_source *source,
                                  struct clc_cuda_compiled *compiled, struct clc_buffer *log)
{
    struct clc_pool *pool = &tree->pool;
    const char *root = NULL;
    const char **folders = (const char **)clc_pool_new(pool, tree->folder_count + 1, sizeof root);
    CLC_TRY(clc_pool_status(pool));
    CLC_TRY(clc_folder_create(pool->arena, &root));
    clc_worker_using_folder(root);
    for (size_t i = 0; i <= tree->folder_count; i++)
        folders[i] =
            clc_pool_printf(pool, "%s%s", root, i ? tree->folders[i - 1] : tree->directory);
    source->folders = folders;
    source->folder_count = tree->folder_count + 1;
    clc_status status = clc_tree_write(tree, root);
    if (!clc_failed(status))
        status = clc_cuda_compile(&clc_cu, source, pool->arena, compiled, log);
    (void)clc_remove_tree(AT_FDCWD, root);
    clc_worker_using_folder(NULL);
    return status;
}

static clc_status compile(const struct clc_build_request *request, const struct clc_build *build,
                          unsigned architecture, struct clc_arena *arena,
                          struct clc_cuda_compiled *compiled)
{
    const struct clc_source_edits *edits = request->edits;
    struct clc_tree tree = {0};
    if (edits && edits->binary.size)
        compiled->image = edits->binary;
    else if (!build->source.size && !(edits && edits->source))
        return clc_fail(CLC_INVALID, "the app did not compile its module through NVRTC, so other "
                                     "options need a source; give one with --source");
    if (!compiled->image.size) {
        CLC_TRY(clc_tree_load(request->reader, build, edits, arena, &tree));
        compiled->image =
            (struct clc_bytes){(const uint8_t *)tree.source.text, strlen(tree.source.text)};
    }
    if (clc_cuda_is_compiled(compiled->image))
        return edits && (edits->define_count || edits->options || edits->extra_options)
                   ? clc_fail(CLC_INVALID, "macros and options cannot change PTX or a cubin")
                   : clc_ok();
    struct clc_cuda_source source = {.file = compiled->image,
                                     .path = tree.source.origin ? tree.source.origin : "source.cu",
                                     .options = tree.options,
                                     .kernel = request->kernel->name,
                                     .architecture = architecture,
                                     .with_lines = true};
    return tree.source.next ? compile_in_tree(&tree, &source, compiled, request->log)
                            : clc_cuda_compile(&clc_cu, &source, arena, compiled, request->log);
}

clc_status clc_cuda_load_source(const struct cuda_context *context,
                                const struct clc_build_request *request,
                                const struct clc_build *build, struct clc_arena *arena,
                                struct cuda_module *module)
{
    struct clc_cuda_device device;
    struct clc_cuda_compiled compiled = {0};
    clc_cuda_describe(&clc_cu, context->device, &device);
    CLC_TRY(compile(request, build, device.architecture, arena, &compiled));
    CLC_TRY(clc_cuda_load(&clc_cu, compiled.image.data, &module->handle));
    module->symbol = compiled.symbol ? strdup(compiled.symbol) : NULL;
    return clc_ok();
}
