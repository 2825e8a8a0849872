/* Bounds the copies of memory that ordered launches hold at one time. Claims are granted in order,
 * and one that is larger than the whole budget is granted alone. Any thread may call these. */
#include "capture/launch/order/background.h"

#include <utlist.h>

enum {
    BUDGET = 64 << 20
};

/* Locked. */
static PER_PROCESS uint64_t used, granted_ns, era;
static PER_PROCESS struct claim *waiting;

/* With the lock, which it gives up. */
static void grant(void)
{
    while (waiting && (!used || used + waiting->size <= BUDGET)) {
        struct claim *claim = waiting;
        DL_DELETE(waiting, claim);
        used += claim->size;
        claim->era = era;
        granted_ns = recorder_now();
        state_unlock();
        claim->granted(claim->owner);
        state_lock();
    }
    state_unlock();
}

void budget_ask(struct claim *claim)
{
    state_lock();
    DL_APPEND(waiting, claim);
    grant();
}

void budget_give_back(const struct claim *claim)
{
    state_lock();
    used -= claim->era == era ? claim->size : 0;
    grant();
}

void budget_forgive_stalled(uint64_t patience_ns)
{
    state_lock();
    if (waiting && recorder_now() - granted_ns > patience_ns) {
        used = 0;
        era++;
    }
    grant();
}
