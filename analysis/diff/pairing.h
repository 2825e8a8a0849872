/* Pairs the read-backs of two processes. Each thread's keep their order, but threads may have
 * interleaved in another way, or shared the work out in another. */
#ifndef CLC_ANALYSIS_DIFF_PAIRING_H
#define CLC_ANALYSIS_DIFF_PAIRING_H

#include "analysis/history/results.h"

#include <string.h>

struct paired {
    const struct clc_result *result;
    size_t index; /* among its process's results */
    struct paired *partner;
    /* Private. */
    struct strand *strand;
    struct paired *next;
};

static inline struct paired *first_of(const struct clc_buffer *list)
{
    return (struct paired *)list->data;
}

static inline struct paired *end_of(const struct clc_buffer *list)
{
    return list->size ? (struct paired *)(list->data + list->size) : first_of(list);
}

/* Whether they go to like places in the app's memory, as far as the calls show. */
static inline bool laid_alike(const struct clc_result *a, const struct clc_result *b)
{
    return memcmp(a->host_layout, b->host_layout, sizeof a->host_layout) == 0 ||
           strcmp(a->function, b->function) != 0;
}

/* Whether two read-backs of one size agree, although their hashes do not. */
typedef bool (*agree_test)(const struct paired *expected, const struct paired *actual,
                           void *context);

/* Each list holds struct paired, in order of call. Sets the partners of those that have one. */
CLC_CHECKED clc_status pair_read_backs(struct clc_buffer lists[2], agree_test agree, void *context);

#endif
