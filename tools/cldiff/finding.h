/* What cldiff has to say about one launch, and about the comparison as a whole. */
#ifndef CLDIFF_FINDING_H
#define CLDIFF_FINDING_H

#include "tools/cldiff/changes.h"
#include "tools/cldiff/window.h"

enum finding_kind {
    FINDING_SAME,
    FINDING_DIFFERS,
    FINDING_MISSING, /* only the expected capture has it */
    FINDING_ADDED,
    FINDING_SLOWER,  /* a kernel as a whole; the id is that of its first launch */
    FINDING_SKIPPED, /* its memory was not asked for */
    FINDING_TROUBLE, /* its memory should be there, and is not */
    FINDING_KIND_COUNT,
};

enum cause {
    CAUSE_CULPRIT,   /* equal inputs, different outputs */
    CAUSE_AMPLIFIED, /* the same, but the inputs are equal only under the rules */
    CAUSE_INHERITED, /* different inputs, after an earlier finding */
    CAUSE_HOST,      /* different inputs, and no earlier finding to explain them */
    CAUSE_UNKNOWN,
    CAUSE_COUNT,
};

struct finding {
    enum finding_kind kind;
    unsigned process;
    uint64_t id, actual_id; /* an added launch has its own id in both */
    const char *kernel;
    const char *note; /* a phrase that says more, or NULL */
    uint64_t duration_ns;
    /* Of FINDING_DIFFERS. There are no inputs or sides where a read-back differs. */
    enum cause cause;
    const struct clc_differences *outputs, *inputs;
    const struct change *changes;
    const struct clc_side *sides;
    double slowdown; /* of FINDING_SLOWER */
};

struct summary {
    const char *paths[2];
    uint64_t compared, timed;
    uint64_t kinds[FINDING_KIND_COUNT], causes[CAUSE_COUNT];
    bool tolerated; /* what is the same is not so bit for bit */
};

static inline bool is_difference(enum finding_kind kind)
{
    return kind >= FINDING_DIFFERS && kind <= FINDING_SLOWER;
}

static inline bool is_culprit(const struct finding *finding)
{
    return finding->kind == FINDING_DIFFERS && finding->cause <= CAUSE_AMPLIFIED;
}

uint64_t count_differences(const struct summary *summary);

/* Each appends text that is not escaped. A title and a verdict are phrases without a line end:
 * "launch 42 (jacobi)" and "equal inputs, different outputs". */
void describe_title(const struct finding *finding, struct clc_buffer *out);
void describe_verdict(const struct finding *finding, struct clc_buffer *out);
/* Lines that say which inputs differ, and what else changed. */
void describe_circumstances(const struct finding *finding, struct clc_buffer *out);
/* Lines for the differing arguments, and then those. */
void describe_details(const struct finding *finding, struct clc_buffer *out);
/* One sentence without its end. */
void describe_summary(const struct summary *summary, struct clc_buffer *out);

#endif
