/* The options of clreplay, and what its modes start from. For the main thread. */
#ifndef CLC_TOOLS_CLREPLAY_CLREPLAY_H
#define CLC_TOOLS_CLREPLAY_CLREPLAY_H

#include "base/text/json.h"
#include "replay/engine/session.h"
#include "replay/worker/worker.h"
#include "tools/common/comparison.h"
#include "tools/common/selection.h"
#include "tools/common/tool.h"

struct workbench_options {
    bool profile, cold, list_counters;
    uint64_t runs, bytes;
    double budget;
    const char *counters, *csv, *write_kernel;

    const char *source, *build_options, *added_options, *local, *global;
    struct clc_option_list defines, arguments;
    bool watch;

    bool check;
    const char *tune, *resume;
};

struct clreplay_options {
    struct clc_selection selection;
    struct clc_comparison_options comparison;
    struct workbench_options workbench;
    bool json, quiet, allow_empty, verbatim;
    struct clc_option_list devices;
    bool list_devices, binary, relocate, in_process, trace, reduce;
    double timeout, max_slowdown;
    const char *dump, *output;
    uint64_t stop_at;
};

struct clreplay {
    struct clc_invocation *invocation;
    const struct clreplay_options *options;
    struct clc_capture *capture;
    struct clc_selection selection;
    struct clc_comparison comparison;
    struct clc_session_options session;
    struct clc_worker_options worker; /* without handlers */
};

/* Runs this program again, a few times at most, if it has mapped addresses that the replay needs.
 */
void clreplay_find_layout(const struct clreplay *clreplay, char **argv);

CLC_CHECKED clc_status clreplay_show_devices(const char *selection, bool json);
CLC_CHECKED clc_status clreplay_reduce(struct clreplay *clreplay);

#endif
