/* A mistyped macro changes nothing, and the same kernel would be timed against itself. */
#include "format/source/text.h"
#include "tools/clreplay/workbench/state.h"
#include "tools/common/terminal.h"

#include <ctype.h>
#include <string.h>

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; *at && (at = strstr(at, word)); at++) {
        bool starts = at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        if (starts && clc_identifier_length(at) == strlen(word))
            return true;
    }
    return false;
}

static bool file_may_use(struct clc_reader *reader, const struct clc_text *file, const char *name,
                         struct clc_arena *arena)
{
    const char *text;
    return clc_failed(clc_reader_text(reader, file, arena, &text)) || has_word(text, name);
}

static bool build_may_use(const struct clc_edits *edits, const struct clc_walk *walk,
                          const char *name, struct clc_arena *arena)
{
    struct clc_build build;
    if (clc_failed(clc_reader_find(walk->reader, CLC_RECORD_BUILD, walk->view.kernel.build, arena,
                                   &build)) ||
        build.origin != CLC_ORIGIN_SOURCE ||
        strstr(edits->options ? edits->options : build.options, name))
        return true;
    if (edits->source)
        return has_word(edits->source, name) || has_word(edits->source, "include");
    for (size_t i = 0; i < build.include_count; i++)
        if (file_may_use(walk->reader, &build.includes[i].text, name, arena))
            return true;
    return file_may_use(walk->reader, &build.source, name, arena);
}

void workbench_warn_of_unused_macro(const struct workbench *workbench, const char *define)
{
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)clc_identifier_length(define), define);
    struct clc_selection selection = *workbench->setup->selection;
    selection.distinct = true;
    selection.shard_count = 0;
    struct clc_walk walk = {.capture = workbench->setup->capture, .selection = &selection};
    struct clc_arena arena = {0};
    bool used = false;
    while (!used && clc_walk_next(&walk)) {
        clc_arena_reset(&arena);
        used = build_may_use(&workbench->edits, &walk, name, &arena);
    }
    clc_arena_free(&arena);
    if (!clc_failed(clc_walk_end(&walk)) && !used && *name)
        clc_print_warning("the source never names the macro %s; check its spelling", name);
}
