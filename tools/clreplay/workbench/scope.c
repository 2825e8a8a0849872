/* Which program a --source belongs to, and which files of the user's it takes in. */
#include "analysis/source/units.h"
#include "base/source/signature.h"
#include "base/source/text.h"
#include "replay/engine/user_file.h"
#include "tools/clreplay/workbench.h"

#include <string.h>

/* The source that an edit of this kernel replaces. Its size is 0 where there is none. */
static struct clc_build unit_of(struct clc_reader *reader, const struct clc_kernel *kernel,
                                struct clc_arena *arena)
{
    struct clc_source_edits aim = {0};
    struct clc_build build;
    if (clc_failed(clc_reader_find(reader, CLC_RECORD_BUILD, kernel->build, arena, &build)) ||
        (build.input_count &&
         (clc_failed(clc_source_edits_aim(reader, kernel->build, kernel->name, &aim)) ||
          clc_failed(clc_reader_find(reader, CLC_RECORD_BUILD, aim.unit, arena, &build)))))
        return (struct clc_build){0};
    return build;
}

static bool names_kernel(const struct clc_source_edits *edits, const struct clc_kernel *kernel)
{
    const char *symbol = *kernel->symbol ? kernel->symbol : kernel->name;
    if (edits->binary.size)
        return memmem(edits->binary.data, edits->binary.size, symbol, strlen(symbol) + 1);
    return clc_text_names_kernel(edits->source, kernel->name) ||
           clc_text_names_kernel(edits->source, symbol);
}

/* Marks each three tokens in a row with `side`. */
static void add_phrases(const char *text, uint8_t side, struct clc_dictionary *phrases)
{
    struct clc_hash latest[3] = {0};
    for (text = clc_skip_space(text); *text; text = clc_next_token(text)) {
        memmove(latest, latest + 1, 2 * sizeof *latest);
        latest[2] = clc_hash_bytes(text, clc_token_length(text));
        uint8_t *sides = clc_dictionary_add(phrases, latest, sizeof latest);
        if (sides)
            *sides |= side;
    }
}

/* The share of their phrases that both have. */
static double likeness(const char *a, const char *b)
{
    struct clc_dictionary phrases = {.value_size = 1};
    size_t shared = 0;
    add_phrases(a, 1, &phrases);
    add_phrases(b, 2, &phrases);
    for (size_t i = 0; i < phrases.count; i++)
        shared += *(uint8_t *)clc_dictionary_at(&phrases, i) == 3;
    double share = (double)shared / (double)(phrases.count + 1);
    clc_dictionary_free(&phrases);
    return share;
}

static struct clc_selection each_kernel(const struct workbench *workbench)
{
    struct clc_selection selection = workbench->clreplay->selection;
    selection.distinct = true;
    selection.shard_count = 0;
    return selection;
}

void workbench_find_scope(struct workbench *workbench)
{
    const struct clc_source_edits *edits = &workbench->edits.program;
    struct clc_selection selection = each_kernel(workbench);
    struct clc_walk walk = {.capture = workbench->clreplay->capture, .selection = &selection};
    struct clc_arena arena = {0};
    double best = 0;
    workbench->scoped = false;
    while (edits->source_path && !selection.kernel && clc_walk_next(&walk)) {
        clc_arena_reset(&arena);
        struct clc_build build = unit_of(walk.reader, &walk.view.kernel, &arena);
        struct clc_tree tree;
        double score = names_kernel(edits, &walk.view.kernel);
        if (edits->source && build.source.size &&
            !clc_failed(clc_tree_load(walk.reader, &build, NULL, &arena, &tree)))
            score += likeness(edits->source, tree.source.text);
        if (score <= best)
            continue;
        best = score;
        workbench->scoped = true;
        workbench->scope = build.source;
    }
    /* The replay itself reports a selection that cannot be walked. */
    clc_ignore(clc_walk_end(&walk));
    clc_arena_free(&arena);
}

const struct clc_edits *workbench_edits_for(const struct workbench *workbench,
                                            struct clc_reader *reader,
                                            const struct clc_launch_view *view)
{
    static const struct clc_edits none;
    if (!workbench->scoped)
        return &workbench->edits;
    struct clc_arena arena = {0};
    struct clc_text source = unit_of(reader, &view->kernel, &arena).source;
    clc_arena_free(&arena);
    bool belongs = source.size && workbench->scope.size
                       ? clc_hash_equal(source.hash, workbench->scope.hash)
                       : names_kernel(&workbench->edits.program, &view->kernel);
    return belongs ? &workbench->edits : &none;
}

void workbench_list_headers(const struct workbench *workbench, struct clc_buffer *paths)
{
    struct clc_source_edits edits = workbench->edits.program;
    struct clc_selection selection = each_kernel(workbench);
    struct clc_walk walk = {.capture = workbench->clreplay->capture, .selection = &selection};
    struct clc_dictionary seen = {.value_size = 1};
    struct clc_arena own = {0}, arena = {0};
    bool readable =
        !edits.source_path ||
        !clc_failed(clc_read_source(edits.source_path, &own, &edits.source, &edits.binary));
    while (readable && clc_source_is_edited(&edits) && clc_walk_next(&walk)) {
        clc_arena_reset(&arena);
        struct clc_build build = unit_of(walk.reader, &walk.view.kernel, &arena);
        struct clc_tree tree;
        uint8_t *done = clc_dictionary_add(&seen, &build.source, sizeof build.source);
        edits.unit = build.id;
        if (!done || *done || !build.id ||
            clc_failed(clc_tree_load(walk.reader, &build, &edits, &arena, &tree)))
            continue;
        *done = true;
        for (const struct clc_tree_file *file = tree.source.next; file; file = file->next)
            if (file->origin)
                clc_buffer_append(paths, file->origin, strlen(file->origin) + 1);
    }
    clc_ignore(clc_walk_end(&walk));
    clc_dictionary_free(&seen);
    clc_arena_free(&arena);
    clc_arena_free(&own);
}
