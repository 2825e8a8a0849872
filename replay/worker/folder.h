/* A private temporary folder. Any thread may call these functions. */
#ifndef CLC_REPLAY_WORKER_FOLDER_H
#define CLC_REPLAY_WORKER_FOLDER_H

#include "base/arena.h"

/* Makes one under $TMPDIR. Its path is absolute and belongs to the arena. */
CLC_CHECKED clc_status clc_folder_create(struct clc_arena *arena, const char **path);
/* Names the folder to make where that is possible, so that the caller can remove it after a signal.
 * The path must last; NULL ends this. Call it before other threads start. */
void clc_folder_prefer(const char *path);

#endif
