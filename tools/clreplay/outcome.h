/* What became of one launch, and its way from the worker to the command's own process. */
#ifndef CLC_TOOLS_CLREPLAY_OUTCOME_H
#define CLC_TOOLS_CLREPLAY_OUTCOME_H

#include "replay/engine/verdict.h"

/* The parts that vary in size. A text is followed by a NUL. */
enum outcome_part {
    OUTCOME_REASON,
    OUTCOME_DEVICE,
    OUTCOME_BUILD_LOG,
    OUTCOME_DIFFERENCES, /* struct clc_difference */
    OUTCOME_WORKBENCH,
    OUTCOME_SAVED_LAUNCH, /* this and the following are for -o */
    OUTCOME_SAVED_PLATFORM,
    OUTCOME_SAVED_DEVICE,
    OUTCOME_SAVED_PRINTED,
    OUTCOME_SAVED_INPUTS,
    OUTCOME_SAVED_OUTPUTS,
    OUTCOME_PARTS,
};

struct outcome_facts {
    enum clc_verdict_kind kind;
    enum clc_repeat repeat;
    unsigned checks; /* that a changed launch got */
    bool ran, crashed;
    bool unsaved;     /* the capture stopped saving memory before it */
    bool slower;      /* than --max-slowdown allows, even at `best_ns` */
    bool unexplained; /* it differs, with no edit and on the recorded device and driver */
    bool unseen;      /* unchecked, although it has a result that could be wrong */
    bool checked;     /* of a trace's transfer: it was a read-back, or it failed */
    uint64_t duration_ns, best_ns, bytes;
};

/* Zero-initialise it. It may be cleared and filled again; outcome_free() ends it. */
struct outcome {
    struct outcome_facts facts;
    struct clc_buffer parts[OUTCOME_PARTS];
};

void outcome_clear(struct outcome *outcome);
void outcome_free(struct outcome *outcome);
void outcome_set_text(struct outcome *outcome, enum outcome_part part, const char *text);
/* NULL where it was not set. */
const char *outcome_text(const struct outcome *outcome, enum outcome_part part);
void outcome_fail(struct outcome *outcome, const char *reason);
void outcome_set_verdict(struct outcome *outcome, const struct clc_verdict *verdict);

void outcome_pack(const struct outcome *outcome, struct clc_buffer *out);
/* Takes one from the front of `in`. A kernel may have scribbled on it, so it is checked. */
CLC_CHECKED clc_status outcome_unpack(struct clc_bytes *in, struct outcome *outcome);

#endif
