#include "format/call_path.h"

#include <inttypes.h>
#include <string.h>

clc_status clc_path_load(struct clc_reader *reader, uint64_t path, struct clc_arena *arena,
                         struct clc_frame **frames, size_t *count)
{
    struct clc_call_path stack;
    CLC_TRY(clc_reader_find(reader, CLC_RECORD_CALL_PATH, path, arena, &stack));
    struct clc_frame *found = clc_arena_array(arena, stack.frame_count + 1, sizeof *found);
    if (!found)
        return clc_no_memory();
    for (size_t i = 0; i < stack.frame_count; i++)
        CLC_TRY(clc_reader_find(reader, CLC_RECORD_FRAME, stack.frames[i], arena, &found[i]));
    *frames = found;
    *count = stack.frame_count;
    return clc_ok();
}

static const char *place_in_module(const struct clc_frame *frame, struct clc_arena *arena)
{
    if (!*frame->module)
        return "[unknown]";
    return clc_arena_printf(arena, "%s+0x%" PRIx64, basename(frame->module), frame->address);
}

const char *clc_frame_name(const struct clc_frame *frame, struct clc_arena *arena)
{
    return *frame->function ? frame->function : place_in_module(frame, arena);
}

const char *clc_frame_place(const struct clc_frame *frame, struct clc_arena *arena)
{
    if (!*frame->file || !frame->line)
        return place_in_module(frame, arena);
    return clc_arena_printf(arena, "%s:%" PRIu32, basename(frame->file), frame->line);
}
