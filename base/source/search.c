#include "base/source/search.h"

#include "base/source/macros.h"
#include "base/source/text.h"

#include <stdlib.h>
#include <string.h>

bool clc_wanted_parse(struct clc_pool *pool, const char *text, struct clc_wanted *wanted)
{
    text = clc_skip_space(text);
    wanted->quoted = *text == '"';
    const char *end = wanted->quoted ? strchr(text + 1, '"')
                      : *text == '<' ? strchr(text, '>')
                                     : NULL;
    wanted->name = end ? clc_pool_copy(pool, text + 1, (size_t)(end - text - 1)) : "";
    return *wanted->name;
}

struct search {
    struct clc_tree *tree, *other;
    const struct clc_wanted *wanted;
    bool gathers;
    struct clc_pool scratch;
};

/* `on_disk` is the folder as the compiler spells it, which a link may lead elsewhere. */
static struct clc_tree_file *look_in(struct search *search, const char *folder, const char *on_disk)
{
    struct clc_tree *tree = search->tree;
    const char *name = search->wanted->name;
    struct clc_tree_file *known = clc_tree_find(search->other ? search->other : tree, folder, name);
    if (!search->gathers || (search->other && !known))
        return known;
    if (search->other || (known && !known->origin))
        return clc_tree_add(tree, folder, name, *known);
    const char *path = clc_pool_printf(&search->scratch, "%s/%s", on_disk, name);
    struct clc_tree_file file;
    if (!known)
        return clc_tree_read(tree, path, &file) ? clc_tree_add(tree, folder, name, file) : NULL;
    char *real = realpath(path, NULL);
    bool exists = real != NULL;
    if (real && strcmp(real, known->identity) != 0)
        tree->trouble = "links make one path mean two of its headers";
    free(real);
    return exists ? clc_tree_add(tree, folder, name, *known) : NULL;
}

/* The first of the folders that come after the one in which a file was found. */
static size_t next_folder(const struct clc_tree *tree, const struct clc_tree_file *file)
{
    for (size_t i = 0; file->spellings && i < tree->folder_count; i++)
        if (strcmp(tree->folders[i], file->spellings->folder) == 0)
            return i + 1;
    return 0;
}

static size_t run(struct search *search, struct clc_tree_file *found[2])
{
    struct clc_tree *tree = search->tree;
    const struct clc_wanted *wanted = search->wanted;
    const struct clc_tree_file *from = wanted->from;
    if (*wanted->name == '/')
        return (found[0] = look_in(search, tree->root, "")) != NULL;
    const char *beside =
        from->path ? clc_path_folder(&search->scratch, from->path) : tree->directory;
    if (wanted->quoted && !wanted->next &&
        (found[0] =
             look_in(search, beside,
                     from->origin ? clc_path_folder(&search->scratch, from->origin) : beside)))
        return 1;
    bool everywhere = wanted->next && search->gathers, later = wanted->next && !everywhere;
    size_t count = !later && (found[0] = look_in(search, tree->directory, tree->directory));
    if (count && !*found[0]->identity && !everywhere)
        return 1;
    for (size_t i = later ? next_folder(tree, from) : 0; i < tree->folder_count; i++) {
        found[count] = look_in(search, tree->folders[i], tree->folders[i]);
        if (found[count] && !everywhere && !(later && found[count] == from))
            return count && strcmp(found[0]->identity, found[1]->identity) == 0 ? 1 : count + 1;
    }
    return count;
}

static size_t search_for(struct search search, struct clc_tree_file *found[2])
{
    struct clc_arena arena = {0};
    search.scratch.arena = &arena;
    size_t count = run(&search, found);
    search.tree->pool.failed |= search.scratch.failed;
    clc_arena_free(&arena);
    return count;
}

size_t clc_tree_resolve(struct clc_tree *tree, const struct clc_wanted *wanted,
                        struct clc_tree_file *found[2])
{
    return search_for((struct search){.tree = tree, .wanted = wanted}, found);
}

