/* Copies launches into another capture, with only the records, programs and chunks that they need.
 * Ids are kept. One thread at a time. */
#ifndef CLC_FORMAT_COPY_H
#define CLC_FORMAT_COPY_H

#include "format/launch.h"
#include "format/live.h"

struct clc_copier;

/* Starts a stream in `capture`, which clc_capture_create() made, for the process of `reader`. Empty
 * streams are put before it where that keeps its number, so copy processes in order, one at a time.
 * `derived` is "trim" or "replay". Call clc_capture_finish() after the last copier is closed. */
CLC_CHECKED clc_status clc_copier_open(struct clc_reader *reader, const char *capture,
                                       const char *derived, struct clc_copier **copier);
/* Seals the stream. Accepts NULL. */
CLC_CHECKED clc_status clc_copier_close(struct clc_copier *copier);

/* What a replay did otherwise. Whatever is NULL stays as it was recorded. */
struct clc_copy_changes {
    const struct clc_live *before, *after;
    /* Where it ran; both or neither. Their ids are ignored, and one copier takes one device. */
    const struct clc_platform *platform;
    const struct clc_device *device;
    const uint64_t *duration_ns;
    const char *source, *options; /* of its program; the same for every launch of that program */
};

/* Copies a launch as `view` has it, so a caller may have changed its ranges or its values.
 * Go in order of id. `changes` may be NULL. */
CLC_CHECKED clc_status clc_copy_launch(struct clc_copier *copier,
                                       const struct clc_launch_view *view,
                                       const struct clc_copy_changes *changes);
/* Marks the stream as incomplete. Readers give the first reason. */
CLC_CHECKED clc_status clc_copy_note_gap(struct clc_copier *copier, const char *reason);

#endif
