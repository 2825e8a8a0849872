#include "format/record/profile_path.h"

#include <inttypes.h>
#include <string.h>

static const char *without_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *place_in_module(const struct clc_frame *frame, struct clc_arena *arena)
{
    if (!*frame->module)
        return "[unknown]";
    return clc_arena_printf(arena, "%s+0x%" PRIx64, without_folder(frame->module), frame->address);
}

const char *clc_frame_name(const struct clc_frame *frame, struct clc_arena *arena)
{
    return *frame->function ? frame->function : place_in_module(frame, arena);
}

const char *clc_frame_place(const struct clc_frame *frame, struct clc_arena *arena)
{
    if (!*frame->file || !frame->line)
        return place_in_module(frame, arena);
    return clc_arena_printf(arena, "%s:%" PRIu32, without_folder(frame->file), frame->line);
}
