/* --reduce: writes the smallest capture that still fails as one launch does. */
#ifndef CLC_TOOLS_CLREPLAY_REDUCE_H
#define CLC_TOOLS_CLREPLAY_REDUCE_H

#include "tools/clreplay/clreplay.h"

CLC_CHECKED clc_status clreplay_reduce(struct clreplay *clreplay);

#endif