/* A directive whose name comes from macros. */
struct computed {
    struct clc_wanted wanted;
    const char *operand;
    struct computed *older;
};

struct scan {
    struct clc_pool pool;
    struct clc_macros macros;
    struct clc_wanted wanted;
    struct computed *computed;
    void (*look)(void *, const struct clc_wanted *);
    void *context;
};

static void offer(void *context, const char *operand)
{
    struct scan *scan = context;
    if (clc_wanted_parse(&scan->pool, operand, &scan->wanted))
        scan->look(scan->context, &scan->wanted);
}

static void take_operand(struct scan *scan, const char *operand, size_t length)
{
    struct computed *newest = scan->computed;
    if (!clc_identifier_length(operand)) {
        offer(scan, operand);
    } else if (!newest || newest->wanted.from != scan->wanted.from ||
               strcmp(newest->operand, operand) != 0) {
        if (!(newest = clc_pool_new(&scan->pool, 1, sizeof *newest)))
            return;
        *newest = (struct computed){scan->wanted, clc_pool_copy(&scan->pool, operand, length),
                                    scan->computed};
        scan->computed = newest;
    }
}

static void scan_file(struct scan *scan, struct clc_tree_file *file)
{
    struct clc_directive line;
    for (const char *text = file->text; clc_directive_next(&text, scan->pool.arena, &line);) {
        scan->wanted = (struct clc_wanted){.from = file,
                                           .next = clc_token_among(line.name, "include_next") ||
                                                   strstr(line.rest, "__has_include_next")};
        if (clc_token_among(line.name, "define"))
            clc_macro_set(&scan->macros, line.rest, CLC_MAYBE);
        if (clc_token_among(line.name, "include include_next import"))
            take_operand(scan, line.rest, strlen(line.rest));
        if (!clc_token_among(line.name, "if elif") && !strstr(line.rest, "__has_include"))
            continue;
        /* In a condition, a name in quotes can only be on its way to __has_include. */
        for (const char *at = line.rest, *word = ""; *at; word = at, at = clc_next_token(at)) {
            const char *end = *at == '(' ? clc_past_brackets(at) : NULL;
            const char *operand = clc_next_token(at);
            if (end && (strchr("\"<", *operand) ||
                        clc_token_among(word, "__has_include __has_include_next")))
                take_operand(scan, operand, (size_t)(end - operand));
        }
    }
}

void clc_tree_scan(struct clc_tree *tree, void (*look)(void *context, const struct clc_wanted *),
                   void *context)
{
    struct clc_arena arena = {0};
    struct scan scan = {.pool = {.arena = &arena},
                        .macros = {.pool = &scan.pool},
                        .look = look,
                        .context = context};
    clc_macros_take_options(&scan.macros, tree->options, CLC_MAYBE);
    for (struct clc_tree_file *file = &tree->source; file && !tree->trouble; file = file->next) {
        scan_file(&scan, file);
        /* Each new file may have given their macros new meanings. */
        for (struct computed *at = file->next ? NULL : scan.computed; at; at = at->older) {
            scan.wanted = at->wanted;
            clc_macros_apply_each(&scan.macros, at->operand, offer, &scan);
        }
    }
    if (scan.macros.exhausted)
        tree->trouble = "the macros that name its headers are too intricate to follow";
    tree->pool.failed |= scan.pool.failed;
    clc_arena_free(&arena);
}

static void gather(void *context, const struct clc_wanted *wanted)
{
    struct search search = *(struct search *)context;
    struct clc_tree_file *found[2];
    search.wanted = wanted;
    if (!search.tree->trouble)
        search_for(search, found);
}

void clc_tree_gather(struct clc_tree *tree, struct clc_tree *other)
{
    clc_tree_scan(tree, gather, &(struct search){.tree = tree, .other = other, .gathers = true});
}
