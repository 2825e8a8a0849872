/* A launch whose source, range and memory can be changed, and that can be written as a capture. */
#include "replay/reduce/probe.h"

#include <stdlib.h>

/* Program-scope variables and pipes are filled by running the launches that filled them. */
static clc_status copy_history(const struct clc_specimen *specimen, struct clc_copier *copier,
                               const struct clc_copy_changes *changes)
{
    const struct clc_launch *launch = &specimen->view->launch;
    struct clc_launch_view earlier = {0};
    struct clc_copy_changes program = {.source = changes->source};
    clc_status status = clc_ok();
    for (uint64_t id = launch->state_since;
         launch->stateful && clc_reader_next_id(specimen->reader, CLC_RECORD_LAUNCH, id, &id) &&
         id < launch->id;
         id++) {
        CLC_TRY_CLEANUP(clc_launch_load(specimen->reader, id, &earlier));
        if (earlier.launch.stateful)
            CLC_TRY_CLEANUP(clc_copy_launch(
                copier, &earlier,
                earlier.kernel.build == specimen->view->kernel.build ? &program : NULL));
    }
cleanup:
    clc_launch_free(&earlier);
    return status;
}

clc_status clc_specimen_write(struct clc_specimen *specimen, const char *path,
                              struct clc_copy_report *report)
{
    struct clc_launch_view view = *specimen->view;
    struct clc_memory_source before = clc_mirror_source(&specimen->before), after;
    struct clc_copy_changes changes = {.before = &before,
                                       .chosen_inputs = true,
                                       .printed = &specimen->printed,
                                       .source = specimen->source};
    if (specimen->after) {
        after = clc_mirror_source(specimen->after);
        changes.after = &after;
    }
    view.has_outputs = view.finished = false;
    view.unchecked = "it did not finish when it was reduced";
    /* Every byte is now one that was chosen. */
    if (!(view.memory = calloc(view.memory_count + 1, sizeof *view.memory)))
        return clc_no_memory();
    for (size_t i = 0; i < view.memory_count; i++)
        view.memory[i].allocation = specimen->view->memory[i].allocation;
    struct clc_copier *copier = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_capture_create(path, &(struct clc_run){.ending = ""}));
    CLC_TRY_CLEANUP(clc_copier_open(specimen->reader, path,
                                    &(struct clc_copy_plan){.derived = "replay", .report = report},
                                    &copier));
    CLC_TRY_CLEANUP(copy_history(specimen, copier, &changes));
    CLC_TRY_CLEANUP(clc_copy_launch(copier, &view, &changes));
    status = clc_copier_close(copier);
    copier = NULL;
    if (!clc_failed(status))
        status = clc_capture_finish(path, NULL);
cleanup:
    clc_ignore(clc_copier_close(copier));
    free(view.memory);
    return status;
}
