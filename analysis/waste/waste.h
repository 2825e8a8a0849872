/* Finds work that an app could have done without. Start with `{.paths = paths}`, and call
 * waste_scan() as a timeline ends each process. */
#ifndef CLC_ANALYSIS_WASTE_WASTE_H
#define CLC_ANALYSIS_WASTE_WASTE_H

#include "analysis/timeline/paths.h"
#include "analysis/timeline/timeline.h"

enum finding_kind {
    FINDING_REDUNDANT_UPLOAD, /* the allocation held those bytes already */
    FINDING_DUPLICATE_UPLOAD, /* they had been sent before */
    FINDING_DUPLICATE_READ_BACK,
    FINDING_ROUND_TRIP, /* bytes went one way and came back unchanged */
    FINDING_REPEATED_BUILD,
    FINDING_NO_EFFECT,
    FINDING_LEAK,
};

/* One occurrence, or the sum of those with equal kind, subject and place. */
struct finding {
    enum finding_kind kind;
    const char *subject; /* a buffer, a program, a kernel or a type of object */
    const char *place;   /* in the app's source, or NULL */
    uint64_t count, bytes, ns;
    /* Of the first occurrence. */
    unsigned process;
    uint64_t call;
    uint64_t launch; /* of FINDING_NO_EFFECT */
};

struct waste {
    struct paths *paths;
    struct clc_dictionary findings;
    /* For the detectors. */
    struct timeline *timeline;
    struct clc_arena scratch; /* is reset for each record */
    struct clc_arena arena;
};

CLC_CHECKED clc_status waste_scan(struct waste *waste, struct timeline *timeline);
/* The costliest first. */
void waste_sort(struct waste *waste);
void waste_free(struct waste *waste);

/* A word for scripts, such as "redundant_upload". */
const char *finding_name(const struct finding *finding);
/* Appends a sentence for people. */
void finding_describe(const struct finding *finding, struct clc_buffer *out);

#endif
