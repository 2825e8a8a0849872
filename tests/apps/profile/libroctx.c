/* Has ROCTx's exported names and does nothing, as ROCm's library does when no tool is attached. */
#include "tests/apps/profile/roctx.h"

void roctxMarkA(const char *message)
{
    (void)message;
}

int roctxRangePushA(const char *message)
{
    (void)message;
    return 0;
}

int roctxRangePop(void)
{
    return 0;
}

uint64_t roctxRangeStartA(const char *message)
{
    (void)message;
    return 0;
}

void roctxRangeStop(uint64_t range)
{
    (void)range;
}
