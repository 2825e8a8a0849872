/* clinspect trim: a capture of some launches, with only what they need. */
#include "format/copy.h"
#include "format/text/human.h"
#include "format/text/json.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/output.h"
#include "tools/common/progress.h"
#include "tools/common/terminal.h"

#include <inttypes.h>

struct trim_options {
    struct clc_selection selection;
    const char *output;
    bool json;
};

struct trim {
    struct clc_output output;
    struct clc_reader *reader;
    struct clc_copier *copier;
    struct clc_launch_view earlier;
    uint64_t state_from, state_to; /* the ids that were searched for launches that left state */
    uint64_t kept, unreplayable;
    char reason[256]; /* why the first of those cannot be replayed */
};

static bool has_stored_inputs(const struct clc_launch_view *view)
{
    for (size_t i = 0; i < view->memory_count; i++)
        if (view->memory[i].before.content.size &&
            !clc_content_stored(&view->memory[i].before.content))
            return false;
    return true;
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
    trim->copier = NULL;
    trim->state_from = trim->state_to = 0;
    return clc_copier_close(copier);
}

static clc_status keep(struct trim *trim, struct clc_walk *walk)
{
    struct clc_launch_view *view = &walk->view;
    if (walk->reader != trim->reader) {
        CLC_TRY(end_process(trim));
        trim->reader = walk->reader;
        CLC_TRY(clc_copier_open(walk->reader, trim->output.temporary, "trim", &trim->copier));
    }
    CLC_TRY(clc_launch_load(walk->reader, walk->id, view));
    if (!view->reason && !has_stored_inputs(view))
        view->reason = view->launch.reason =
            "it was trimmed from a capture that saved only uploads; 'clreplay -o' on that capture "
            "saves a launch with its inputs";
    if (view->reason && trim->unreplayable++ == 0)
        snprintf(trim->reason, sizeof trim->reason, "launch %" PRIu64 ": %s", walk->id,
                 view->reason);
    if (view->launch.stateful)
        CLC_TRY(keep_state(trim, &view->launch));
    trim->kept++;
    return clc_copy_launch(trim->copier, view, NULL);
}

static clc_status keep_all(struct trim *trim, struct clc_capture *capture,
                           const struct clc_selection *selection)
{
    struct clc_walk walk = {.capture = capture, .selection = selection};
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

static void print_result(const struct trim *trim, const struct trim_options *options)
{
    if (trim->unreplayable)
        clc_print_warning("%s cannot be replayed; %s",
                          clc_human_plural(trim->unreplayable, "launch", "launches").text,
                          trim->reason);
    if (!options->json) {
        clc_print_note("kept %s in %s", clc_human_plural(trim->kept, "launch", "launches").text,
                       options->output);
        return;
    }
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_string(&json, "path", options->output);
    clc_json_unsigned(&json, "launches", trim->kept);
    clc_json_unsigned(&json, "replayable", trim->kept - trim->unreplayable);
    clc_json_end_object(&json);
}

static clc_status run_trim(struct clc_invocation *invocation)
{
    struct trim_options *options = invocation->options;
    if (!options->output)
        return clc_fail(CLC_INVALID, "say where to put the new capture, with -o DIR");
    options->selection.saved_only = options->selection.distinct;
    struct clc_capture *capture = NULL;
    struct trim trim = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_capture_open(invocation->operands[0], &capture));
    CLC_TRY_CLEANUP(clc_require_terms(capture, &options->selection));
    CLC_TRY_CLEANUP(clc_output_new_directory(&trim.output, options->output));
    CLC_TRY_CLEANUP(clc_capture_create(trim.output.temporary, clc_capture_run(capture)));
    CLC_TRY_CLEANUP(keep_all(&trim, capture, &options->selection));
    CLC_TRY_CLEANUP(end_process(&trim));
    CLC_TRY_CLEANUP(clc_capture_finish(trim.output.temporary, NULL));
    CLC_TRY_CLEANUP(clc_output_commit(&trim.output));
    print_result(&trim, options);
cleanup:
    clc_ignore(end_process(&trim));
    clc_launch_free(&trim.earlier);
    clc_output_close(&trim.output);
    clc_capture_close(capture);
    return status;
}

static const struct clc_option output_option = {
    .name = "output",
    .letter = 'o',
    .value = "DIR",
    .help = "where to put the new capture; it must not exist, or be empty",
    .type = CLC_OPTION_PATH,
    .offset = offsetof(struct trim_options, output),
};

static const struct clc_tool trim_tool = {
    .name = "trim",
    .operands = "CAPTURE",
    .summary = "make a small capture of some launches",
    .description = "The new capture holds the chosen launches under their old ids, with only the "
                   "programs and memory that they need, and no calls. It replays, and cldiff "
                   "compares it with a whole run.",
    .examples =
        (const struct clc_example[]){
            {"clinspect trim run --kernel 42 -o bug", "one launch, to send with a bug report"},
            {"clinspect trim run --distinct -o golden", "one launch of each kernel and shape"},
            {0},
        },
    .groups =
        (const struct clc_option_use[]){
            {&(const struct clc_option_group){NULL, &output_option, 1}, 0},
            {&clc_json_option, offsetof(struct trim_options, json)},
            {&clc_launch_options, offsetof(struct trim_options, selection)},
            {&clc_distinct_option, offsetof(struct trim_options, selection)},
            {&clc_shard_option, offsetof(struct trim_options, selection)},
            {0},
        },
    .options_size = sizeof(struct trim_options),
    .min_operands = 1,
    .max_operands = 1,
    .run = run_trim,
};
CLC_SUBCOMMAND(trim_tool, 90)
