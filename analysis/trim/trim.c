#include "analysis/trim/trim.h"

#include "analysis/diff/lineup.h"
#include "analysis/trim/results_file.h"
#include "base/dictionary.h"
#include "base/text/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct trim {
    struct clc_capture *capture;
    const struct clc_selection *selection;
    struct clc_copy_plan *plan;
    const char *path;
    struct clc_trimmed *result;
    unsigned next_process;
    struct clc_reader *reader;
    struct clc_copier *copier;
    struct clc_launch_view earlier;
    struct clc_dictionary namesakes; /* of uint64_t: the launches of each kernel */
    uint64_t state_from, state_to;   /* the ids that were searched for launches that left state */
};

static bool is_golden(const struct clc_copy_plan *plan)
{
    return strcmp(plan->derived, "golden") == 0;
}

/* A launch that uses program-scope variables or a pipe replays only after those that filled them.
 */
static clc_status keep_state(struct trim *trim, const struct clc_launch *launch)
{
    uint64_t id = launch->state_since;
    if (id >= trim->state_from && id < trim->state_to)
        id = trim->state_to;
    else
        trim->state_from = id;
    for (; clc_reader_next_id(trim->reader, CLC_RECORD_LAUNCH, id, &id) && id < launch->id; id++) {
        CLC_TRY(clc_launch_load(trim->reader, id, &trim->earlier));
        if (trim->earlier.launch.stateful)
            CLC_TRY(clc_copy_launch(trim->copier, &trim->earlier, NULL));
    }
    trim->state_to = launch->id;
    return clc_ok();
}

static clc_status end_process(struct trim *trim)
{
    struct clc_copier *copier = trim->copier;
    if (copier)
        CLC_TRY(clc_copy_results(copier));
    trim->copier = NULL;
    trim->state_from = trim->state_to = 0;
    clc_dictionary_free(&trim->namesakes);
    return clc_copier_close(copier);
}

static bool selects_all(const struct clc_selection *selection)
{
    return !selection->kernel && !selection->range && !selection->distinct &&
           selection->shard_count <= 1;
}

static clc_status count_namesakes(struct trim *trim)
{
    for (uint64_t id = 0; clc_reader_next_id(trim->reader, CLC_RECORD_LAUNCH, id, &id); id++) {
        if (clc_failed(clc_launch_load_brief(trim->reader, id, &trim->earlier)))
            continue;
        const char *name = trim->earlier.kernel.name;
        uint64_t *count = clc_dictionary_add(&trim->namesakes, name, strlen(name));
        if (!count)
            return clc_no_memory();
        ++*count;
    }
    return clc_ok();
}

static clc_status start_process(struct trim *trim, unsigned number)
{
    CLC_TRY(end_process(trim));
    CLC_TRY(clc_capture_process(trim->capture, number, &trim->reader));
    bool whole = !is_excerpt(trim->reader);
    if (clc_stream_is_cut(clc_reader_info(trim->reader)) && is_golden(trim->plan))
        return clc_fail(CLC_INVALID, "a golden stands for a whole run, and --keep-last has dropped "
                                     "some of this one; trim it without --golden");
    trim->plan->all_launches = selects_all(trim->selection) && whole;
    trim->next_process = number + 1;
    if (whole)
        CLC_TRY(count_namesakes(trim));
    return clc_copier_open(trim->reader, trim->path, trim->plan, &trim->copier);
}

/* A copy has what every process got back, even one with no launch in it. */
static clc_status pass_processes(struct trim *trim, unsigned end)
{
    while (!trim->selection->one_process && trim->next_process < end)
        CLC_TRY(start_process(trim, trim->next_process));
    return end_process(trim);
}

static clc_status keep(struct trim *trim, struct clc_walk *walk)
{
    struct clc_launch_view *view = &walk->view;
    if (walk->reader != trim->reader) {
        CLC_TRY(pass_processes(trim, walk->process));
        CLC_TRY(start_process(trim, walk->process));
    }
    CLC_TRY(clc_launch_load(walk->reader, walk->id, view));
    struct clc_prospect prospect = clc_launch_prospect(walk->reader, view);
    if ((prospect.reason || prospect.recomputed) && trim->result->unreplayable++ == 0)
        snprintf(trim->result->reason, sizeof trim->result->reason, "launch %" PRIu64 ": %s",
                 walk->id,
                 prospect.reason ? prospect.reason
                                 : "the capture saved only uploads; 'clreplay -o' on it saves a "
                                   "launch with its inputs");
    if (view->launch.stateful)
        CLC_TRY(keep_state(trim, &view->launch));
    const uint64_t *namesakes =
        clc_dictionary_find(&trim->namesakes, view->kernel.name, strlen(view->kernel.name));
    if (namesakes)
        view->launch.namesakes = *namesakes;
    trim->result->kept++;
    return clc_copy_launch(trim->copier, view, NULL);
}

static clc_status keep_all(struct trim *trim)
{
    struct clc_walk walk = {.capture = trim->capture, .selection = trim->selection};
    struct clc_progress progress = {.what = "Trimming", .unit = "launches"};
    clc_status status = clc_ok();
    while (!clc_failed(status) && clc_walk_next(&walk)) {
        status = keep(trim, &walk);
        clc_progress_add(&progress, 1);
    }
    clc_progress_end(&progress);
    char message[1024];
    snprintf(message, sizeof message, "%s", status.message);
    clc_status walked = clc_walk_end(&walk);
    return clc_failed(status) ? clc_fail(status.code, "%s", message) : walked;
}

static clc_status write_copy(struct trim *trim)
{
    if (is_golden(trim->plan) && clc_capture_missed_process(trim->capture))
        return clc_fail(CLC_INVALID, "a process is missing from the capture; record it again");
    CLC_TRY(clc_copy_create(trim->path, trim->capture, trim->plan));
    CLC_TRY(keep_all(trim));
    CLC_TRY(pass_processes(trim, clc_capture_process_count(trim->capture)));
    CLC_TRY(clc_capture_finish(trim->path, NULL));
    return is_golden(trim->plan) ? clc_golden_write_results(trim->path) : clc_ok();
}

clc_status clc_trim(struct clc_capture *capture, const struct clc_selection *selection,
                    struct clc_copy_plan *plan, const char *path, struct clc_trimmed *result)
{
    struct trim trim = {capture, selection, plan,
                        path,    result,    .namesakes.value_size = sizeof(uint64_t)};
    *result = (struct clc_trimmed){0};
    clc_status status = write_copy(&trim);
    clc_ignore(clc_copier_close(trim.copier));
    clc_dictionary_free(&trim.namesakes);
    clc_launch_free(&trim.earlier);
    return status;
}
