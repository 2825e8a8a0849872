/* What clreplay does besides replaying: measure, edit, check, tune and compare devices.
 * One thread at a time. Functions run in the command's own process unless they say otherwise. */
#ifndef CLC_TOOLS_CLREPLAY_WORKBENCH_H
#define CLC_TOOLS_CLREPLAY_WORKBENCH_H

#include "base/dictionary.h"
#include "base/text/human.h"
#include "replay/workbench/check.h"
#include "replay/workbench/hot.h"
#include "replay/workbench/measure.h"
#include "replay/workbench/variant.h"
#include "tools/clreplay/clreplay.h"
#include "tools/clreplay/outcome.h"
#include "tools/common/output.h"

/* The struct of each group is the same struct workbench_options. */
extern const struct clc_option_group workbench_measure_options;
extern const struct clc_option_group workbench_edit_options;
extern const struct clc_option_group workbench_tune_options;

/* Zero-initialise it. One that was not opened takes no rows. */
struct counter_table {
    struct clc_output folder, file;
};

struct workbench {
    struct clreplay *clreplay;
    const struct workbench_options *options;
    struct clc_edits edits;
    bool scoped; /* the edits are only for the program that has this source: */
    struct clc_text scope;
    bool profile;
    bool detailed; /* few enough launches to show all about each */
    struct clc_measure_options measure;
    struct clc_variant variant; /* of the worker's current job */
    struct clc_dictionary kernels;
    struct counter_table counter_table;
    struct clc_arena arena;
};

/* What a worker found out about one launch. Its runs, then its findings, follow it. */
struct examination {
    unsigned process;
    bool profiled;
    struct clc_measurement measurement;
    struct clc_resources resources;
    struct clc_hot_spots hot; /* all 0 unless they were looked for */
    size_t run_count;
    uint64_t checked_runs; /* 0 without --check */
    uint64_t untyped;      /* arguments that it could not check for NaN */
    bool unsettled;        /* as in clc_check_options */
    size_t finding_count;
    const char *discrepancy; /* why the recorded time is far from this one, as static text */
    bool edited, matched;
    unsigned checks;
    char buffers[2048]; /* lines on those that the user added or resized */
};

/* The same, unpacked. Free `storage` in any case. */
struct examined {
    struct examination facts;
    const struct clc_timed_run *runs;
    const struct clc_finding *findings;
    struct clc_buffer storage;
};

/* Also raises the exit code for a finding. An empty result gives all zero. */
CLC_CHECKED clc_status workbench_unpack(const struct workbench *workbench, struct clc_bytes result,
                                        struct examined *examined);

/* Fails if no selected launch's source uses it. `define` is NAME or NAME=VALUE. */
CLC_CHECKED clc_status workbench_check_macro(const struct workbench *workbench, const char *define);

/* Without --kernel, a --source is for the one program that it is most like. Other launches get no
 * edits. The view may be brief. */
void workbench_find_scope(struct workbench *workbench);
const struct clc_edits *workbench_edits_for(const struct workbench *workbench,
                                            struct clc_reader *reader,
                                            const struct clc_launch_view *view);
/* Appends the path of each header on the disk that a build would read now, and a NUL. */
void workbench_list_headers(const struct workbench *workbench, struct clc_buffer *paths);

/* The other modes. */
CLC_CHECKED clc_status clreplay_trace(const struct workbench *workbench);
CLC_CHECKED clc_status workbench_tune(struct workbench *workbench);
CLC_CHECKED clc_status workbench_compare_devices(struct workbench *workbench);
/* Calls `run` now and after each save, until a signal ends the process. */
CLC_CHECKED clc_status workbench_watch(struct workbench *workbench,
                                       clc_status (*run)(struct workbench *workbench));

/* The table by kernel. */
CLC_CHECKED clc_status kernels_add(struct clc_dictionary *kernels,
                                   const struct clc_launch_view *view,
                                   const struct examination *facts);
CLC_CHECKED clc_status kernels_print(struct clc_dictionary *kernels, struct clc_json *json);

CLC_CHECKED clc_status counter_table_open(struct counter_table *table, const char *folder);
CLC_CHECKED clc_status counter_table_add(struct workbench *workbench,
                                         const struct clc_launch_view *view,
                                         const struct examination *facts);
CLC_CHECKED clc_status counter_table_commit(struct counter_table *table);
void counter_table_close(struct counter_table *table);

/* For --write-kernel, once the launch has matched. */
CLC_CHECKED clc_status workbench_write_kernel(const struct workbench *workbench);

/* For --list-counters, which needs no capture. */
CLC_CHECKED clc_status workbench_list_counters(bool json);

/* Does what the options ask for. It calls clreplay_launches() once, or after each save for --watch,
 * or not at all for --tune and for several devices. That replay calls the functions below. */
CLC_CHECKED clc_status workbench_run(struct clreplay *clreplay);
CLC_CHECKED clc_status clreplay_launches(struct workbench *workbench);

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

/* What was measured and found for one launch: as indented lines, or into the open JSON object. */
void profile_as_text(const struct workbench *workbench, const struct clc_launch_view *view,
                     const struct examination *facts);
void profile_as_json(const struct workbench *workbench, const struct clc_launch_view *view,
                     const struct examined *examined, struct clc_json *json);
void findings_as_text(const struct clc_launch_view *view, const struct examined *examined);
void findings_as_json(const struct clc_launch_view *view, const struct examined *examined,
                      struct clc_json *json);

/* The same for a changed launch. The first is for the worker. */
CLC_CHECKED clc_status edited_describe(struct clc_job *job, struct examination *facts);
void edited_as_text(const struct workbench *workbench, const struct examination *facts);
void edited_as_json(const struct examination *facts, struct clc_json *json);

/* Pieces of these. */
struct clc_human human_ns(double ns);
void times_as_text(const char *label, const struct clc_summary *times);
void speedup_as_text(const struct clc_summary *speedup);
void times_as_json(const struct clc_summary *times, struct clc_json *json);
void speedup_as_json(const struct clc_summary *speedup, struct clc_json *json);

#endif
