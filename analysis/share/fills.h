/* Tells from a kernel's text that a launch stores to every item of an argument. Memory cannot show
 * that where it was recycled, and held some of the results already. Any thread. */
#ifndef CLC_ANALYSIS_SHARE_FILLS_H
#define CLC_ANALYSIS_SHARE_FILLS_H

#include "format/launch.h"

/* True where there is a work-item for each item, and each stores at a place that follows from its
 * id alone, under no condition but that it is in range. False wherever that cannot be told. */
bool clc_fills(struct clc_reader *reader, const struct clc_launch_view *view, size_t index);

#endif
