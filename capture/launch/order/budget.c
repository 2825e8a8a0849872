/* Bounds the copies of memory that ordered launches hold at one time. Claims are granted in order,
 * and one that is larger than the whole budget is granted alone. Any thread may call these. */
#include "capture/launch/order/background.h"

#include "capture/core/object.h"

#include <utlist.h>

enum {
    BUDGET = 64 << 20
};

/* Locked. */
static PER_PROCESS uint64_t used, granted_ns, era;
static PER_PROCESS struct claim *waiting;

static struct claim *take_next(void)
{
    state_lock();
    struct claim *claim = waiting && (!used || used + waiting->size <= BUDGET) ? waiting : NULL;
    if (claim) {
        DL_DELETE(waiting, claim);
        used += claim->size;
        claim->era = era;
        granted_ns = recorder_now();
    }
    state_unlock();
    return claim;
}

static void grant(void)
{
    for (const struct claim *claim; (claim = take_next());)
        claim->granted(claim->owner);
}

void budget_ask(struct claim *claim)
{
    state_lock();
    DL_APPEND(waiting, claim);
    state_unlock();
    grant();
}

void budget_give_back(const struct claim *claim)
{
    state_lock();
    used -= claim->era == era ? claim->size : 0;
    state_unlock();
    grant();
}

void budget_forgive_stalled(uint64_t patience_ns)
{
    state_lock();
    if (waiting && recorder_now() - granted_ns > patience_ns) {
        used = 0;
        era++;
    }
    state_unlock();
    grant();
}
