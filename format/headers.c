#include "format/headers.h"

#include "base/source/text.h"

#include <string.h>

/* Whether every directive that asks for a header is an #include that spells out its name. */
static bool spells_out(const char *text)
{
    for (const char *line = text; *line; line = clc_next_line(line)) {
        const char *operand = clc_directive_operand(line, "include");
        if (operand ? clc_identifier_length(operand) != 0
                    : clc_directive_operand(line, "include_next import") != NULL)
            return false;
    }
    return !strstr(text, "__has_include");
}

static bool needs_search(struct clc_tree *tree)
{
    struct clc_names *names = NULL;
    for (const struct clc_tree_file *file = &tree->source; file; file = file->next) {
        if (!spells_out(file->text))
            return true;
        for (const struct clc_spelling *way = file->spellings; way; way = way->next) {
            const struct clc_tree_file *first = clc_name_find(names, way->name, strlen(way->name));
            if (!first)
                clc_name_add(&tree->pool, &names, way->name, strlen(way->name), file);
            else if (strcmp(first->identity, file->identity) != 0 ||
                     strcmp(first->text, file->text) != 0)
                return true;
        }
    }
    return false;
}

clc_status clc_tree_store(struct clc_tree *tree, struct clc_writer *writer, struct clc_build *build)
{
    size_t count = 0;
    for (const struct clc_tree_file *file = tree->source.next; file; file = file->next)
        for (const struct clc_spelling *way = file->spellings; way; way = way->next)
            count++;
    build->includes = clc_pool_new(&tree->pool, count, sizeof *build->includes);
    build->include_count = 0;
    build->folders = tree->folders;
    build->folder_count = count ? tree->folder_count : 0;
    build->searched = count && needs_search(tree);
    CLC_TRY(clc_pool_status(&tree->pool));
    for (const struct clc_tree_file *file = tree->source.next; file; file = file->next) {
        for (const struct clc_spelling *way = file->spellings; way; way = way->next) {
            struct clc_text text;
            CLC_TRY(clc_writer_text(writer, file->text, strlen(file->text), &text));
            build->includes[build->include_count++] = (struct clc_include){
                .name = way->name, .folder = way->folder, .path = file->identity, .text = text};
        }
    }
    return clc_ok();
}
