/* Takes the place of the sampler in a build without one. */
#include "capture/core/recorder.h"
#include "capture/preload/sampling.h"

const struct signal_watch *clcapture_start_sampling(sigaction_function *real_sigaction)
{
    (void)real_sigaction;
    recorder_say("this build takes no samples: on x86-64, install libdw-dev and build again");
    return NULL;
}
