#include "replay/workbench/tune/junk.h"

#include "format/data/array.h"
#include "replay/workbench/check.h"
#include "replay/workbench/reach.h"

#include <stdlib.h>
#include <string.h>

/* As a half, a float or a double, it is finite and well away from 0. */
#define JUNK 0x42

bool clc_junk_suits(const struct clc_launch_view *view, size_t argument)
{
    const struct clc_argument *recorded = &view->launch.arguments[argument];
    return clc_argument_has_memory(recorded) && recorded->size &&
           !clc_argument_read_only(view, argument);
}

/* Reads the argument as it was recorded or, given `start`, as a run from there leaves it. */
static clc_status read_argument(struct clc_session *session, const struct clc_launch_view *view,
                                size_t index, const uint8_t *start, uint8_t *data)
{
    const struct clc_argument *argument = &view->launch.arguments[index];
    struct clc_argument_override override = {index, {start, argument->size}};
    struct clc_overrides overrides = {
        .arguments = &override, .argument_count = start != NULL, .guard_bytes = CLC_GUARD_BYTES};
    struct clc_job *job = NULL;
    uint64_t ns;
    clc_status status;
    CLC_TRY_CLEANUP(clc_job_prepare(session, view, &overrides, &job));
    clc_job_silence(job);
    CLC_TRY_CLEANUP(clc_job_restore(job));
    if (start) {
        CLC_TRY_CLEANUP(clc_job_run(job, &ns));
        clc_job_distrust(job);
    }
    status = clc_job_read(job, argument->allocation, argument->offset, argument->size, data);
cleanup:
    clc_job_free(job);
    return status;
}

clc_status clc_junk_make(struct clc_session *session, const struct clc_launch_view *view,
                         size_t argument, struct clc_buffer *bytes)
{
    size_t size = view->launch.arguments[argument].size;
    uint8_t *input = clc_buffer_room(bytes, size);
    uint8_t *output = input ? malloc(size) : NULL;
    if (!output)
        return clc_no_memory();
    clc_status status;
    memset(input, JUNK, size);
    CLC_TRY_CLEANUP(read_argument(session, view, argument, input, output));
    CLC_TRY_CLEANUP(read_argument(session, view, argument, NULL, input));
    for (size_t i = 0; i < size; i++) {
        if (output[i] != JUNK) {
            input[i] = JUNK;
            bytes->size = size;
        }
    }
    if (!bytes->size)
        status = clc_fail(CLC_NOT_FOUND, "the launch does not write argument %zu", argument);
cleanup:
    free(output);
    return status;
}
