/* ROCTx has no hook for tools outside ROCm, so these take the place of its functions. */
#include "include/clcapture/markers.h"

void roctxMarkA(const char *message);
int roctxRangePushA(const char *message);
int roctxRangePop(void);
uint64_t roctxRangeStartA(const char *message);
void roctxRangeStop(uint64_t range);
int roctxProfilerPause(uint64_t thread);
int roctxProfilerResume(uint64_t thread);

void roctxMarkA(const char *message)
{
    clcapture_mark(message);
}

int roctxRangePushA(const char *message)
{
    return (int)clcapture_marker_send(CLCAPTURE_MARKER_PUSH, message, 0);
}

int roctxRangePop(void)
{
    return (int)clcapture_marker_send(CLCAPTURE_MARKER_POP, NULL, 0);
}

uint64_t roctxRangeStartA(const char *message)
{
    return clcapture_start(message);
}

void roctxRangeStop(uint64_t range)
{
    clcapture_stop(range);
}

int roctxProfilerPause(uint64_t thread)
{
    (void)thread;
    clcapture_pause();
    return 0;
}

int roctxProfilerResume(uint64_t thread)
{
    (void)thread;
    clcapture_resume();
    return 0;
}
