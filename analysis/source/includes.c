#include "analysis/source/includes.h"

#include "format/source/preprocess.h"
#include "format/source/search.h"

#include <string.h>

/* NULL unless all devices of the build are known to have the same. */
static const char *extensions_of(struct clc_reader *reader, const struct clc_build *build,
                                 struct clc_arena *arena)
{
    const char *first = NULL;
    for (size_t i = 0; i < build->result_count; i++) {
        struct clc_device device;
        const char *list = NULL;
        if (clc_failed(clc_reader_find(reader, CLC_RECORD_DEVICE, build->results[i].device, arena,
                                       &device)))
            return NULL;
        for (size_t j = 0; j < device.property_count; j++)
            if (strcmp(device.properties[j].name, "CL_DEVICE_EXTENSIONS") == 0)
                list = device.properties[j].value;
        if (!list || (first && strcmp(first, list) != 0))
            return NULL;
        first = list;
    }
    return first;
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
    clc_status status = clc_tree_preprocess(
        &tree, (struct clc_preprocessing){extensions_of(reader, build, arena), .flat = &flat});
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
static void keep_opened(struct clc_tree *all, const char *extensions, struct clc_tree *kept)
{
    clc_ignore(clc_tree_preprocess(all, (struct clc_preprocessing){.extensions = extensions}));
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

clc_status clc_build_share(struct clc_reader *reader, const struct clc_source_edits *edits,
                           bool elsewhere, struct clc_writer *writer, struct clc_arena *arena,
                           struct clc_build *build)
{
    struct clc_tree all, kept;
    CLC_TRY(clc_tree_load(reader, build, edits, arena, &all));
    keep_opened(&all, elsewhere ? NULL : extensions_of(reader, build, arena), &kept);
    if (kept.trouble)
        return clc_fail(CLC_UNSUPPORTED, "%s", kept.trouble);
    if (edits && edits->source && edits->part == build->id && build->origin != CLC_ORIGIN_SOURCE)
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
