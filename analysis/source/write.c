/* Lays a loaded tree out on the disk, for a compiler. */
#include "analysis/source/load.h"
#include "base/file.h"
#include "base/source/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *clc_tree_way_to(struct clc_tree *tree, const char *folder)
{
    struct clc_pool *pool = &tree->pool;
    const char *from = tree->directory, *way = "";
    size_t length;
    while (length = strlen(from),
           length > 1 && (strncmp(from, folder, length) != 0 || !strchr("/", folder[length]))) {
        from = clc_path_folder(pool, from);
        way = clc_pool_printf(pool, "../%s", way);
    }
    folder += length + (folder[length] == '/');
    return clc_pool_printf(pool, "%s%s", way, *folder ? folder : ".");
}

void clc_tree_labelled(const struct clc_tree_file *file, struct clc_buffer *out)
{
    const char *label = file->origin ? file->origin : file->identity;
    if (*label) {
        clc_buffer_printf(out, "#line 1 \"");
        for (const unsigned char *at = (const unsigned char *)label; *at; at++)
            clc_buffer_printf(out, *at < ' ' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
        clc_buffer_printf(out, "\"\n");
    }
    clc_buffer_append(out, file->text, strlen(file->text));
}

/* Makes each folder that a name passes through, also one that ".." leaves again. */
static void make_folders(struct clc_pool *pool, const char *root, const char *folder,
                         const char *name)
{
    const char *way = clc_pool_printf(pool, "%s/%s", folder, name);
    for (const char *slash = way; *slash && (slash = strchr(slash + 1, '/'));) {
        const char *step = clc_path_join(pool, clc_pool_copy(pool, way, (size_t)(slash - way)), "");
        (void)mkdir(clc_pool_printf(pool, "%s%s", root, step), 0700);
    }
}

/* A file with several paths stays one file, which is how `#pragma once` knows it. */
static clc_status write_file(struct clc_pool *pool, const struct clc_tree_file *file,
                             const char *path, struct clc_names **written)
{
    const char *first = clc_name_find(*written, file->identity, strlen(file->identity));
    if (first && *file->identity)
        return symlink(first, path) == 0 ? clc_ok() : clc_fail_errno("cannot create %s", path);
    clc_name_add(pool, written, file->identity, strlen(file->identity), path);
    struct clc_buffer text = {0};
    clc_tree_labelled(file, &text);
    pool->failed |= text.failed;
    int out = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    clc_status status = out >= 0 && clc_write_at(out, text.data, text.size, 0)
                            ? clc_ok()
                            : clc_fail_errno("cannot write %s", path);
    clc_file_close(out);
    clc_buffer_free(&text);
    return status;
}

clc_status clc_tree_write(struct clc_tree *tree, const char *root)
{
    struct clc_pool *pool = &tree->pool;
    struct clc_names *written = NULL;
    make_folders(pool, root, tree->directory, "");
    for (const struct clc_tree_file *file = tree->source.next; file; file = file->next) {
        for (const struct clc_spelling *way = file->spellings; way; way = way->next)
            make_folders(pool, root, way->folder, way->name);
        CLC_TRY(write_file(pool, file, clc_pool_printf(pool, "%s%s", root, file->path), &written));
    }
    return clc_pool_status(pool);
}
