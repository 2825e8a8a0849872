/* A choice of processes and launches, and the walk over it.
 * One thread at a time, as for the capture. */
#ifndef CLC_ANALYSIS_LAUNCHES_SELECTION_H
#define CLC_ANALYSIS_LAUNCHES_SELECTION_H

#include "base/text/selector.h"
#include "format/capture.h"
#include "format/launch.h"

/* All zero selects everything. The conditions apply in this order. */
struct clc_selection {
    bool one_process;
    unsigned process;
    const char *kernel, *range;  /* NULL: any. `range` is a name or a glob. */
    bool saved_only;             /* only launches whose memory was saved; no option sets it */
    bool distinct;               /* the first launch of each kernel, build, device and shape */
    uint64_t shard, shard_count; /* part `shard` of `shard_count`, from 1 */
    bool may_be_empty;           /* a shard with no launch is no error */
    bool keep_damaged;           /* also those that cannot be read, or that could not be saved */
};

/* For a capture with no process: the cause and the next step. */
const char *clc_why_empty(const struct clc_capture *capture);
/* The processes are `*first` up to, but not including, `*end`. The error says that there is no such
 * process, or why the capture is empty. */
CLC_CHECKED clc_status clc_select_processes(struct clc_capture *capture,
                                            const struct clc_selection *selection, unsigned *first,
                                            unsigned *end);
/* For work that needs just one launch, which is loaded in full. The error lists the choices. */
CLC_CHECKED clc_status clc_select_one_launch(struct clc_capture *capture,
                                             const struct clc_selection *selection,
                                             struct clc_reader **reader,
                                             struct clc_launch_view *view);

/*     struct clc_walk walk = {.capture = capture, .selection = &selection};
 *     while (clc_walk_next(&walk))
 *         use(walk.reader, walk.id, &walk.view);
 *     status = clc_walk_end(&walk);
 */
struct clc_walk {
    struct clc_capture *capture;
    const struct clc_selection *selection;
    /* The current launch. `view` is brief; clc_launch_load() may be called on it. */
    unsigned process;
    struct clc_reader *reader;
    uint64_t id;
    struct clc_launch_view view;
    const char *damage; /* with `keep_damaged`: why `view` is empty; else NULL */
    uint64_t count;     /* launches so far, this one included */
    struct clc_walk_state *state;
};

bool clc_walk_next(struct clc_walk *walk);
/* Frees the walk, at any point. Fails if it met an error or stepped over damage, and with
 * CLC_NOT_FOUND and the reason if nothing was selected. */
CLC_CHECKED clc_status clc_walk_end(struct clc_walk *walk);
/* Always fails: says why a selection holds no launch. `selector` is its `kernel`, parsed. */
CLC_CHECKED clc_status clc_explain_no_match(struct clc_capture *capture,
                                            const struct clc_selection *selection,
                                            const struct clc_selector *selector);

/* Fails with CLC_NOT_FOUND if a part of `--kernel` selects nothing, as a mistyped name in a list
 * does. Call it before the work. */
CLC_CHECKED clc_status clc_require_terms(struct clc_capture *capture,
                                         const struct clc_selection *selection);
/* The same as a warning, for a command that only lists things. */
void clc_warn_of_idle_term(struct clc_capture *capture, const struct clc_selection *selection);

/* How many launches a walk would visit, for a progress line. It fails as the walk would. */
CLC_CHECKED clc_status clc_count_selected(struct clc_capture *capture,
                                          const struct clc_selection *selection, uint64_t *count);

#endif
