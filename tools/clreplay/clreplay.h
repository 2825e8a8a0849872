/* The options of clreplay, and what its modes start from. For the main thread. */
#ifndef CLC_TOOLS_CLREPLAY_CLREPLAY_H
#define CLC_TOOLS_CLREPLAY_CLREPLAY_H

#include "tools/clreplay/workbench/workbench.h"
#include "tools/common/comparison.h"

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

CLC_CHECKED clc_status clreplay_show_devices(const char *selection, bool json);
/* Replays each selected launch alone. `context` is the struct clreplay. */
CLC_CHECKED clc_status clreplay_launches(void *context, struct workbench *workbench);
CLC_CHECKED clc_status clreplay_trace(struct clreplay *clreplay);

#endif
