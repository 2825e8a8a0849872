/* What a diff has to say about one launch or result, and about the comparison as a whole. */
#ifndef CLC_ANALYSIS_DIFF_FINDING_H
#define CLC_ANALYSIS_DIFF_FINDING_H

#include "analysis/diff/changes.h"
#include "analysis/diff/window.h"
#include "analysis/history/trail.h"

enum subject {
    OF_LAUNCH,
    OF_READ_BACK,
    OF_PRINTED,
    OF_ENDING,
    OF_CAPTURE, /* as a whole; only trouble */
    SUBJECT_COUNT,
};

enum finding_kind {
    FINDING_SAME,
    FINDING_DIFFERS,
    FINDING_MISSING, /* only the expected capture has it */
    FINDING_ADDED,
    FINDING_SLOWER,  /* a kernel as a whole; the id is that of its first launch */
    FINDING_SKIPPED, /* its memory was not asked for */
    FINDING_TROUBLE, /* it was asked about, and could not be compared */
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

/* What last wrote an element of a read-back, in one run. */
struct writer {
    bool known;
    enum clc_author by;
    bool kept;          /* the launch changed other elements, and not this one */
    const char *kernel; /* of the launch that wrote it, or else was last given it; NULL: none */
    uint64_t id;
    const struct clc_launch *launch; /* where the capture has it; else NULL */
    int64_t argument;                /* negative: none */
    const char *name;
};

#define MOST_SOURCES 8

/* What last wrote the first differing element of an input in each run, and behind a copy. */
struct input_source {
    struct clc_writer_of writers[2], copied[2];
};

struct finding {
    enum subject subject;
    bool as_launch; /* it is counted as a launch, because launches' memory is not compared */
    enum finding_kind kind;
    unsigned process;
    uint64_t id, actual_id;          /* an added launch has its own id in both */
    const char *kernel;              /* "" where no launch is concerned */
    const struct clc_launch *launch; /* for its operator and line; may be NULL */
    const char *note;                /* a phrase that says more, or NULL */
    uint64_t duration_ns;
    /* Of FINDING_DIFFERS. Only a launch has inputs and sides, and only memory has outputs. */
    enum cause cause;
    const struct clc_differences *outputs, *inputs;
    const struct input_source *sources; /* of the first MOST_SOURCES inputs, or NULL */
    const struct change *changes;
    const struct clc_side *sides;
    struct clc_side input_sides[2];
    struct clc_comparer *comparer; /* that can compare them again */
    double slowdown;               /* of FINDING_SLOWER */
    /* Of the other subjects. */
    const struct clc_result *result;   /* the read-back */
    const struct clc_piece_pair *pair; /* all of it that was compared, if that is one piece */
    const struct clc_result *results;  /* of both runs, where they differ */
    struct clc_reader *const *readers; /* of those */
    struct writer writers[2];
    const char *values[2]; /* the endings, or the first printed line that the other run lacks */
};

struct summary {
    const char
        *names[2]; /* of the captures, without their folders, so that reports can be shared */
    uint64_t counts[SUBJECT_COUNT][FINDING_KIND_COUNT], totals[FINDING_KIND_COUNT];
    /* Of launches, and of what stands in for them. */
    uint64_t compared, timed, kinds[FINDING_KIND_COUNT];
    uint64_t causes[CAUSE_COUNT];
    uint64_t doubts;  /* the troubles that any real difference outweighs */
    uint64_t padding; /* bytes of it that differ, and were passed over */
    bool times_only;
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

static inline uint64_t count_differences(const struct summary *summary)
{
    return summary->totals[FINDING_DIFFERS] + summary->totals[FINDING_MISSING] +
           summary->totals[FINDING_ADDED] + summary->totals[FINDING_SLOWER];
}

static inline uint64_t count_compared(const struct summary *summary, enum subject subject)
{
    return summary->counts[subject][FINDING_SAME] + summary->counts[subject][FINDING_DIFFERS];
}

#endif
