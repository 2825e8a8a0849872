/* Which memory each argument of a launch stands for, and each pointer inside one. In a pool, many
 * arrays share one allocation, so this is the one place that says where an array ends.
 * clc_argument_type() gives its type. All of it lasts as long as the view. Any thread. */
#ifndef CLC_ANALYSIS_DATA_OPERAND_H
#define CLC_ANALYSIS_DATA_OPERAND_H

#include "analysis/data/shape.h"
#include "format/launch.h"
#include "format/record/label.h"

#include <string.h>

struct clc_launch_operand {
    char id[48]; /* "2", or "2+16" for a pointer inside argument 2 */
    const struct clc_argument *argument;
    const struct clc_launch_memory *memory; /* NULL where it has none; then the rest is 0 */
    const struct clc_label *label;          /* the array that it points into, or NULL */
    /* In bytes of the allocation. */
    struct clc_span shown; /* from where it points to the end of its label, or else of its view */
    struct clc_span typed; /* what has its type: never another pointer's part of a pool */
    struct clc_shape
        shape; /* of `shown`, in items, if that is dense and in C's order; else no sizes */
};

/* `index` is below the view's `operand_count`. */
struct clc_launch_operand clc_operand(const struct clc_launch_view *view, size_t index);
/* Its `shown` bytes, and those before them where it points to the first item of a reversed view. */
struct clc_span clc_operand_whole(const struct clc_launch_operand *operand);
/* The operand whose type a byte has, or -1. Of several, it is one that may write. */
int clc_operand_at(const struct clc_launch_view *view, uint64_t allocation, uint64_t offset);

/* Whether an operand's name is INDEX+OFFSET, which then stands in for its index. */
static inline bool clc_names_inner_pointer(const char *name)
{
    return (*name >= '0' && *name <= '9') || strncmp(name, "texture-", 8) == 0 ||
           strncmp(name, "surface-", 8) == 0;
}

/* Whether the app's allocations are to be taken for pools of arrays. */
static inline bool clc_launch_uses_pools(const struct clc_launch *launch)
{
    return launch->domain == CLC_DOMAIN_CUDA;
}

/* Whether an argument is a buffer, an image or a pointer into a known allocation. */
bool clc_argument_has_memory(const struct clc_argument *argument);

/* The bytes of its allocation that an argument may use. A pointer reaches all of them: up to the
 * next argument that points there, and from the start if it is the lowest. A brief view will do. */
struct clc_span clc_argument_reach(const struct clc_launch *launch,
                                   const struct clc_argument *argument);

#endif
