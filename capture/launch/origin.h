/* What the app was doing when it made a launch: its operator, its line, and the arrays that its
 * arguments point into. Any thread may call these functions. */
#ifndef CLC_CAPTURE_LAUNCH_ORIGIN_H
#define CLC_CAPTURE_LAUNCH_ORIGIN_H

#include "capture/launch/launch.h"
#include "capture/memory/labels.h"

struct origin {
    const char *operation, *place; /* they outlast the process's launches; may be NULL */
    uint64_t stack;
    /* The operator's own arrays, which go before any label. They may be views of one another. */
    struct array *operands;
    size_t operand_count;
    /* If not 0, its only other arrays are those whose `born` is at least this. */
    uint64_t began;
};

/* The host's language registers here, and describes the calling thread. Its memory may come from
 * the launch's arena. */
extern void (*_Atomic launch_find_origin)(struct launch *launch, struct origin *origin);

/* Puts all that in the record of a launch whose arguments are set. The engine does so for one whose
 * `operation` is still NULL when it is run. */
void launch_take_origin(struct launch *launch);

#endif
