/* Bounds the copies of memory that ordered launches hold at one time. Claims are granted in order,
 * and one that is larger than the whole budget is granted alone. Any thread may call these. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_BUDGET_H
#define CLC_CAPTURE_LAUNCH_ORDER_BUDGET_H

#include <stdint.h>

struct claim {
    uint64_t size;
    void (*granted)(void *owner); /* called once, without the state lock */
    void *owner;
    /* The budget's own. */
    uint64_t era;
    struct claim *prev, *next;
};

/* Others wait for this claim's end, so ask only for a launch that waits for nothing else. */
void budget_ask(struct claim *claim);
void budget_give_back(const struct claim *claim);
/* To be called now and then. A driver may make a launch wait for more than its wait list, and so
 * for the app. Claims that have kept others waiting for seconds therefore stop counting. */
void budget_forgive_stalled(uint64_t patience_ns);

#endif
