#include "analysis/source/load.h"
#include "base/source/text.h"

#include <string.h>

/* Leaves an edited source room to name a header above the recorded folders. */
#define ROOT "/-/-/-/-/-/-/-/-/-/-/-/-/-/-/-/-"

/* Each string of a source, and each header, may have begun with a byte order mark. */
static const char *without_marks(struct clc_pool *pool, const char *text)
{
    if (!strstr(text, "\xef\xbb\xbf"))
        return text;
    struct clc_buffer out = {0};
    for (const char *next; *(text = clc_skip_byte_order_mark(text)); text = next) {
        next = clc_next_line(text);
        clc_buffer_append(&out, text, (size_t)(next - text));
    }
    return clc_pool_take(pool, &out);
}

/* For a record that has only the file's real path, which links may have led away from its folder.
 */
static const char *infer_folder(struct clc_tree *tree, const struct clc_include *include,
                                const struct clc_tree_file *parent)
{
    struct clc_pool *pool = &tree->pool;
    const char *path = clc_path_join(pool, ROOT, include->path);
    const char *beside = parent ? clc_path_folder(pool, parent->path) : tree->directory;
    if (*include->name == '/')
        return ROOT;
    if (parent &&
        strcmp(clc_path_join(pool, clc_path_folder(pool, parent->identity), include->name),
               include->path) == 0)
        return beside;
    for (size_t i = 0; i < tree->folder_count; i++)
        if (strcmp(clc_path_join(pool, tree->folders[i], include->name), path) == 0)
            return tree->folders[i];
    return clc_tree_find(tree, tree->directory, include->name) ? beside : tree->directory;
}

static clc_status load_headers(struct clc_reader *reader, const struct clc_build *build,
                               struct clc_tree *tree)
{
    struct clc_pool *pool = &tree->pool;
    struct clc_names *texts = NULL;
    struct clc_tree_file **files =
        (struct clc_tree_file **)clc_pool_new(pool, build->include_count + 1, sizeof(void *));
    for (size_t i = 0; files && i < build->include_count && !tree->trouble; i++) {
        const struct clc_include *include = &build->includes[i];
        const char *key = (const char *)&include->text.hash;
        const char *text = clc_name_find(texts, key, sizeof include->text.hash);
        if (!text) {
            CLC_TRY(clc_reader_text(reader, &include->text, pool->arena, &text));
            clc_name_add(pool, &texts, key, sizeof include->text.hash, text);
        }
        const char *folder =
            *include->folder ? clc_path_join(pool, ROOT, clc_path_join(pool, include->folder, ""))
                             : infer_folder(tree, include, files[include->parent]);
        files[i + 1] =
            clc_tree_add(tree, folder, include->name,
                         (struct clc_tree_file){.text = text, .identity = include->path});
    }
    return clc_ok();
}

clc_status clc_tree_load(struct clc_reader *reader, const struct clc_build *build,
                         const struct clc_source_edits *edits, struct clc_arena *arena,
                         struct clc_tree *tree)
{
    const char *source;
    CLC_TRY(clc_reader_text(reader, &build->source, arena, &source));
    clc_tree_start(tree, arena, source, build->options, ROOT, build->directory);
    struct clc_pool *pool = &tree->pool;
    if (build->folder_count) {
        tree->folders = (const char **)clc_pool_new(pool, build->folder_count, sizeof(char *));
        tree->folder_count = tree->folders ? build->folder_count : 0;
        for (size_t i = 0; i < tree->folder_count; i++)
            tree->folders[i] = clc_path_join(pool, ROOT, build->folders[i]);
    }
    CLC_TRY(load_headers(reader, build, tree));
    if (edits && edits->unit == build->id)
        CLC_TRY(clc_tree_edit(tree, edits));
    else if (edits && build->origin == CLC_ORIGIN_SOURCE)
        CLC_TRY(
            clc_tree_edit(tree, &(struct clc_source_edits){.defines = edits->defines,
                                                           .define_count = edits->define_count}));
    if (tree->trouble)
        return clc_fail(CLC_UNSUPPORTED, "%s", tree->trouble);
    clc_tree_relocate(tree);
    for (struct clc_tree_file *file = &tree->source; file; file = file->next)
        file->text = without_marks(pool, file->text);
    return clc_pool_status(pool);
}
