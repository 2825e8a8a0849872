/* Opens a capture directory: checks its manifest and gives a reader for each process.
 * The capture owns the readers. One thread at a time. */
#ifndef CLC_FORMAT_CAPTURE_H
#define CLC_FORMAT_CAPTURE_H

#include "format/manifest/manifest.h"
#include "format/stream/reader.h"

struct clc_capture;

/* The error names the cause and the next step: no such path, no capture, a newer format.
 * Streams stand on their own, so a damaged manifest is left to each reader's clc_reader_damage().
 */
CLC_CHECKED clc_status clc_capture_open(const char *path, struct clc_capture **capture);
void clc_capture_close(struct clc_capture *capture);

const char *clc_capture_path(const struct clc_capture *capture);
const struct clc_run *clc_capture_run(const struct clc_capture *capture);
unsigned clc_capture_process_count(const struct clc_capture *capture);
/* Opens the reader on first use. */
CLC_CHECKED clc_status clc_capture_process(struct clc_capture *capture, unsigned number,
                                           struct clc_reader **reader);
/* Closes that reader, if it is open, for a caller that goes through many processes. */
void clc_capture_release(struct clc_capture *capture, unsigned number);

struct clc_totals {
    unsigned processes, running;
    unsigned version; /* the highest that a stream needs */
    uint64_t calls, launches, bytes;
    bool complete;
    bool cut; /* --keep-last has dropped more */
};

struct clc_totals clc_capture_totals(struct clc_capture *capture);
/* Whether a process wanted to be recorded, and could not make its stream. */
bool clc_capture_missed_process(const struct clc_capture *capture);
/* Whether every process ended by itself and saved all that was asked for. */
bool clc_capture_complete(struct clc_capture *capture);

/* Makes the directory `path` a capture with no process yet, or fails if it is not empty. */
CLC_CHECKED clc_status clc_capture_create(const char *path, const struct clc_run *run);
/* Seals the streams whose processes have ended and rewrites the manifest from all streams.
 * Several processes may do this at once. A NULL `run` keeps the manifest's. */
CLC_CHECKED clc_status clc_capture_finish(const char *path, const struct clc_run *run);

#endif
