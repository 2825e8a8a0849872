/* Moves a tree to folders whose names say nothing of the machine that it came from. A folder keeps
 * its name only where a directive spells it. */
#include "analysis/source/load.h"
#include "base/source/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

struct move {
    struct clc_tree *tree;
    struct clc_pool *pool;
    const char *common; /* a path under the folder that all lie in */
    size_t common_length;
    struct clc_names *names;    /* of folders: the new one for each */
    struct clc_names *prefixes; /* every start of an absolute name */
    struct clc_names *pieces;   /* those that a directive or an option has */
    const char *top;            /* "", or a new folder above all, which no other can be taken for */
    const char *climb;          /* from the working directory to the root */
    unsigned numbered;
};

static void keep_names(struct move *move, const char *path)
{
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        clc_name_add(move->pool, &move->names, path, length,
                     clc_pool_copy(move->pool, path, length));
    }
}

static void share_folder(struct move *move, const char *folder)
{
    const char *common = move->common;
    size_t length = 0;
    while (length < move->common_length && folder[length] == common[length])
        length++;
    while (length && !(strchr("/", folder[length]) && strchr("/", common[length])))
        length--;
    move->common_length = length;
}

static void survey(struct move *move, const struct clc_spelling *way)
{
    const char *name = way->name;
    if (*name != '/')
        share_folder(move, way->folder);
    keep_names(move, *name == '/' ? strrchr(name, '/') : name);
    for (size_t end = 1; name[0] && name[end - 1]; end++) {
        if (name[end] && name[end] != '/')
            continue;
        if (*name == '/')
            clc_name_add(move->pool, &move->prefixes, name, end, name);
        if (name[end] && (*name != '/' || name[end - 1] == '.' || !strchr(name + end + 1, '/')))
            share_folder(
                move, clc_path_join(move->pool, way->folder, clc_pool_copy(move->pool, name, end)));
    }
}

static const char *new_name(struct move *move)
{
    const char *name;
    do
        name = clc_pool_printf(move->pool, "folder%u", ++move->numbered);
    while (*name && clc_name_find(move->names, name, strlen(name)));
    return name;
}

static const char *moved(struct move *move, const char *path)
{
    struct clc_buffer out = {0};
    clc_buffer_printf(&out, "%s", move->top);
    path += strnlen(path, move->common_length);
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        const char *name = clc_name_find(move->names, path, length);
        if (!name)
            clc_name_add(move->pool, &move->names, path, length, name = new_name(move));
        clc_buffer_printf(&out, "/%s", name);
    }
    clc_buffer_append(&out, "/", !out.size);
    return clc_pool_take(move->pool, &out);
}

/* How any file reaches what the start of an absolute name led to. */
static const char *detour(struct move *move, const char *name, size_t length)
{
    const char *path =
        clc_path_join(move->pool, move->tree->root, clc_pool_copy(move->pool, name, length));
    return clc_pool_printf(move->pool, "%s%s", move->climb, moved(move, path));
}

static bool in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter & 0x80 || (letter && strchr("._-+", letter));
}

/* The length of the path here, if it is an absolute name or a folder on its way; else 0. */
static size_t piece_length(const struct move *move, const char *at)
{
    size_t found = 0;
    for (size_t end = 2; at[1] && end < PATH_MAX && at[end - 1] && at[end - 1] != '\n'; end++)
        if (!in_name(at[end]) && !(at[end] == '/' && in_name(at[end + 1])) &&
            clc_name_find(move->prefixes, at, end))
            found = end;
    return found;
}

/* Notes the pieces of absolute names in directives or options, or once `climb` is known replaces
 * them. A macro may hold a piece, as with -DROOT=/usr/share/app. */
static const char *redirect(struct move *move, const char *text, bool is_source)
{
    struct clc_buffer out = {0};
    const char *copied = text;
    for (const char *line = text, *next; *line; line = next) {
        next = clc_next_line(line);
        for (const char *at = line + 1; at < next && (!is_source || clc_is_directive(line)); at++) {
            size_t length = *at == '/' && strchr("\"<=(, \t", at[-1]) ? piece_length(move, at) : 0;
            if (!length || at < copied)
                continue;
            clc_name_add(move->pool, &move->pieces, at, length, at);
            if (move->climb)
                clc_buffer_printf(&out, "%.*s%s", (int)(at - copied), copied,
                                  detour(move, at, length));
            copied = at + length;
        }
    }
    clc_buffer_printf(&out, "%s", out.size ? copied : "");
    const char *changed = clc_pool_take(move->pool, &out);
    return *changed ? changed : text;
}

static void redirect_all(struct move *move)
{
    struct clc_tree *tree = move->tree;
    tree->options = redirect(move, tree->options, false);
    for (struct clc_tree_file *file = &tree->source; file; file = file->next)
        file->text = redirect(move, file->text, true);
}

/* The length of the shortest piece that starts an absolute name; macros spell what follows it. */
static size_t shortest_piece(const struct move *move, const char *name)
{
    size_t end = 1;
    while (name[end] && (name[end] != '/' || !clc_name_find(move->pieces, name, end)))
        end++;
    return end;
}

static void survey_all(struct move *move)
{
    const struct clc_tree_file *files = move->tree->source.next;
    for (const struct clc_tree_file *file = files; file; file = file->next)
        for (const struct clc_spelling *way = file->spellings; way; way = way->next)
            survey(move, way);
    if (!move->prefixes)
        return;
    redirect_all(move);
    for (const struct clc_tree_file *file = files; file; file = file->next) {
        for (const struct clc_spelling *way = file->spellings; way; way = way->next) {
            size_t length = *way->name == '/' ? shortest_piece(move, way->name) : 0;
            if (!length)
                continue;
            keep_names(move, way->name + length);
            const char *piece = clc_pool_copy(move->pool, way->name, length);
            piece = way->name[length] ? piece : clc_path_folder(move->pool, piece);
            share_folder(move, clc_path_join(move->pool, way->folder, piece));
        }
    }
    move->top = clc_pool_printf(move->pool, "/%s", new_name(move));
}

void clc_tree_relocate(struct clc_tree *tree)
{
    struct clc_pool *pool = &tree->pool;
    struct move move = {tree, pool, tree->directory, strlen(tree->directory), .top = ""};
    survey_all(&move);
    tree->directory = moved(&move, tree->directory);
    if (move.prefixes) {
        struct clc_buffer climb = {0};
        for (const char *at = tree->directory; (at = strchr(at, '/')); at++)
            clc_buffer_printf(&climb, "%s..", climb.size ? "/" : "");
        move.climb = clc_pool_take(pool, &climb);
        redirect_all(&move);
    }
    struct clc_names *used = NULL;
    tree->paths = NULL;
    for (struct clc_tree_file *file = tree->source.next; file; file = file->next) {
        file->path = moved(&move, file->path);
        clc_name_add(pool, &tree->paths, file->path, strlen(file->path), file);
        for (struct clc_spelling *way = file->spellings; way; way = way->next) {
            size_t length = *way->name == '/' ? shortest_piece(&move, way->name) : 0;
            if (length)
                way->name = clc_pool_printf(pool, "%s%s", detour(&move, way->name, length),
                                            way->name + length);
            else
                clc_name_add(pool, &used, way->folder, strlen(way->folder), way);
            way->folder = length ? tree->directory : moved(&move, way->folder);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < tree->folder_count; i++)
        if (clc_name_find(used, tree->folders[i], strlen(tree->folders[i])))
            tree->folders[count++] = moved(&move, tree->folders[i]);
    tree->folder_count = count;
    tree->root = "/";
}
