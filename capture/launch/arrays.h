/* The parts of a launch's memory whose type is known while it runs: from a label, or else from its
 * kernel's declaration. Any thread may call these functions. */
#ifndef CLC_CAPTURE_LAUNCH_ARRAYS_H
#define CLC_CAPTURE_LAUNCH_ARRAYS_H

#include "capture/launch/launch.h"
#include "format/record/label.h"
#include "format/ring/specials.h"

struct array {
    uint32_t argument, position;
    size_t memory; /* its allocation's place in the launch's reach */
    struct clc_span span;
    const struct clc_label_type *type;
    bool fresh;   /* what it holds before the launch is junk */
    bool endless; /* nothing tells where it starts or ends: it runs up to the next pointer */
};

/* They lie in the launch's arena, each once. */
size_t launch_arrays(struct launch *launch, struct array **arrays);

struct specials specials_of(const struct clc_label_type *type);

#endif
