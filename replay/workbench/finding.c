/* Puts what check.c found into words. */
#include "replay/workbench/check.h"

#include "base/text/human.h"

#include <inttypes.h>

static const char *name_memory(const struct clc_finding *finding,
                               const struct clc_launch_view *view)
{
    if (finding->argument < 0)
        return "memory that stored pointers reach";
    const char *name = clc_launch_parameter(view, (size_t)finding->argument)->name;
    if (*finding->inner)
        return clc_message("argument %s", finding->inner);
    return clc_message(*name ? "argument %d (%s)" : "argument %d%s", finding->argument, name);
}

static const char *name_fault(const struct clc_finding *finding, const char *memory)
{
    struct clc_human bytes = clc_human_plural(finding->count, "byte", "bytes");
    struct clc_human elements = clc_human_plural(finding->count, "element", "elements");
    switch (finding->kind) {
    case CLC_FINDING_OUT_OF_BOUNDS:
        return clc_message("out-of-bounds write: %s %s of %s", bytes.text,
                           finding->offset < 0 ? "before the start" : "past the end", memory);
    case CLC_FINDING_READ_ONLY:
        return clc_message("write to read-only memory: %s of %s", bytes.text, memory);
    case CLC_FINDING_UNSTABLE:
        return clc_message("results differ from run to run: %s of %s in run %" PRIu64,
                           elements.text, memory, finding->run);
    default:
        return clc_message("the launch %s %s: %s of %s",
                           finding->from_junk ? "read memory that nothing wrote, and so stored"
                                              : "introduced",
                           finding->kind == CLC_FINDING_NAN ? "NaN" : "Inf", elements.text, memory);
    }
}

const char *clc_finding_text(const struct clc_finding *finding, const struct clc_launch_view *view)
{
    return clc_message("%s, first at offset %" PRId64 " (element %" PRId64 "%s%s)",
                       name_fault(finding, name_memory(finding, view)), finding->offset,
                       finding->index, *finding->element ? ", " : "", finding->element);
}
