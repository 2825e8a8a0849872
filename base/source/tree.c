#include "base/source/tree.h"

#include "base/file.h"
#include "base/text/build_options.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SIZE ((size_t)CLC_MAX_HEADER_MIB << 20)
/* Keeps a build's record within the size of a record. */
#define MAX_NAME_SIZE ((size_t)8 << 20)

const char *clc_path_join(struct clc_pool *pool, const char *folder, const char *name)
{
    struct clc_buffer out = {0};
    const char *const parts[] = {folder, name};
    for (size_t i = 0; i < CLC_COUNT(parts); i++) {
        for (const char *at = parts[i]; *(at += strspn(at, "/"));) {
            size_t length = strcspn(at, "/");
            bool dots = length <= 2 && strspn(at, ".") == length;
            if (!dots)
                clc_buffer_printf(&out, "/%.*s", (int)length, at);
            while (dots && length == 2 && out.size && out.data[--out.size] != '/')
                ;
            at += length;
        }
    }
    clc_buffer_append(&out, "/", !out.size);
    return clc_pool_take(pool, &out);
}

const char *clc_path_folder(struct clc_pool *pool, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? clc_pool_copy(pool, path, (size_t)(slash - path) + (slash == path)) : ".";
}

void clc_tree_start(struct clc_tree *tree, struct clc_arena *arena, const char *source,
                    const char *options, const char *root, const char *directory)
{
    *tree = (struct clc_tree){.pool = {.arena = arena}, .source = {.text = source, .identity = ""}};
    struct clc_pool *pool = &tree->pool;
    tree->root = root;
    tree->directory = clc_path_join(pool, root, directory);
    struct clc_buffer list = {0};
    clc_build_options_without_folders(options, &list);
    tree->options = clc_pool_take(pool, &list);
    for (const char *folder; (folder = clc_build_option_next_value(&options, 'I', arena));) {
        folder = clc_path_join(pool, *folder == '/' ? root : tree->directory, folder);
        clc_buffer_append(&list, (const void *)&folder, sizeof folder);
    }
    size_t count = list.size / sizeof *tree->folders;
    tree->folders = (const char **)(void *)clc_pool_take(pool, &list);
    tree->folder_count = pool->failed ? 0 : count;
}

struct clc_tree_file *clc_tree_find(struct clc_tree *tree, const char *folder, const char *name)
{
    struct clc_arena arena = {0};
    struct clc_pool pool = {.arena = &arena};
    const char *path = clc_path_join(&pool, folder, name);
    struct clc_tree_file *file = clc_name_find(tree->paths, path, strlen(path));
    tree->pool.failed |= pool.failed;
    clc_arena_free(&arena);
    return file;
}

static void note_limit(struct clc_tree *tree)
{
    tree->trouble =
        clc_pool_printf(&tree->pool, "its source reaches over %d headers, or over %d MiB",
                        CLC_MAX_HEADERS, CLC_MAX_HEADER_MIB);
}

struct clc_tree_file *clc_tree_add(struct clc_tree *tree, const char *folder, const char *name,
                                   struct clc_tree_file file)
{
    struct clc_pool *pool = &tree->pool;
    struct clc_tree_file *own = clc_tree_find(tree, folder, name);
    struct clc_spelling **spelling = own ? &own->spellings : &file.spellings;
    for (; own && *spelling; spelling = &(*spelling)->next)
        if (strcmp((*spelling)->name, name) == 0 && strcmp((*spelling)->folder, folder) == 0)
            return own;
    tree->count += !own;
    tree->size += own ? 0 : strlen(file.text);
    tree->name_size += strlen(folder) + strlen(name) + strlen(file.identity) + 64;
    if (tree->count > CLC_MAX_HEADERS || tree->size > MAX_SIZE || tree->name_size > MAX_NAME_SIZE) {
        note_limit(tree);
        return NULL;
    }
    if (!(*spelling = clc_pool_new(pool, 1, sizeof **spelling)))
        return NULL;
    (*spelling)->folder = clc_pool_copy(pool, folder, strlen(folder));
    (*spelling)->name = clc_pool_copy(pool, name, strlen(name));
    if (own || !(own = clc_pool_new(pool, 1, sizeof *own)))
        return own;
    *own = file;
    own->path = clc_path_join(pool, folder, name);
    own->next = NULL;
    clc_name_add(pool, &tree->paths, own->path, strlen(own->path), own);
    (tree->last ? tree->last : &tree->source)->next = own;
    return tree->last = own;
}

bool clc_tree_read(struct clc_tree *tree, const char *path, struct clc_tree_file *file)
{
    struct clc_pool *pool = &tree->pool;
    char *real = realpath(path, NULL);
    struct clc_buffer text = {0};
    enum clc_code code =
        real ? clc_file_read(AT_FDCWD, real, path, MAX_SIZE, &text).code : CLC_NOT_FOUND;
    pool->failed |= text.failed || (!real && errno == ENOMEM);
    if (code == CLC_UNSUPPORTED)
        note_limit(tree);
    if (code == CLC_OK) {
        /* A compiler takes a NUL for a space. */
        for (size_t i = 0; i < text.size; i++)
            text.data[i] = text.data[i] ? text.data[i] : ' ';
        *file = (struct clc_tree_file){.text = clc_pool_take(pool, &text),
                                       .identity = clc_pool_copy(pool, real, strlen(real)),
                                       .origin = clc_pool_copy(pool, path, strlen(path))};
    }
    clc_buffer_free(&text);
    free(real);
    return code == CLC_OK;
}
