#include "format/record/profile_path.h"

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
