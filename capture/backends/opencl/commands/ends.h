/* Reads from a command's arguments which bytes it names. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_ENDS_H
#define CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_ENDS_H

#include "capture/backends/opencl/objects/objects.h"

/* What a command reads or writes. */
struct end {
    struct view view; /* its allocation is held */
    const struct memory *memory;
    uint64_t offset; /* of the view in its allocation, without the origin of a box */
};

/* The source or the target of an enqueue, without its extent. */
struct end end_find(struct api_call *call, struct context *context, bool is_target);
/* The same for the host memory of a read, which has an allocation if it is SVM or USM. */
struct end end_at(struct context *context, void *pointer);

/* The rest is only for arguments that the driver has accepted. */
void end_measure(struct end *end, struct api_call *call, bool is_target, uint64_t bytes);
/* Where the call's bytes lie in host memory. */
struct host_region end_host_side(const struct end *end, struct api_call *call, void *start);

#endif
