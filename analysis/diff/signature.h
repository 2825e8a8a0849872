/* Hashes by which a launch can be recognised in another run, from the most telling to the least. */
#ifndef CLC_ANALYSIS_DIFF_SIGNATURE_H
#define CLC_ANALYSIS_DIFF_SIGNATURE_H

#include "format/launch.h"

/* Each includes the last two. */
enum likeness {
    BY_INPUTS,
    BY_OUTPUTS,
    BY_SAMPLES,        /* as the next, with a piece of each input that it leaves out */
    BY_DEFINED_INPUTS, /* leaves out memory that may hold garbage or addresses */
    BY_SHAPE,          /* ranges, sizes and values */
    BY_NAME,
    LIKENESS_COUNT,
};

struct signature {
    uint64_t hashes[LIKENESS_COUNT];
    enum likeness best; /* BY_SHAPE where no memory was saved */
};

/* `name` stands for its kernel's. Reads no chunk, and so leaves BY_SAMPLES incomplete. */
void sign_launch(const struct clc_launch_view *view, const char *name, struct signature *signature);
/* Completes it. A piece that cannot be read is left out. */
void sign_samples(const struct clc_reader *reader, const struct clc_launch_view *view,
                  struct signature *signature);

#endif
