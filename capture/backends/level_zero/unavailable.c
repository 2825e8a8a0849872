/* Takes the place of the Level Zero tracer in a build without it. */
#include "capture/core/recorder.h"
#include "capture/preload/level_zero.h"

#include <stdatomic.h>

void clcapture_level_zero_start(void *loader, const uint32_t *flags, bool loader_ready)
{
    static atomic_bool said;
    (void)loader, (void)flags, (void)loader_ready;
    if (recorder_settings()->apis & 1U << CLC_DOMAIN_LEVEL_ZERO && !atomic_exchange(&said, true))
        recorder_say("this build records no Level Zero: install libze-dev and build again");
}
