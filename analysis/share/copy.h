/* Copies launches into another capture that is fit for sharing: it has only the records, programs
 * and bytes that they need, and nothing on where or how the app was started. Ids are kept. One
 * thread at a time. */
#ifndef CLC_ANALYSIS_SHARE_COPY_H
#define CLC_ANALYSIS_SHARE_COPY_H

#include "analysis/compare/memory_source.h"
#include "analysis/source/load.h"
#include "format/capture.h"
#include "format/launch.h"

struct clc_copier;

/* What copiers wrote and what they left out, to tell the user. Zero-initialise it. */
struct clc_copy_report {
    uint64_t launches, sources, binaries, allocations, results;
    uint64_t modules;          /* those of the binaries that are CUDA's */
    uint64_t guessed_arrays;   /* in a pool, with no label */
    uint64_t older_bytes;      /* of those, which may belong to other arrays */
    uint64_t junk_bytes;       /* that nothing wrote, now zeros */
    uint64_t doubtful_bytes;   /* that perhaps nothing wrote, and that stay */
    uint64_t doubtful_headers; /* that the compiler may not have opened */
    uint64_t unneeded_bytes;   /* outside the arguments, or overwritten unread; now zeros */
    uint64_t junk_results;     /* results that held junk */
    /* Launches that may read bytes that nothing wrote, and the first with its argument. */
    uint64_t junk_readers;
    char junk_reader[160];
};

struct clc_copy_plan {
    const char *derived; /* "trim", "replay", or "golden", which equal runs give the same bytes */
    bool all_launches;   /* every launch of the process will be copied */
    bool verbatim;       /* not for sharing: leave nothing out of them */
    bool keep_times;     /* a golden has each launch's duration, and so other bytes in every run */
    struct clc_copy_report *report; /* may be NULL */
};

/* Makes the directory `path` a capture that ended as `original` did. */
CLC_CHECKED clc_status clc_copy_create(const char *path, const struct clc_capture *original,
                                       const struct clc_copy_plan *plan);
/* Starts a stream in it for the process of `reader`. Empty streams are put before it where that
 * keeps its number, so copy processes in order, one at a time. Call clc_capture_finish() after the
 * last copier is closed. */
CLC_CHECKED clc_status clc_copier_open(struct clc_reader *reader, const char *capture,
                                       const struct clc_copy_plan *plan,
                                       struct clc_copier **copier);
/* Seals the stream. Accepts NULL. */
CLC_CHECKED clc_status clc_copier_close(struct clc_copier *copier);

/* What a replay did otherwise. Whatever is NULL stays as it was recorded. */
struct clc_copy_changes {
    const struct clc_memory_source *before, *after;
    /* Where it ran; both or neither. Their ids are ignored, and one copier takes one device. */
    const struct clc_platform *platform;
    const struct clc_device *device;
    bool chosen_inputs; /* every byte that an argument sees is to stay, overwritten or not */
    const uint64_t *duration_ns;
    const struct clc_bytes *printed;
    /* Either of them, and the same for every launch of its program. `part` need not be set. */
    const struct clc_source_edits *edits;
    const char *source;
};

/* Copies a launch as `view` has it, so a caller may have changed its ranges or its values.
 * Go in order of id. `changes` may be NULL. */
CLC_CHECKED clc_status clc_copy_launch(struct clc_copier *copier,
                                       const struct clc_launch_view *view,
                                       const struct clc_copy_changes *changes);
/* After the last launch. A golden gets all that the process got back. Another copy gets only the
 * hashes of the results that its launches made. */
CLC_CHECKED clc_status clc_copy_results(struct clc_copier *copier);
/* Marks the stream as incomplete. Readers give the first reason. */
CLC_CHECKED clc_status clc_copy_note_gap(struct clc_copier *copier, const char *reason);

#endif
