/* Runs a specimen as its reader will: from a capture on disk, in a new process. One thread at a
 * time, which must not have started OpenCL. */
#ifndef CLC_REPLAY_REDUCE_PROBE_H
#define CLC_REPLAY_REDUCE_PROBE_H

#include "analysis/compare/compare.h"
#include "analysis/share/copy.h"
#include "replay/engine/session.h"
#include "replay/workbench/mirror.h"
#include "replay/worker/worker.h"

struct clc_specimen {
    struct clc_reader *reader;
    struct clc_launch_view *view;
    const char *source; /* NULL: the recorded program */
    struct clc_mirror before;
    struct clc_mirror *after; /* NULL where the kernel does not end */
    struct clc_bytes printed;
};

/* Makes the empty directory `path` a capture of it, with any launches whose state it needs.
 * `report` may be NULL. */
CLC_CHECKED clc_status clc_specimen_write(struct clc_specimen *specimen, const char *path,
                                          struct clc_copy_report *report);

enum clc_failure_kind {
    CLC_FAILURE_NONE,
    CLC_FAILURE_CRASH,
    CLC_FAILURE_HANG,
    CLC_FAILURE_FINDING,
    CLC_FAILURE_DISAGREEMENT,
};

/* Two failures are the same if all but their texts are. Zeros can make a fault of their own, such
 * as 0/0, so a failure keeps its place. */
struct clc_failure {
    enum clc_failure_kind kind;
    unsigned device;
    uint64_t variety; /* of a crash or a finding */
    int argument;
    int64_t offset;
    bool by_chance; /* it takes several runs to show */
    char text[400];
};

struct clc_probe_options {
    struct clc_session_options session;
    const char *devices[2]; /* the second is NULL unless they are to be compared */
    struct clc_worker_options worker;
    struct clc_comparer *comparer;
    bool check;
    const char *scratch; /* a folder for the captures */
};

/* Zero-initialise it. */
struct clc_probe {
    struct clc_probe_options options;
    struct clc_specimen *specimen;
    /* What the latest run left on each device, and printed on the first. */
    struct clc_mirror after[2];
    struct clc_buffer printed;
    bool finished; /* on the first device */
};

/* Also fills the specimen's inputs. */
CLC_CHECKED clc_status clc_probe_open(struct clc_probe *probe,
                                      const struct clc_probe_options *options,
                                      struct clc_specimen *specimen);
void clc_probe_close(struct clc_probe *probe);

/* Gives `wanted` if that shows, else the first failure, if any. `wanted` may be NULL.
 * A specimen that does not build or run, without a crash, is an error of code CLC_RUNTIME. */
CLC_CHECKED clc_status clc_probe_run(struct clc_probe *probe, const struct clc_failure *wanted,
                                     struct clc_failure *failure);
bool clc_failure_same(const struct clc_failure *a, const struct clc_failure *b);

#endif
