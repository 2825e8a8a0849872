#include "analysis/source/includes.h"

#include "base/source/preprocess.h"
#include "base/source/search.h"
#include "format/headers.h"
#include "format/launch.h"

#include <CL/cl.h>
#include <ctype.h>
#include <string.h>

/* The macros that OpenCL ties to a device, and those that only one maker's compilers have. */
static const char *known_macros(const struct clc_device *device, struct clc_arena *arena)
{
    const char *version = device->version + strcspn(device->version, "123456789");
    const char *little = clc_property_of(device, "CL_DEVICE_ENDIAN_LITTLE");
    struct clc_buffer known = {0};
    if (*version && version[1] == '.' && isdigit((unsigned char)version[2]))
        clc_buffer_printf(&known, " -D__OPENCL_VERSION__=%c%c0", version[0], version[2]);
    if (little && strcmp(little, "CL_TRUE") == 0)
        clc_buffer_printf(&known, " -D__ENDIAN_LITTLE__");
    if (!strstr(device->vendor, "NVIDIA"))
        clc_buffer_printf(&known, " -U__NV_CL_C_VERSION -U__NVPTX__ -U__CUDA_ARCH__");
    if (device->type == CL_DEVICE_TYPE_CPU ||
        !(strstr(device->vendor, "AMD") || strstr(device->vendor, "Advanced Micro")))
        clc_buffer_printf(&known, " -U__AMDGCN__ -U__AMDGPU__ -U__R600__");
    return clc_pool_take(&(struct clc_pool){.arena = arena}, &known);
}

/* Knows nothing unless all devices of the build are alike. */
static struct clc_preprocessing compiler_of(struct clc_reader *reader,
                                            const struct clc_build *build, struct clc_arena *arena)
{
    struct clc_preprocessing first = {0}, own = {0};
    for (size_t i = 0; i < build->result_count; i++) {
        struct clc_device device;
        if (clc_failed(clc_reader_find(reader, CLC_RECORD_DEVICE, build->results[i].device, arena,
                                       &device)) ||
            !(own.extensions = clc_property_of(&device, "CL_DEVICE_EXTENSIONS")))
            return (struct clc_preprocessing){0};
        own.known = known_macros(&device, arena);
        if (!i)
            first = own;
        if (strcmp(first.extensions, own.extensions) != 0 || strcmp(first.known, own.known) != 0)
            return (struct clc_preprocessing){0};
    }
    return first;
}

uint64_t clc_headers_in_doubt(struct clc_reader *reader, const struct clc_build *build)
{
    struct clc_arena arena = {0};
    struct clc_tree tree;
    uint64_t count = 0;
    if (build->include_count && !clc_failed(clc_tree_load(reader, build, NULL, &arena, &tree))) {
        clc_ignore(clc_tree_preprocess(&tree, compiler_of(reader, build, &arena)));
        for (const struct clc_tree_file *file = tree.source.next; file; file = file->next)
            count += file->opened && !file->surely_opened;
    }
    clc_arena_free(&arena);
    return count;
}

clc_status clc_source_standalone(struct clc_reader *reader, const struct clc_build *build,
                                 struct clc_arena *arena, const char **source, const char **options)
{
    struct clc_tree tree;
    CLC_TRY(clc_tree_load(reader, build, NULL, arena, &tree));
    *source = tree.source.text;
    *options = tree.options;
    if (!strstr(*source, "include"))
        return clc_ok();
    struct clc_buffer flat = {0};
    struct clc_preprocessing wanted = compiler_of(reader, build, arena);
    wanted.flat = &flat;
    clc_status status = clc_tree_preprocess(&tree, wanted);
    *source = clc_pool_take(&tree.pool, &flat);
    return clc_failed(status) ? status : clc_pool_status(&tree.pool);
}

clc_status clc_source_flatten(struct clc_reader *reader, const struct clc_build *build,
                              struct clc_buffer *out)
{
    struct clc_arena arena = {0};
    const char *source, *options;
    clc_status status = clc_source_standalone(reader, build, &arena, &source, &options);
    if (!clc_failed(status))
        clc_buffer_append(out, source, strlen(source));
    clc_arena_free(&arena);
    return clc_failed(status) ? status : clc_buffer_status(out);
}

/* An unopened header stays as a stub, which __has_include still finds. Those that only such headers
 * name go altogether. */
static void keep_opened(struct clc_tree *all, struct clc_preprocessing compiler,
                        struct clc_tree *kept)
{
    clc_ignore(clc_tree_preprocess(all, compiler));
    for (struct clc_tree_file *file = all->source.next; file; file = file->next) {
        file->text = file->opened ? file->text : CLC_LEFT_OUT;
        file->identity = file->opened || !*file->identity ? file->identity : file->path;
    }
    clc_tree_start(kept, all->pool.arena, all->source.text, all->options, "/", all->directory);
    kept->folders = all->folders;
    kept->folder_count = all->folder_count;
    clc_tree_gather(kept, all);
    clc_tree_relocate(kept);
    struct clc_names *firsts = NULL;
    for (struct clc_tree_file *file = kept->source.next; file; file = file->next) {
        size_t length = strlen(file->identity);
        clc_name_add(&kept->pool, &firsts, file->identity, length, file->path);
        const char *first = clc_name_find(firsts, file->identity, length);
        file->identity = length && first ? first : "";
    }
    kept->pool.failed |= all->pool.failed;
}

static clc_status share_binary(struct clc_bytes binary, struct clc_writer *writer,
                               struct clc_arena *arena, struct clc_build *build)
{
    struct clc_build_result *result = clc_arena_array(arena, 1, sizeof *result);
    if (!result)
        return clc_no_memory();
    result->device = build->result_count ? build->results[0].device : 0;
    *build = (struct clc_build){build->id,         build->program,    build->call,
                                CLC_ORIGIN_BINARY, .results = result, .result_count = 1};
    return clc_writer_content(writer, binary.data, binary.size, &result->binary);
}

clc_status clc_build_share(struct clc_reader *reader, const struct clc_source_edits *edits,
                           bool elsewhere, struct clc_writer *writer, struct clc_arena *arena,
                           struct clc_build *build)
{
    struct clc_tree all, kept;
    bool edited = edits && edits->unit == build->id;
    if (edited && edits->binary.size)
        return share_binary(edits->binary, writer, arena, build);
    CLC_TRY(clc_tree_load(reader, build, edits, arena, &all));
    keep_opened(&all, elsewhere ? (struct clc_preprocessing){0} : compiler_of(reader, build, arena),
                &kept);
    if (kept.trouble)
        return clc_fail(CLC_UNSUPPORTED, "%s", kept.trouble);
    if (edited && (edits->source || build->source.size) && build->origin != CLC_ORIGIN_SOURCE)
        *build = (struct clc_build){
            .id = build->id, .program = build->program, .call = build->call, .built_in_names = ""};
    build->options = kept.options;
    build->directory = kept.source.next ? kept.directory : "";
    for (size_t i = 0; i < build->result_count; i++)
        build->results[i].log = "";
    CLC_TRY(clc_writer_text(writer, kept.source.text, strlen(kept.source.text), &build->source));
    return clc_tree_store(&kept, writer, build);
}

bool clc_include_left_out(const struct clc_include *include)
{
    return clc_hash_equal(include->text.hash, clc_hash_bytes(CLC_LEFT_OUT, strlen(CLC_LEFT_OUT)));
}
