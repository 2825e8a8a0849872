#include "analysis/source/units.h"

#include "analysis/source/defines.h"

#include <string.h>

#define MAX_UNITS 4096

struct visit {
    struct clc_reader *reader;
    const struct clc_source_edits *edits;
    const char *name;
    uint64_t first, found; /* the first source, and the first that may use the name */
};

/* Breadth first. The limit also ends the walk through a damaged capture. */
static clc_status find_name(struct visit *visit, uint64_t id)
{
    struct clc_buffer ids = {0};
    struct clc_arena arena = {0};
    clc_status status;
    clc_buffer_append(&ids, &id, sizeof id);
    for (size_t i = 0; i < ids.size / sizeof id && !visit->found; i++) {
        struct clc_build build;
        struct clc_tree tree;
        if (ids.size / sizeof id > MAX_UNITS)
            CLC_TRY_CLEANUP(clc_fail(CLC_UNSUPPORTED, "its program is linked from too many units"));
        memcpy(&id, ids.data + i * sizeof id, sizeof id);
        clc_arena_reset(&arena);
        CLC_TRY_CLEANUP(clc_reader_find(visit->reader, CLC_RECORD_BUILD, id, &arena, &build));
        clc_buffer_append(&ids, build.inputs, build.input_count * sizeof id);
        CLC_TRY_CLEANUP(clc_tree_load(visit->reader, &build, visit->edits, &arena, &tree));
        if ((build.origin == CLC_ORIGIN_SOURCE || build.source.size) && !visit->first)
            visit->first = id;
        if (*tree.source.text && clc_tree_may_use(&tree, visit->name))
            visit->found = id;
    }
    status = clc_buffer_status(&ids);
cleanup:
    clc_buffer_free(&ids);
    clc_arena_free(&arena);
    return status;
}

clc_status clc_source_edits_aim(struct clc_reader *reader, uint64_t build, const char *kernel,
                                struct clc_source_edits *edits)
{
    struct visit visit = {.reader = reader, .name = kernel};
    CLC_TRY(find_name(&visit, build));
    edits->unit = visit.found ? visit.found : visit.first ? visit.first : build;
    if (edits->define_count && !edits->source && !visit.first)
        return clc_fail(CLC_INVALID, "-D cannot change a program that the app did not build from "
                                     "source; give one with --source");
    return clc_ok();
}

clc_status clc_source_may_use(struct clc_reader *reader, uint64_t build,
                              const struct clc_source_edits *edits, const char *macro, bool *used)
{
    struct visit visit = {.reader = reader, .edits = edits, .name = macro};
    CLC_TRY(find_name(&visit, build));
    *used = visit.found || (!visit.first && !edits->source);
    return clc_ok();
}
