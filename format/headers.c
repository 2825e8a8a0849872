#include "format/headers.h"

#include <string.h>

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
    CLC_TRY(clc_pool_status(&tree->pool));
    for (const struct clc_tree_file *file = tree->source.next; file; file = file->next) {
        struct clc_text text;
        CLC_TRY(clc_writer_text(writer, file->text, strlen(file->text), &text));
        for (const struct clc_spelling *way = file->spellings; way; way = way->next)
            build->includes[build->include_count++] = (struct clc_include){
                .name = way->name, .folder = way->folder, .path = file->identity, .text = text};
    }
    return clc_ok();
}
