/* Whether capture was paused a moment ago. Samples are read some milliseconds after they are
 * taken, so the present state would misjudge those next to a pause or a resume. Any thread. */
#ifndef CLC_CAPTURE_SAMPLING_PAUSES_H
#define CLC_CAPTURE_SAMPLING_PAUSES_H

#include <stdbool.h>
#include <stdint.h>

void pauses_before_change(void);
bool pauses_cover(uint64_t time_ns);

#endif
