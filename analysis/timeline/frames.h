/* Tells an app's own frames from those of the libraries that it uses. Frames are innermost first.
 * Any thread. */
#ifndef CLC_ANALYSIS_TIMELINE_FRAMES_H
#define CLC_ANALYSIS_TIMELINE_FRAMES_H

#include "format/record/profile.h"

/* Whether neither its code nor its source lies where libraries are installed. */
bool frame_is_own(const struct clc_frame *frame);

/* How many frames are left without those that start a process or a thread. */
size_t frames_without_start(const struct clc_frame *frames, size_t count);
/* The index of the innermost own frame, or `count`. */
size_t frames_first_own(const struct clc_frame *frames, size_t count);

/* Keeps the own frames, and for a run of others the one through which it was entered. In a path
 * without an own frame, each library is such a run. Returns how many frames are left. */
size_t frames_condense(struct clc_frame *frames, size_t count);

#endif
