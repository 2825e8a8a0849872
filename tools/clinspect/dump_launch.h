/* Writes a whole launch as a .npz file. */
#ifndef CLC_TOOLS_CLINSPECT_DUMP_LAUNCH_H
#define CLC_TOOLS_CLINSPECT_DUMP_LAUNCH_H

#include "format/launch.h"

struct launch_dump {
    struct clc_reader *reader;
    const struct clc_launch_view *view;
    const char *path;
    size_t first, end; /* of the operands */
    bool when[2];      /* before the launch, and after it */
    bool json;
};

CLC_CHECKED clc_status dump_launch(const struct launch_dump *dump);

#endif
