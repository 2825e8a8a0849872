/* Lays a user's source, headers and options over a recorded tree. A file of the user's takes the
 * place of the one that its directive would have found, or else goes where that will find it. */
#include "analysis/source/defines.h"
#include "analysis/source/load.h"
#include "base/source/search.h"
#include "base/text/build_options.h"

#include <string.h>

struct overlay {
    struct clc_tree *tree;
    const char *options; /* the user's own */
    bool options_win;    /* they replace the recorded ones, so their folders come first */
    bool changed;
    struct clc_names *files; /* that were read, by path; one without a text does not exist */
};

static const struct clc_tree_file *read_file(struct overlay *overlay, const char *folder,
                                             const char *name)
{
    struct clc_pool *pool = &overlay->tree->pool;
    const char *path = *name == '/' ? name : clc_pool_printf(pool, "%s/%s", folder, name);
    struct clc_tree_file *file = clc_name_find(overlay->files, path, strlen(path));
    if (!file && (file = clc_pool_new(pool, 1, sizeof *file))) {
        clc_name_add(pool, &overlay->files, clc_pool_printf(pool, "%s", path), strlen(path), file);
        if (clc_tree_read(overlay->tree, path, file) &&
            (strncmp(file->text, "\xff\xfe", 2) == 0 || strncmp(file->text, "\xfe\xff", 2) == 0))
            overlay->tree->trouble = clc_pool_printf(pool, "%s is UTF-16; save it as UTF-8", path);
    }
    return file && file->text ? file : NULL;
}

static void replace(struct overlay *overlay, struct clc_tree_file *recorded,
                    const struct clc_tree_file *own)
{
    if (!own || recorded->origin)
        return;
    recorded->text = own->text;
    recorded->origin = own->origin;
    recorded->identity = clc_pool_printf(&overlay->tree->pool, "edited %s", own->identity);
    overlay->changed = true;
}

/* A file beside the source replaces the one header of its name, however that is reached. */
static void take_neighbours(struct overlay *overlay, const char *source)
{
    struct clc_tree *tree = overlay->tree;
    struct clc_names *firsts = NULL, *shared = NULL;
    for (struct clc_tree_file *file = tree->source.next; file; file = file->next) {
        const char *base = basename(file->path);
        const struct clc_tree_file *first = clc_name_find(firsts, base, strlen(base));
        if (!first || !*file->identity || strcmp(first->identity, file->identity) != 0)
            clc_name_add(&tree->pool, first ? &shared : &firsts, base, strlen(base), file);
    }
    const char *folder = clc_path_folder(&tree->pool, source);
    for (struct clc_tree_file *file = tree->source.next; file; file = file->next) {
        const char *base = basename(file->path);
        if (clc_name_find(shared, base, strlen(base)))
            continue;
        for (const struct clc_spelling *way = file->spellings; way; way = way->next)
            replace(overlay, file,
                    *way->name == '/' ? NULL : read_file(overlay, folder, way->name));
        if (strcmp(base, basename(source)) != 0)
            replace(overlay, file, read_file(overlay, folder, base));
    }
}

static void look(void *context, const struct clc_wanted *wanted)
{
    struct overlay *overlay = context;
    struct clc_tree *tree = overlay->tree;
    struct clc_pool *pool = &tree->pool;
    const struct clc_tree_file *from = wanted->from, *own = NULL;
    struct clc_tree_file *found[2];
    size_t count = clc_tree_resolve(tree, wanted, found);
    bool absolute = *wanted->name == '/';
    if (wanted->next || (absolute && count))
        return;
    if (from->origin)
        own = read_file(overlay, clc_path_folder(pool, from->origin), wanted->name);
    const char *options = !count || overlay->options_win ? overlay->options : "";
    for (const char *folder;
         !own && (folder = clc_build_option_next_value(&options, 'I', pool->arena));)
        own = read_file(overlay, folder, wanted->name);
    if (!own && !count && from->origin)
        own = read_file(overlay, ".", wanted->name);
    if (own && !count) {
        const char *folder = absolute                       ? tree->root
                             : wanted->quoted && from->path ? clc_path_folder(pool, from->path)
                                                            : tree->directory;
        found[0] = clc_tree_add(tree, folder, wanted->name,
                                (struct clc_tree_file){.text = "", .identity = ""});
        count = found[0] != NULL;
    }
    while (count--)
        replace(overlay, found[count], own);
}

clc_status clc_tree_edit(struct clc_tree *tree, const struct clc_source_edits *edits)
{
    struct clc_pool *pool = &tree->pool;
    struct overlay overlay = {.tree = tree, .options_win = edits->options != NULL};
    const char *added = edits->extra_options ? edits->extra_options : "";
    const char *first = edits->options ? edits->options : tree->options;
    overlay.options = clc_pool_printf(pool, "%s%s%s", first, *first && *added ? " " : "", added);
    struct clc_buffer options = {0};
    clc_build_options_without_folders(overlay.options, &options);
    tree->options = clc_pool_take(pool, &options);
    tree->source.text = edits->source ? edits->source : tree->source.text;
    tree->source.origin = edits->source_path;
    if (edits->source_path)
        take_neighbours(&overlay, edits->source_path);

    /* A define may name a header, and must also win over the headers that it brings. */
    struct clc_tree defined = {
        .pool = *pool, .source.text = tree->source.text, .options = tree->options};
    CLC_TRY(clc_tree_define(&defined, edits->defines, edits->define_count));
    const char *source = tree->source.text;
    tree->source.text = defined.source.text;
    tree->options = defined.options;
    for (overlay.changed = edits->source_path || strstr(overlay.options, "-I"); overlay.changed;) {
        overlay.changed = false;
        clc_tree_scan(tree, look, &overlay);
    }
    /* A recorded header may now be reached by another name. */
    clc_tree_gather(tree, tree);
    tree->source.text = source;
    return clc_tree_define(tree, edits->defines, edits->define_count);
}
