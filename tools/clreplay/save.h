/* -o: saves a replay as a capture. The worker puts the memory that is not the recorded one in a
 * nameless file, and the command's own process, which no kernel can crash, writes the capture. */
#ifndef CLC_TOOLS_CLREPLAY_SAVE_H
#define CLC_TOOLS_CLREPLAY_SAVE_H

#include "analysis/share/copy.h"
#include "format/capture.h"
#include "tools/clreplay/outcome.h"
#include "tools/common/output.h"

/* What the worker says of each allocation, before or after the run. Its chunks' hashes follow. */
struct saved_memory {
    struct clc_content recorded; /* a stored content with the same bytes, if there is one */
    uint64_t position;           /* else where they are in the spool */
    uint64_t chunk_count;
};

/* Zero-initialise it, and always end it with save_close(). */
struct save {
    struct clc_output output;
    const char *path;
    struct clc_copy_plan plan;            /* set `verbatim` before opening it */
    const struct clc_source_edits *edits; /* and these, if there are any */
    struct clc_copy_report report;
    bool failed; /* it lacks a launch without saying so, and must not be kept */
    FILE *spool;
    struct clc_reader *reader; /* of the process that `copier` is for */
    struct clc_copier *copier;
    struct clc_launch_view view;
};

/* Appends some of an allocation to `file`, where a write error stays. */
CLC_CHECKED clc_status dump_range(struct clc_job *job, uint64_t allocation, struct clc_span span,
                                  FILE *file);
/* --dump. Where `process` is given, the names start with it, because launch ids repeat. */
CLC_CHECKED clc_status dump_arguments(const struct clc_output *directory, const unsigned *process,
                                      struct clc_job *job);

/* Open it before the worker starts. */
CLC_CHECKED clc_status save_open(struct save *save, struct clc_capture *capture, const char *path);
/* In the worker: after the job is restored, and after it has run. */
CLC_CHECKED clc_status save_inputs(struct save *save, struct clc_job *job, struct outcome *outcome);
CLC_CHECKED clc_status save_outputs(struct save *save, struct clc_job *job,
                                    struct outcome *outcome);
/* Leaves out a launch that did not run, and marks the capture as incomplete. */
CLC_CHECKED clc_status save_launch(struct save *save, struct clc_reader *reader, uint64_t id,
                                   const struct outcome *outcome);
CLC_CHECKED clc_status save_commit(struct save *save);
void save_close(struct save *save);

#endif
