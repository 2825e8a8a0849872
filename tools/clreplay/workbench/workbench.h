/* What clreplay does besides replaying: measure, edit, check, tune and compare devices.
 * One thread at a time. Functions run in the command's own process unless they say otherwise. */
#ifndef CLC_TOOLS_CLREPLAY_WORKBENCH_WORKBENCH_H
#define CLC_TOOLS_CLREPLAY_WORKBENCH_WORKBENCH_H

#include "base/text/json.h"
#include "replay/engine/job.h"
#include "replay/worker/worker.h"
#include "tools/clreplay/outcome.h"
#include "tools/common/comparison.h"
#include "tools/common/selection.h"
#include "tools/common/tool.h"

struct workbench;

struct workbench_options {
    bool profile, cold, list_counters;
    uint64_t runs, bytes;
    double budget;
    const char *counters, *csv;

    const char *source, *build_options, *added_options, *local, *global;
    struct clc_option_list defines, arguments;
    bool watch;

    bool check;
    const char *tune, *resume;
};

/* The struct of each group is the same struct workbench_options. */
extern const struct clc_option_group workbench_measure_options;
extern const struct clc_option_group workbench_edit_options;
extern const struct clc_option_group workbench_tune_options;

/* What the rest of the command line came to. All that it points to outlives the workbench. */
struct workbench_setup {
    struct clc_invocation *invocation; /* its exit code is raised by what the workbench finds */
    const struct workbench_options *options;
    struct clc_capture *capture;
    const struct clc_selection *selection;
    struct clc_option_list devices; /* every --device */
    struct clc_session_options session;
    struct clc_worker_options worker; /* without handlers */
    const struct clc_comparison_options *comparison;
    struct clc_comparer *comparer;
    bool json;
    /* The ordinary replay of the selection, from opening its worker to printing its last line. */
    clc_status (*replay)(void *context, struct workbench *workbench);
    void *context;
};

/* For --list-counters, which needs no capture. */
CLC_CHECKED clc_status workbench_list_counters(bool json);

/* Does what the options ask for. It calls `setup->replay` once, or after each save for --watch, or
 * not at all for --tune and for several devices. That replay calls the functions below. */
CLC_CHECKED clc_status workbench_run(const struct workbench_setup *setup);

/* In the worker, in place of clc_job_prepare(): makes the job with the user's changes. Free it
 * before the next call. */
CLC_CHECKED clc_status workbench_prepare(struct workbench *workbench, struct clc_session *session,
                                         const struct clc_launch_view *view, struct clc_job **job);
/* In the worker, once the job has run and its outputs are no longer needed: measures and checks it.
 * The outcome gains its workbench part, and the median as its time. A failure is the launch's. */
CLC_CHECKED clc_status workbench_examine(struct workbench *workbench, struct clc_session *session,
                                         struct clc_job *job, struct outcome *outcome);
/* Presents those bytes, which need not be aligned: as members of the launch's open object, or,
 * where `json` is NULL, as indented lines under the launch's line. `view` may be brief. */
CLC_CHECKED clc_status workbench_report(struct workbench *workbench,
                                        const struct clc_launch_view *view, struct clc_bytes result,
                                        struct clc_json *json);
/* The first of their findings in words, or NULL. The text lasts as a status message does. */
const char *workbench_finding(const struct workbench *workbench, const struct clc_launch_view *view,
                              struct clc_bytes result);
/* Whether every launch has times to show. `workbench` may be NULL. */
bool workbench_profiles(const struct workbench *workbench);
/* After the last launch: members of the open top object, or a table by kernel. */
CLC_CHECKED clc_status workbench_summarize(struct workbench *workbench, struct clc_json *json);

#endif
