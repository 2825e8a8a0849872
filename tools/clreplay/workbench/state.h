/* What the files of the workbench share. For the main thread, and for its copy in a worker. */
#ifndef CLC_TOOLS_CLREPLAY_WORKBENCH_STATE_H
#define CLC_TOOLS_CLREPLAY_WORKBENCH_STATE_H

#include "base/dictionary.h"
#include "replay/workbench/check.h"
#include "replay/workbench/measure.h"
#include "replay/workbench/variant.h"
#include "tools/clreplay/workbench/workbench.h"
#include "tools/common/output.h"

/* Zero-initialise it. One that was not opened takes no rows. */
struct counter_table {
    struct clc_output folder, file;
};

struct workbench {
    const struct workbench_setup *setup;
    struct clc_edits edits;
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
    size_t run_count;
    uint64_t checked_runs; /* 0 without --check */
    size_t finding_count;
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

/* The other modes. */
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

#endif
