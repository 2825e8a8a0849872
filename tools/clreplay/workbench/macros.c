/* A mistyped macro changes nothing, and the same kernel would be timed against itself. */
#include "analysis/source/units.h"
#include "base/source/text.h"
#include "tools/clreplay/workbench.h"

/* A program that cannot be read fails later, with its own reason. */
static bool launch_may_use(const struct clc_edits *edits, const struct clc_walk *walk,
                           const char *define)
{
    struct clc_source_edits all = edits->program;
    const struct clc_kernel *kernel = &walk->view.kernel;
    bool used = true;
    return clc_failed(clc_source_edits_aim(walk->reader, kernel->build, kernel->name, &all)) ||
           clc_failed(clc_source_may_use(walk->reader, kernel->build, &all, define, &used)) || used;
}

clc_status workbench_check_macro(const struct workbench *workbench, const char *define)
{
    struct clc_selection selection = workbench->clreplay->selection;
    selection.distinct = true;
    selection.shard_count = 0;
    struct clc_walk walk = {.capture = workbench->clreplay->capture, .selection = &selection};
    int length = (int)clc_identifier_length(define);
    bool used = !length;
    while (!used && clc_walk_next(&walk))
        used = launch_may_use(&workbench->edits, &walk, define);
    CLC_TRY(clc_walk_end(&walk));
    if (used)
        return clc_ok();
    return clc_fail(CLC_INVALID, "the source never uses the macro %.*s; check its spelling", length,
                    define);
}
